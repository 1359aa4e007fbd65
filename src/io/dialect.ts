import Papa from "papaparse";
import { isNumber } from "../table/spelling.js";
import { isBlank, isComment, usualWidth } from "./fields.js";

/** How the cells of a line are set apart. */
export interface Dialect {
  /** For messages: "commas". */
  name: string;
  delimiter: string;
  /** Any run of spaces and tabs is one delimiter. */
  aligned?: boolean;
  /** Quote marks are ordinary characters. */
  unquoted?: boolean;
  /** For the user, where the choice could have gone the other way. */
  note?: string;
}

export interface Tokens {
  records: string[][];
  /** How much of the text they took. The rest is a record that has not ended. */
  used: number;
  /** The first record whose quote marks are broken. */
  broken?: number;
}

const ALIGNED: Dialect = { name: "spaces", delimiter: " ", aligned: true };
const ONE_COLUMN: Dialect = { name: "line ends alone", delimiter: "\0" };
const NAMES: Dialect = {
  ...ONE_COLUMN,
  note: "Each line is read as one cell. If its spaces stand between columns, give --separator space.",
};
/** Of two that fit equally well the earlier wins: a comma is likelier than a tab to stand inside a cell. */
const DIALECTS: Dialect[] = [
  { name: "tabs", delimiter: "\t" },
  { name: "tabs", delimiter: "\t", unquoted: true },
  { name: "semicolons", delimiter: ";" },
  { name: "semicolons", delimiter: "; " },
  { name: "commas", delimiter: "," },
  { name: "commas", delimiter: ", " },
  { name: "bars", delimiter: "|" },
  ALIGNED,
  { name: "single spaces", delimiter: " " },
];
/** An angle, a time or a date: +41 16 09, 3 May 2020. */
const SPACED_PARTS = /^\s*[-+]?\d+ (?:\d\d \d\d(?:\.\d*)?|\p{L}+\.? \d{4})\s*$/u;
const LINES_JUDGED = 100;
const CELLS_JUDGED = 30;
/** To fit the header as well as the rows outweighs any share of numbers. */
const HEADER_WORTH = 2;

/** Splits text that ends in "\n" into records. */
export function tokenize(text: string, { delimiter, aligned, unquoted }: Dialect): Tokens {
  // Its "fast mode" ignores quote marks, and is in fact the slower of the two.
  const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: unquoted ?? false });
  const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(
    aligned ? text.replaceAll("\t", " ") : text,
    0,
    true,
  );
  if (text.includes("\r")) {
    for (const record of data) {
      const last = record.length - 1;
      while (record[last].endsWith("\r")) record[last] = record[last].slice(0, -1);
    }
  }
  const records = aligned ? data.map((record) => record.filter((cell) => cell !== "")) : data;
  return { records, used: data.length === 0 ? 0 : meta.cursor, broken: errors[0]?.row };
}

export function dialectWith(delimiter: string): Dialect {
  return DIALECTS.find((dialect) => dialect.delimiter === delimiter) ?? { name: JSON.stringify(delimiter), delimiter };
}

/** The dialect under which the first lines agree best in width, the header too, and hold the most numbers. */
export function detectDialect(sample: string): Dialect {
  const lines = sample.split("\n").filter((line) => line.trim() !== "");
  const uncommented = lines.filter(
    (line, i) => !isComment([line]) || (i + 1 < lines.length && !isComment([lines[i + 1]])),
  );
  const text = `${(uncommented.length > 1 ? uncommented : lines).slice(0, LINES_JUDGED).join("\n")}\n`;
  if (isListOfNumbers(uncommented.slice(0, LINES_JUDGED))) return ONE_COLUMN;
  let [best, bestScore] = [ONE_COLUMN, 0];
  for (const dialect of DIALECTS) {
    const score = text.includes(dialect.delimiter) || dialect.aligned ? scoreOf(text, dialect) : 0;
    if (score > bestScore) [best, bestScore] = [dialect, score];
  }
  return best.delimiter === " " && areNames(text) ? NAMES : best;
}

/** Whether spaces stand within cells such as "Plot 1", "Jenny Wren" or "9.5 mm", and not between columns. */
function areNames(text: string): boolean {
  const lines = text
    .split("\n")
    .map((line) => line.trimEnd())
    .filter((line) => line !== "" && !isComment([line]));
  const records = lines.map((line) => line.split(" "));
  const numbers = records.map((record) => record.filter(isNumber).length);
  if (/[\t"]|\S {2,}\S|\d[.,]\d/.test(text) || numbers.some((count) => count > 1)) return false;
  const width = usualWidth(records);
  if (countUp(numbers[0] === 0 ? lines.slice(1) : lines)) return true;
  if (records.some(({ length }) => length !== width)) return !hasHeader(records, width);
  // Columns of words alone would be categories, which repeat.
  return width === 2 && !numbers.includes(1) && new Set(records.map(([first]) => first)).size === records.length;
}

/** Plot 1, Plot 2, Plot 3. */
function countUp(lines: readonly string[]): boolean {
  const [, stem, first] = /^(.* )(\d+)$/.exec(lines[0]) ?? [];
  return lines.length > 1 && lines.every((line, i) => line === `${stem}${Number(first) + i}`);
}

/** One name above numbers such as 1,5 is one column, and not two with a name missing. */
function isListOfNumbers([first = "", ...rest]: string[]): boolean {
  return (
    !/[,;\t|]/.test(first) &&
    rest.length > 0 &&
    rest.every((line) => !/\s/.test(line.trim()) && (isNumber(line) || !/[,;|]/.test(line)))
  );
}

function scoreOf(text: string, dialect: Dialect): number {
  const { records: all, used, broken } = tokenize(text, dialect);
  const records = all.filter((record) => !isBlank(record));
  const width = usualWidth(records.filter((record) => record.length > 1));
  const agreeing = records.filter((record) => record.length === width);
  if (agreeing.length === 0) return 0;
  const cells = agreeing.flatMap((record) => record.slice(0, CELLS_JUDGED)).filter((cell) => cell !== "");
  const spaces = dialect.delimiter === " ";
  // A wrong dialect can cut numbers out of cells such as 5 mg or "48.9, 2.4", but leaves the true separator in every row.
  const leftover = spaces ? /[,;|]/ : /[,;\t|]"/;
  const torn = agreeing.every((record) => record.some((cell) => leftover.test(cell) && !isNumber(cell)));
  const numbers = torn ? 0 : cells.filter(isNumber).length / (cells.length || 1);
  // A quote mark that does not close swallows lines, which must still count against the dialect.
  const lines = broken === undefined && used === text.length ? records.length : text.split("\n").length - 1;
  const share = agreeing.length / lines;
  // Spaces also stand between the words of one column of names, and any mark can turn up in a few of them.
  if (numbers === 0 && (spaces ? share < 1 : share < 0.5 && records[0].length === 1)) return 0;
  const flaws = Number(spaces) + Number(broken !== undefined) + Number(cells.some((cell) => /^ +".*/.test(cell)));
  // A line that does not split at all is more likely a title than a sign of the wrong dialect.
  const titles = records.filter((record) => record.length === 1).length;
  const score = (agreeing.length / (lines - 0.7 * titles)) * (1 + numbers) * 0.85 ** flaws;
  const byChance = spaces && (numbers === 0 || isTabbed(text));
  const fitsHeader = share === 1 || (share >= 0.5 && hasHeader(records, width));
  return fitsHeader && broken === undefined && !torn && !byChance ? score + HEADER_WORTH : score;
}

/** Equally many tabs in every line, with a header or single values between them. Spaces then fit only by chance. */
function isTabbed(text: string): boolean {
  const lines = text.split("\n").map((line) => line.trimStart().split("\t"));
  const tabbed = lines.filter(({ length }) => length > 1);
  if (new Set(tabbed.map(({ length }) => length)).size !== 1) return false;
  const numbersIn = (cell: string): number => cell.split(" ").filter(isNumber).length;
  const isOneValue = (cell: string): boolean => numbersIn(cell) < 2 || isNumber(cell) || SPACED_PARTS.test(cell);
  const single = tabbed.filter((cells) => cells.every(isOneValue) && cells.slice(1).some((cell) => cell.trim() !== ""));
  return tabbed[0].every((cell) => numbersIn(cell) === 0) || 2 * single.length >= lines.length;
}

/** Whether the first record of this width is names, with values right below it. */
function hasHeader(records: readonly string[][], width: number): boolean {
  const first = records.findIndex(({ length }) => length === width);
  const next = records[first + 1];
  return next?.length === width && !records[first].some(isNumber) && next.some((cell) => /^[-+ ]?\d/.test(cell));
}
