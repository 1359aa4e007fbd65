// What read-excel-file does not tell of a workbook: how large a sheet will be, and which of its cells are merged.
import type { Cell } from "../table/table.js";

export type Parts = Record<string, Uint8Array>;

/** Markup is ASCII, and no other text is read here. */
export function markupOf({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString("latin1");
}

/** The library holds every sheet as a full rectangle, so one value in a far corner would exhaust the memory. */
export function areaOf(sheet: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters, row] of sheet.matchAll(/\sr=["']([A-Z]+)(\d+)["'][^<>/]*>\s*<[^/]/g)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, columnNumber(letters));
  }
  // Rows are made up to the last one named, even if it is empty. No spreadsheet has a row number of eight digits.
  return /\sr=["'][A-Z]*\d{8}/.test(sheet) ? Number.POSITIVE_INFINITY : rows * columns;
}

function columnNumber(letters: string): number {
  let number = 0;
  for (let i = 0; i < letters.length; i++) number = 26 * number + letters.charCodeAt(i) - 64;
  return number;
}

/**
 * Gives a value that is merged down a column to each row that it covers, as for a site's name beside its plots. A row
 * with no number may be a header, whose merged cells stay as they are.
 */
export function fillMerged(records: (Cell | null)[][], parts: Parts, sheet: number): void {
  const merges = /<(?:\w+:)?mergeCell ref=["']([A-Z]+)(\d+):\1(\d+)["']/g;
  for (const [, letters, first, last] of sheetMarkup(parts, sheet).matchAll(merges)) {
    const [top, column] = [records[Number(first) - 1], columnNumber(letters) - 1];
    if (!top?.some((cell) => typeof cell === "number") || top[column] === null) continue;
    for (let row = Number(first); row < Number(last) && records[row]?.[column] === null; row++) {
      records[row][column] = top[column];
    }
  }
}

function sheetMarkup(parts: Parts, sheet: number): string {
  const tags = (path: string, name: string): string[] =>
    markupOf(parts[path]).match(new RegExp(`<(?:\\w+:)?${name}\\s[^<]*`, "g")) ?? [];
  const id = /:id=["']([^"']*)/.exec(tags("xl/workbook.xml", "sheet")[sheet])?.[1];
  const link = tags("xl/_rels/workbook.xml.rels", "Relationship").find(
    (tag) => /\sId=["']([^"']*)/.exec(tag)?.[1] === id,
  );
  const part = parts[`xl/${/\sTarget=["'](?:\/xl\/)?([^"']*)/.exec(link ?? "")?.[1]}`];
  return part ? markupOf(part) : "";
}
