import type { Column } from "../table/table.js";

const SIZE = 2 ** 16;
/** Room for any number that `copyNumber` writes, and a separator. */
const SLACK = 32;

/** Gathers text as UTF-8, which is several times quicker than joining millions of short strings. */
export class TextBuffer {
  private readonly emit: (bytes: Uint8Array) => void;
  private readonly bytes = new Uint8Array(SIZE + SLACK);
  private readonly encoder = new TextEncoder();
  private length = 0;

  /** `emit` gets whole characters, and must be done with them when it returns. */
  constructor(emit: (bytes: Uint8Array) => void) {
    this.emit = emit;
  }

  add(text: string): void {
    // A UTF-16 unit takes at most three bytes.
    if (this.length + 3 * text.length > SIZE) this.flush();
    if (3 * text.length > SIZE) {
      this.emit(this.encoder.encode(text));
      return;
    }
    const { bytes, length } = this;
    let units = 0;
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      bytes[length + i] = unit;
      units |= unit;
    }
    this.length += units < 128 ? text.length : this.encoder.encodeInto(text, bytes.subarray(length)).written;
  }

  addByte(byte: number): void {
    this.bytes[this.length++] = byte;
    if (this.length > SIZE) this.flush();
  }

  /** False if the column has no such shortcut for this cell. */
  copyNumber(column: Column, row: number): boolean {
    const start = this.length;
    this.length = column.copyNumber?.(row, this.bytes, start) ?? start;
    return this.length > start;
  }

  flush(): void {
    if (this.length > 0) this.emit(this.bytes.subarray(0, this.length));
    this.length = 0;
  }
}
