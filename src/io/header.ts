import { isNumber, isWord, parseNumber } from "../table/spelling.js";
import { extent, type Fields, filled, isBlank, isComment, namesEveryNumber, textOf } from "./fields.js";

const UNITS = /^(?:[([].*[)\]]|[^\s\d]{0,7}(?:\^?-?\d)?)$/;

/** A "#" on its own is a comment mark if the header has a field to spare, and otherwise a name. */
export function uncomment(record: Fields, width: number): Fields {
  if (!isComment(record)) return record;
  const first = String(record[0]).replace(/^\s*#+\s*/, "");
  if (first !== "") return [first, ...record.slice(1)];
  return record.length > width ? record.slice(1) : record;
}

/** One heading for each of `width` fields, or undefined if the header cannot be lined up with the rows. */
export function headingsFor(header: Fields, body: readonly Fields[], width: number): string[] | undefined {
  const headings = header.map((cell) => String(cell ?? ""));
  if (header.length === width + 1 && headings[0] === "" && extent(header) > width) return headings.slice(1);
  if (header.length >= width) return extent(header) <= width ? headings.slice(0, width) : undefined;
  if (body.every((row) => extent(row) <= header.length))
    return [...headings, ...new Array(width - header.length).fill("")];
  const distinct = new Set(body.map((row) => row[0])).size === body.length;
  const numbers = body.flatMap((row) => numbersIn([row[0]], [true]));
  // R's row names are words, or row numbers. Anything else is a column that lost its name, and guessing would shift the rest.
  const measured = numbers.length * 2 > body.length && !numbers.every((value) => Number.isInteger(value) && value >= 0);
  return header.length === width - 1 && distinct && !measured ? ["", ...headings] : undefined;
}

/** `presumed` is the answer for a table of words alone, whose first row gives no sign either way. */
export function isHeader(
  row: Fields,
  body: readonly Fields[],
  numeric: readonly boolean[],
  presumed: boolean,
): boolean {
  const texts = row.map(textOf);
  if (body.length === 0) return !texts.some(isNumber);
  const recurs = texts.map((text, i) => text !== "" && body.some((other) => textOf(other[i]) === text));
  const repeatedHeader = body.some((other) => texts.every((text, i) => textOf(other[i]) === text));
  if (!numeric.includes(true)) {
    const seemsData =
      recurs.filter(Boolean).length * 2 > texts.length || texts.some((_, i) => startsSeries(texts, body, i));
    return presumed && ((repeatedHeader && texts.length > 1) || !seemsData);
  }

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
  if (isAxis(numbers, rest)) return true;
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
  if (counting && fractions && numbers.length > 2 && texts.some(isWord)) return true;
  return numbers.length >= (counting ? 6 : 10) && isOrdered(numbers) && !rest.some(isOrdered);
}

/** A second header row, such as mm, g, °C, or dashes. One word alone could be a mistake in the first row of data. */
export function isUnits(
  [record, ...below]: readonly Fields[],
  numeric: readonly boolean[],
  na: readonly string[] = [],
): boolean {
  const texts = record.map(textOf);
  if (numeric.includes(true) && !isBlank(record) && texts.every((text) => /^(?::?[-=]+:?)?$/.test(text))) return true;
  const units = texts.filter((text, i) => numeric[i] && isWord(text));
  // Beside a label that the rows below have too, or one like theirs, the words are values: b1, <LOD.
  const isLabel = (text: string, i: number): boolean =>
    !numeric[i] && isWord(text) && below.some((row) => patternOf(textOf(row[i])) === patternOf(text));
  return (
    namesEveryNumber(record, numeric) &&
    units.every((unit) => UNITS.test(unit) && !na.includes(unit) && !/^[<>]/.test(unit)) &&
    (units.length > 1 || /^[([]/.test(units[0])) &&
    !texts.some(isLabel)
  );
}

/** The same for cells that differ in their numbers alone. */
function patternOf(cell: string): string {
  return cell.replace(/[-+]?\d+/g, "0");
}

/** Whether most cells below differ from this one in their numbers alone, as Plot 2 does from Plot 1, and none beside it. */
function startsSeries(texts: readonly string[], body: readonly Fields[], column: number): boolean {
  if (!/\d/.test(texts[column])) return false;
  const isAlike = (cell: string): boolean => patternOf(cell) === patternOf(texts[column]);
  const below = body.filter((other) => isAlike(textOf(other[column])));
  return 2 * below.length > body.length && !texts.some((text, i) => i !== column && isAlike(text));
}

/** Wavelengths or masses: in order, written more neatly than the values below them, and far larger than all of those. */
function isAxis(numbers: readonly number[], rest: readonly number[][]): boolean {
  const below = rest.flat();
  if (numbers.length < 3 || below.length === 0 || !isOrdered(numbers)) return false;
  const step = numbers[1] - numbers[0];
  const even = numbers.every((value, i) => Math.abs(value - numbers[0] - i * step) < 1e-6);
  const least = Math.min(numbers[0], numbers[numbers.length - 1]);
  const neat = even || (numbers.every(Number.isInteger) && !below.every(Number.isInteger));
  return neat && below.every((value) => 10 * Math.abs(value) < least);
}

function numbersIn(row: Fields, numeric: readonly boolean[]): number[] {
  const texts = row.map(textOf).filter((text, i) => numeric[i] && isNumber(text));
  return texts.map((text) => parseNumber(text, Number.isNaN(parseNumber(text, ".")) ? "," : "."));
}

function isOrdered(values: readonly number[]): boolean {
  const rising = values[1] > values[0];
  return values.every((value, i) => i === 0 || (rising ? value > values[i - 1] : value < values[i - 1]));
}
