/** The reader refuses text that holds this character. */
const END = "\0";

/** Cells too varied to code, joined into a string for each block of rows. */
export class JoinedCells {
  private readonly shift: number;
  private readonly blocks: string[] = [];
  private open: string[] = [];
  /** Where cells start, for the blocks that were read out of order. */
  private readonly starts = new Map<number, Int32Array>();
  private nextRow = 0;
  private nextStart = 0;

  /** A wide table gets short blocks, so that few cells wait to be joined. */
  constructor(tableWidth: number) {
    this.shift = Math.max(4, Math.min(10, Math.clz32(tableWidth) - 17));
  }

  push(cell: string): void {
    if (this.open.push(cell) < 1 << this.shift) return;
    this.blocks.push(this.open.join(END));
    this.open = [];
  }

  at(row: number): string {
    const block = row >> this.shift;
    const within = row - (block << this.shift);
    if (block === this.blocks.length) return this.open[within];
    const text = this.blocks[block];
    const start = within === 0 ? 0 : row === this.nextRow ? this.nextStart : this.startsIn(block)[within];
    const end = text.indexOf(END, start);
    this.nextRow = row + 1;
    this.nextStart = end + 1;
    return text.slice(start, end < 0 ? text.length : end);
  }

  has(text: string): boolean {
    return [...this.blocks, ...this.open].some((cells) => cells.includes(text));
  }

  /** Sets the values of the cells that are numbers with a point, such as the 17 digits that programs write. */
  readDecimals(values: Float64Array): void {
    this.blocks.forEach((text, block) => {
      if (!/^\s*-?\d*\./.test(text)) return;
      const cells = text.split(END);
      for (let i = 0; i < cells.length; i++) {
        // The point rules out what else Number() accepts, such as "" and "0x1F".
        const value = cells[i].includes(".") ? Number(cells[i]) : Number.NaN;
        if (Number.isFinite(value)) values[(block << this.shift) + i] = value;
      }
    });
  }

  private startsIn(block: number): Int32Array {
    let starts = this.starts.get(block);
    if (!starts) {
      starts = new Int32Array(1 << this.shift);
      for (let i = 1; i < starts.length; i++) starts[i] = this.blocks[block].indexOf(END, starts[i - 1]) + 1;
      this.starts.set(block, starts);
    }
    return starts;
  }
}
