import type { Dialect } from "./dialect.js";
import { NEWLINE, RETURN, scanCell } from "./number-form.js";

const SPACE = 32;
const QUOTE = 34;
const encoder = new TextEncoder();

/**
 * Finds the cells and numbers of an ordinary line without making a string of each, which is most of a tokenizer's time. It gives up
 * at any other line: one of another width, or with a quote mark or a line end inside a quoted cell.
 */
export class LineCutter {
  /** Where each cell of the last line starts and ends. */
  readonly bounds: Int32Array;
  /** Each one's digits and form. */
  readonly numbers: Float64Array;
  private text = "";
  /** A byte for each of the text's units, since bytes are several times quicker to read. Only ASCII is kept. */
  private ascii = new Uint8Array(0);
  private readonly delimiter: number;
  private readonly quote: number;
  private readonly aligned: boolean;

  /** The dialect's delimiter must be one ASCII character. */
  constructor({ delimiter, aligned = false, unquoted }: Dialect, width: number) {
    this.bounds = new Int32Array(2 * width);
    this.numbers = new Float64Array(2 * width);
    this.delimiter = delimiter.charCodeAt(0);
    this.quote = unquoted ? -1 : QUOTE;
    this.aligned = aligned;
  }

  /** The text must end in "\n". */
  load(text: string): void {
    this.text = this.aligned ? text.replaceAll("\t", " ") : text;
    if (this.ascii.length < text.length) this.ascii = new Uint8Array(2 * text.length);
    const { read, written } = encoder.encodeInto(this.text, this.ascii);
    if (read < text.length || written > read)
      encoder.encodeInto(this.text.replace(/[\x80-\uffff]/g, "\x7f"), this.ascii);
  }

  /** Cuts the line at `start`. Returns where the next one starts, or `start` on giving up. */
  cut(start: number): number {
    const { ascii, bounds, numbers, delimiter, quote, aligned } = this;
    let at = start;
    for (let i = 0; i < bounds.length; i += 2) {
      if (i > 0 && ascii[at++] !== delimiter) return start;
      while (aligned && ascii[at] === SPACE) at++;
      const quoted = ascii[at] === quote;
      if (quoted) at++;
      bounds[i] = at;
      at = scanCell(ascii, at, quoted ? quote : delimiter, numbers, i);
      bounds[i + 1] = at;
      if ((aligned && at === bounds[i]) || (quoted && ascii[at++] !== quote)) return start;
    }
    while (aligned && ascii[at] === SPACE) at++;
    if (ascii[at] === RETURN) at++;
    return ascii[at] === NEWLINE ? at + 1 : start;
  }

  cell(index: number): string {
    return this.text.slice(this.bounds[2 * index], this.bounds[2 * index + 1]);
  }
}
