// What read-excel-file does not tell of a workbook: how large a sheet will be, and which of its cells are merged.
import type { Cell } from "../table/table.js";
import { isBlank } from "./fields.js";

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
 * Gives a value that is merged downward, as a site's name is beside its plots, to each row that it covers. Rows above
 * `start` are the header, and an empty row is no record.
 */
export function fillMerged(records: (Cell | null)[][], start: number, parts: Parts, sheet: number): void {
  const merges = /<(?:\w+:)?mergeCell ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']/g;
  for (const [, letters, first, last] of sheetMarkup(parts, sheet).matchAll(merges)) {
    const [top, column] = [Number(first) - 1, columnNumber(letters) - 1];
    const value = records[top]?.[column] ?? null;
    if (top < start || value === null) continue;
    for (let row = top + 1; row < Number(last) && records[row]?.[column] === null; row++) {
      if (!isBlank(records[row])) records[row][column] = value;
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
