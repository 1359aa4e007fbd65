import type { DecimalMark } from "../table/spelling.js";
import type { Table } from "../table/table.js";

/** What a file does not say for itself. Most files need none of these. */
export interface ReadOptions {
  /** What messages call the file. */
  name?: string;
  /** A label that TextDecoder knows, such as "windows-1252". The default is UTF-8. */
  encoding?: string;
  /** A workbook's sheet, by name or by position from 1. The default is the first that holds a table. */
  sheet?: string | number;
  /** What stands between cells. " " is any run of spaces and tabs. */
  separator?: string;
  decimal?: DecimalMark;
  /** The line that holds the column names, from 1, or false if none does. */
  header?: number | false;
  /** More spellings of a gap, such as "-999". */
  na?: readonly string[];
  /** Usual spellings of a gap that are labels in this file, such as "NA" for Namibia. */
  notNa?: readonly string[];
  /** Columns to read as labels, whatever they look like. */
  text?: readonly string[];
  /** A row of the wrong width is an error (the default) or is left out with a note: always, or while such rows are rare. */
  badRows?: "error" | "skip" | "skip-rare";
  /** In text, a line of separators alone (",,") is a row of gaps unless it is below the table. By default it is left out. */
  keepEmptyRows?: boolean;
}

export interface FileTable extends Table {
  readonly source: string;
  /** Such as "text, separated by semicolons". */
  readonly format: string;
  /** Sentences on whatever was left out or assumed. */
  readonly notes: readonly string[];
  /** @internal What the file as a whole suggests, for a table that is rebuilt from its cells. */
  readonly likelyDecimal?: DecimalMark | null;
}

/** Turns text that arrives in pieces into tables. */
export interface TextReader {
  /** How many rows, and about how many cells, `take` would give. */
  readonly waiting: { rows: number; cells: number };
  push(text: string): void;
  end(): void;
  /** The rows read since the last call. */
  take(): FileTable;
}

/** A batch ends once it has this many rows or cells. */
export interface BatchSize {
  rows: number;
  cells: number;
}
