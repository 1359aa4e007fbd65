/**
 * Finds the table among a sheet's first rows: how wide it is, which row names its columns, and where its data starts.
 * The rows below tell which columns hold numbers, and a header is a row that breaks their pattern.
 */
import { counted } from "../core/words.js";
import { isGapAmongNumbers, isNumber, isWord, parseNumber } from "../table/spelling.js";
import type { Cell } from "../table/table.js";
import { badFile } from "./limits.js";

/** One line of text split into cells, or one row of a sheet. */
export type Fields = readonly (Cell | null)[];

export interface Layout {
  /** How many fields a row of data has. */
  width: number;
  /** Absent if there is no header. */
  headings?: string[];
  /** The header as it stands in the file. */
  header?: Fields;
  /** The index of the first record that may be data. */
  start: number;
  /** The records above the header that held something. */
  titles: number[];
  /** The header is one short, as R writes it when the first column holds row names. */
  shortHeader?: boolean;
  /** Which columns hold numbers. */
  numeric: boolean[];
}

const ROWS_JUDGED = 200;
const CELLS_JUDGED = 50_000;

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

/** `given` is the index of the header's record, or false if there is none. `place` names a record. */
export function findLayout(
  records: readonly Fields[],
  given: number | false | undefined,
  place: (index: number) => string,
): Layout {
  const present = records.map((_, index) => index).filter((index) => !isBlank(records[index]));
  const below = present.filter((index) => typeof given !== "number" || index > given);
  const uncommented = below.filter((index) => !isComment(records[index]));
  // Rows can all start with "#", as colours do.
  const candidates =
    uncommented.length > 1 || below.length === 1 || (uncommented.length === 1 && uncommented[0] === below.at(-1))
      ? uncommented
      : below;
  const judged = Math.max(8, Math.min(ROWS_JUDGED, CELLS_JUDGED / (records[candidates.at(-1) ?? 0].length || 1)));
  const rows = candidates.slice(0, judged).map((index) => records[index]);
  const width = tableWidth(rows) || records[given || present[0]].length;
  const full = rows.filter((row) => row.length === width);
  const numeric = numericColumns(full.length > 1 && typeof given !== "number" ? full.slice(1) : full, width);
  const used = numeric.filter((_, i) => full.some((row) => textOf(row[i]) !== "")).length;
  const body = (index: number): Fields[] => rows.filter((row, i) => row.length === width && candidates[i] > index);
  const above = (index: number): number[] => present.filter((other) => other < index && !isComment(records[other]));
  const headed = (index: number, header: Fields): Layout | undefined => {
    const headings = headingsFor(header, body(index), width);
    const shortHeader = headings && header.length < width && headings[0] === "" && textOf(header[0]) !== "";
    return headings && { width, headings, header, shortHeader, start: index + 1, titles: above(index), numeric };
  };
  const misfit = (index: number): Error =>
    badFile(
      `The header at ${place(index)} has ${counted(records[index].length, "field")}, but the rows below have ${width}. Correct it, or name the header's line with --header, or the separator with --separator.`,
    );

  if (typeof given === "number") {
    const layout = headed(given, uncomment(records[given], width));
    if (layout) return layout;
    throw misfit(given);
  }
  const isTitle = (row: Fields): boolean =>
    filled(row) * 2 <= used && !(textOf(row[0]) === "" && extent(row) === 2 && width === 2);
  const looksLikeData = (row: Fields): boolean =>
    hasNumber(row, numeric) && !row.some((cell, i) => numeric[i] && isWord(cell));
  let firstData =
    candidates.find((index) => records[index].length === width && !isTitle(records[index])) ??
    candidates[0] ??
    records.length;
  if (given === undefined) {
    const upTo = candidates.filter((index) => index <= firstData && !isTitle(records[index]));
    const next = candidates.find((index) => index > firstData);
    // A title can have the table's width by chance. It then stands apart from the header, which has words as well.
    if (next !== undefined && next > firstData + 1 && namesEveryNumber(records[next], numeric)) upTo.push(next);
    const comment = present.findLast(
      (index) => index < firstData && isComment(records[index]) && uncomment(records[index], width).length === width,
    );
    const tight = comment !== undefined && !/^#+(\s|$)/.test(String(records[comment][0]));
    for (const index of upTo.reverse()) {
      const layout = headed(index, records[index]);
      const shifted = layout?.shortHeader ? ["", ...records[index]] : records[index];
      const alone = index === firstData && !tight && (upTo.length === 1 || !headed(upTo[1], records[upTo[1]]));
      if (layout && isHeader(shifted, body(index), numeric, alone || index < firstData)) return layout;
    }
    if (comment !== undefined && isHeader(uncomment(records[comment], width), body(comment), numeric, true)) {
      return headed(comment, uncomment(records[comment], width)) as Layout;
    }
    const last = above(firstData).at(-1);
    if (last !== undefined && !isTitle(records[last]) && records[last].every((cell) => !isNumber(textOf(cell))))
      throw misfit(last);
  }
  firstData = candidates.find((index) => index < firstData && looksLikeData(records[index])) ?? firstData;
  return { width, start: firstData, titles: above(firstData), numeric };
}

/** Rows that hold numbers outvote titles and notes, and the header settles a tie between them. */
function tableWidth(rows: readonly Fields[]): number {
  const several = rows.filter((row) => row.length > 1);
  const withNumbers = several.filter((row) => row.some((cell) => isNumber(textOf(cell))));
  return usualWidth(withNumbers.length > 1 ? withNumbers : several) || usualWidth(rows);
}

function numericColumns(rows: readonly Fields[], width: number): boolean[] {
  return Array.from({ length: width }, (_, i) => {
    const numbers = rows.filter((row) => isNumber(textOf(row[i]))).length;
    return numbers > 0 && numbers >= rows.filter((row) => isWord(row[i])).length;
  });
}

/** A "#" on its own is a comment mark if the header has a field to spare, and otherwise a name. */
function uncomment(record: Fields, width: number): Fields {
  if (!isComment(record)) return record;
  const first = String(record[0]).replace(/^\s*#+\s*/, "");
  if (first !== "") return [first, ...record.slice(1)];
  return record.length > width ? record.slice(1) : record;
}

/** One heading for each of `width` fields, or undefined if the header cannot be lined up with the rows. */
function headingsFor(header: Fields, body: readonly Fields[], width: number): string[] | undefined {
  const headings = header.map((cell) => String(cell ?? ""));
  if (header.length === width + 1 && headings[0] === "" && extent(header) > width) return headings.slice(1);
  if (header.length >= width) return extent(header) <= width ? headings.slice(0, width) : undefined;
  if (body.every((row) => extent(row) <= header.length))
    return [...headings, ...new Array(width - header.length).fill("")];
  const distinct = new Set(body.map((row) => row[0])).size === body.length;
  const measured = body.some((row) => /^-?\d*[.,]\d+$/.test(textOf(row[0])));
  return header.length === width - 1 && distinct && !measured ? ["", ...headings] : undefined;
}

export function namesEveryNumber(row: Fields, numeric: readonly boolean[]): boolean {
  return numeric.includes(true) && !hasNumber(row, numeric) && row.some((cell, i) => numeric[i] && isWord(cell));
}

/** `presumed` is the answer for a table of words alone, whose first row gives no sign either way. */
function isHeader(row: Fields, body: readonly Fields[], numeric: readonly boolean[], presumed: boolean): boolean {
  const texts = row.map(textOf);
  if (body.length === 0) return !texts.some(isNumber);
  const recurs = texts.map((text, i) => text !== "" && body.some((other) => textOf(other[i]) === text));
  const repeatedHeader = body.some((other) => texts.every((text, i) => textOf(other[i]) === text));
  if (!numeric.includes(true))
    return presumed && ((repeatedHeader && texts.length > 1) || recurs.filter(Boolean).length * 2 <= texts.length);

  const words = texts.filter((text, i) => numeric[i] && isWord(text)).length;
  const numbers = numbersIn(row, numeric);
  if (numbers.length === 0) {
    // "Na" and "Nd" are elements in a header, though they would be gaps below it.
    return texts.some((text, i) => numeric[i] && (isWord(text) || /^[A-Z][a-z]$/.test(text)));
  }
  if (!repeatedHeader && recurs.some((again, i) => again && !numeric[i] && isWord(texts[i]))) return false;
  if (words > numbers.length || (words > 0 && isOrdered(numbers) && numbers.every(Number.isInteger))) return true;

  // What is left is a header of numbers, such as years, wavelengths or pandas' 0, 1, 2, or else a row of data.
  const rest = body.map((other) => numbersIn(other, numeric));
  const isYear = (value: number): boolean => Number.isInteger(value) && value >= 1700 && value <= 2200;
  if (
    numbers.every(isYear) &&
    isOrdered(numbers) &&
    rest.filter((other) => other.length > 0 && other.every(isYear)).length * 4 < rest.length
  )
    return true;
  const corner =
    texts[0] === "" &&
    extent(row) === filled(row) + 1 &&
    body.length > 1 &&
    body.every((other) => textOf(other[0]) !== "");
  if (corner && isOrdered(numbers)) return true;
  const counting =
    numbers.length > 1 && numbers.every((value, i) => value === numbers[0] + i) && numbers[0] <= 1 && numbers[0] >= 0;
  const fractions = rest.some((other) => !other.every(Number.isInteger));
  if (counting && numbers[0] === 0 && fractions && !body.every((other, i) => textOf(other[0]) === String(i + 1)))
    return numbers.length > 2 || !recurs[0];
  return numbers.length >= (counting ? 6 : 10) && isOrdered(numbers) && !rest.some(isOrdered);
}

function numbersIn(row: Fields, numeric: readonly boolean[]): number[] {
  const texts = row.map(textOf).filter((text, i) => numeric[i] && isNumber(text));
  return texts.map((text) => parseNumber(text, Number.isNaN(parseNumber(text, ".")) ? "," : "."));
}

function isOrdered(values: readonly number[]): boolean {
  const rising = values[1] > values[0];
  return values.every((value, i) => i === 0 || (rising ? value > values[i - 1] : value < values[i - 1]));
}
