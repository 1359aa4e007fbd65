import { NearkinError } from "../core/errors.js";
import { counted } from "../core/words.js";

export const LIMITS = {
  /** Cells held at once. A file that is read in batches may have any number. */
  cells: 1_000_000_000,
  columns: 1_000_000,
  /** Cells in the rectangles that a workbook's sheets span. */
  sheetCells: 50_000_000,
  /** Characters in one row of text. */
  line: 2 ** 25,
  /** Lines in a row that hold no data. A spreadsheet can pad a file with a million. */
  idleLines: 2_000_000,
  /** Bytes of a format that is parsed in one piece: a JSON document, or a workbook once unpacked. */
  document: 500_000_000,
  /** Bytes of a gzipped .npy or Parquet file once unpacked, or of one on standard input. */
  buffer: 2_000_000_000,
};

export function tooLarge(what: string, limit: number, unit: string, remedy: string): NearkinError {
  return new NearkinError("TOO_LARGE", `${what} is past the limit of ${counted(limit, unit)}. ${remedy}.`);
}

export function tooIdle(where: string): NearkinError {
  return tooLarge(`The run of lines without data ${where}`, LIMITS.idleLines, "line", "Delete them");
}

export function checkSize(name: string, rows: number, columns: number): void {
  if (columns > LIMITS.columns) throw tooLarge(`The width of ${name}`, LIMITS.columns, "column", "Keep fewer columns");
  if (rows * columns > LIMITS.cells) throw tooLarge(`The size of ${name}`, LIMITS.cells, "cell", "Split the file");
}

export function badFile(message: string, cause?: unknown): NearkinError {
  return new NearkinError("BAD_FILE", message, { cause });
}
