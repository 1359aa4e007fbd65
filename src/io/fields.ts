import { isGapAmongNumbers, isNumber, isWord } from "../table/spelling.js";
import type { Cell } from "../table/table.js";

/** One line of text split into cells, or one row of a sheet. */
export type Fields = readonly (Cell | null)[];

export function textOf(cell: Cell | null | undefined): string {
  return String(cell ?? "").trim();
}

export function isBlank(record: Fields): boolean {
  for (let i = 0; i < record.length; i++) if (textOf(record[i]) !== "") return false;
  return true;
}

export function isComment([first]: Fields): boolean {
  return typeof first === "string" && /^\s*(?:#|\/\/ |```)/.test(first) && !isGapAmongNumbers(first.trim());
}

export function filled(record: Fields): number {
  return record.filter((cell) => textOf(cell) !== "").length;
}

/** How many fields there are up to the last that holds something. */
export function extent(record: Fields): number {
  return record.findLastIndex((cell) => textOf(cell) !== "") + 1;
}

/** The commonest length; of two as common, the one met first. */
export function usualWidth(records: readonly Fields[]): number {
  const counts = new Map<number, number>();
  for (const { length } of records) counts.set(length, (counts.get(length) ?? 0) + 1);
  let [width, most] = [0, 0];
  for (const [length, count] of counts) if (count > most) [width, most] = [length, count];
  return width;
}

export function hasNumber(record: Fields, numeric: readonly boolean[]): boolean {
  return record.some((cell, i) => numeric[i] && isNumber(textOf(cell)));
}

/** Words, and no numbers, stand in the columns of numbers. */
export function namesEveryNumber(row: Fields, numeric: readonly boolean[]): boolean {
  return numeric.includes(true) && !hasNumber(row, numeric) && row.some((cell, i) => numeric[i] && isWord(cell));
}
