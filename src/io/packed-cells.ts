import type { Cells } from "../table/cell-column.js";

/** The reader refuses text that holds this character. */
const END = "\0";

/**
 * One column's text, joined into a string for each block of rows. That takes a byte or so a character,
 * where a string for each cell would take 30 more and keep the garbage collector busy.
 */
export class PackedCells implements Cells {
  length = 0;
  private readonly shift: number;
  private readonly blocks: string[] = [];
  private readonly open: string[] = [];
  /** Where cells start, for the blocks that were read out of order. */
  private readonly starts: Int32Array[] = [];
  private nextRow = 0;
  private nextStart = 0;

  /** A wide table gets short blocks, so that few cells wait to be joined. */
  constructor(tableWidth: number) {
    this.shift = Math.max(4, Math.min(10, Math.clz32(tableWidth) - 17));
  }

  push(cell: string): void {
    const at = this.length++ & ((1 << this.shift) - 1);
    this.open[at] = cell;
    if (at === (1 << this.shift) - 1) this.blocks.push(this.open.join(END));
  }

  at(row: number): string {
    const block = row >> this.shift;
    const within = row - (block << this.shift);
    if (block === this.blocks.length) return this.open[within];
    const text = this.blocks[block];
    const start = within === 0 ? 0 : row === this.nextRow ? this.nextStart : this.startsIn(block)[within];
    let end = start;
    while (end < text.length && text.charCodeAt(end) !== 0) end++;
    this.nextRow = row + 1;
    this.nextStart = end + 1;
    return text.slice(start, end);
  }

  private startsIn(block: number): Int32Array {
    if (!this.starts[block]) {
      const starts = new Int32Array(1 << this.shift);
      for (let i = 1; i < starts.length; i++) starts[i] = this.blocks[block].indexOf(END, starts[i - 1]) + 1;
      this.starts[block] = starts;
    }
    return this.starts[block];
  }
}
