import { type Dialect, detectDialect, dialectWith, tokenize } from "./dialect.js";
import { Grid } from "./grid.js";
import { badFile, LIMITS, tooIdle, tooLarge } from "./limits.js";
import { PackedCells } from "./packed-cells.js";
import type { FileTable, ReadOptions, TextReader } from "./types.js";

/** The layout is judged from this many lines that are not blank or comments, or from fewer if they are long. */
const SAMPLE_LINES = 250;
/** Lines times characters: 125 lines of a thousand characters, or 4 of a million. */
const SAMPLE_BULK = 2 ** 24;
const EXCEL_SEPARATOR = /^"?sep=(.)"?[^\S\n]*\1*\r?\n/i;

/** CSV, TSV and their kin. */
export class DelimitedReader implements TextReader {
  private readonly source: string;
  private readonly options: ReadOptions;
  private pending = "";
  /** The length at which `pending` is next looked at. It doubles while nothing comes of it, so that time stays linear. */
  private due = 0;
  private line = 1;
  private dialect?: Dialect;
  private grid?: Grid;

  constructor(source: string, options: ReadOptions) {
    this.source = source;
    this.options = options;
  }

  get waiting(): { rows: number; cells: number } {
    const { rows = 0, width = 0 } = this.grid ?? {};
    return { rows, cells: rows * width };
  }

  push(text: string): void {
    this.pending += text;
    if (this.pending.length < this.due) return;
    if (this.grid || this.hasSample()) this.read(false);
    if (this.pending.length > LIMITS.line) {
      throw tooLarge(
        `Line ${this.line} of ${this.source}`,
        LIMITS.line,
        "character",
        "Look there for a quote mark that is never closed",
      );
    }
    this.due = Math.min(2 * this.pending.length, LIMITS.line);
  }

  end(): void {
    // Control-Z ends a file from DOS.
    this.pending = `${this.pending.endsWith("\x1a") ? this.pending.slice(0, -1) : this.pending}\n`;
    this.read(true);
    if (this.pending !== "") throw this.brokenQuotes();
    this.grid?.end();
  }

  take(): FileTable {
    return (this.grid as Grid).take();
  }

  private hasSample(): boolean {
    if (this.pending.split(/\r\n?|\n/, LIMITS.idleLines + 1).length > LIMITS.idleLines)
      throw tooIdle(`at the start of ${this.source}`);
    const { length } = this.pending;
    const lines = (this.pending.match(/^[^#\r\n]/gm)?.length ?? 0) - (this.options.header || 0);
    return lines > SAMPLE_LINES || (lines > 3 && lines * length > SAMPLE_BULK) || length >= LIMITS.line;
  }

  private read(last: boolean): void {
    // A return at the very end may be half of a pair.
    if (this.pending.includes("\r")) this.pending = this.pending.replace(/\r(?!\r?(?:\n|$))/g, "\n");
    this.dialect ??= this.chooseDialect();
    const text = this.pending.slice(0, this.pending.lastIndexOf("\n") + 1);
    const { records, used, broken } = tokenize(text, this.dialect);
    this.pending = this.pending.slice(used);
    const multiline = !this.dialect.unquoted && text.includes('"');
    const lines: number[] = [];
    for (let i = 0; i < (broken ?? records.length); i++) {
      const record = records[i];
      if (this.grid) this.grid.add(record, this.line);
      else lines.push(this.line);
      this.line += multiline ? linesIn(record) : 1;
    }
    if (broken !== undefined || (last && used < text.length)) throw this.brokenQuotes();
    if (this.grid || (records.length === 0 && !last)) return;
    const { name, delimiter, aligned, note } = this.dialect;
    const format = `text, separated by ${name}`;
    const createStore = (width: number): PackedCells => new PackedCells(width);
    const about = { source: this.source, format, note, semicolons: delimiter[0] === ";" && !aligned, createStore };
    this.grid = new Grid(records, lines, { ...about, unit: "line" }, this.options);
  }

  private chooseDialect(): Dialect {
    const declared = EXCEL_SEPARATOR.exec(this.pending);
    if (declared) {
      this.pending = this.pending.slice(declared[0].length);
      this.line++;
    }
    const separator = this.options.separator ?? declared?.[1];
    return separator
      ? dialectWith(separator)
      : detectDialect(this.pending.slice(0, this.pending.lastIndexOf("\n") + 1));
  }

  private brokenQuotes(): Error {
    return badFile(
      `A quoted cell at line ${this.line} of ${this.source} is not closed properly. End it with a quote mark, and double any quote mark inside it.`,
    );
  }
}

function linesIn(record: readonly string[]): number {
  let lines = 1;
  for (const cell of record) for (let at = cell.indexOf("\n"); at >= 0; at = cell.indexOf("\n", at + 1)) lines++;
  return lines;
}
