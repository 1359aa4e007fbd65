/**
 * Finds the table among a sheet's first rows: how wide it is, which row names its columns, and where its data starts.
 * The rows below tell which columns hold numbers, and a header is a row that breaks their pattern.
 */
import { counted } from "../core/words.js";
import { isNumber, isWord } from "../table/spelling.js";
import {
  extent,
  type Fields,
  filled,
  hasNumber,
  isBlank,
  isComment,
  namesEveryNumber,
  textOf,
  usualWidth,
} from "./fields.js";
import { headingsFor, isHeader, uncomment } from "./header.js";
import { badFile } from "./limits.js";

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

/** `given` is the index of the header's record, or false if there is none. `place` names a record. */
export function findLayout(
  records: readonly Fields[],
  given: number | false | undefined,
  place: (index: number) => string,
): Layout {
  const sample = new Sample(records, typeof given === "number" ? given : undefined);
  if (given === false) return sample.withoutHeader();
  const layout = given === undefined ? (sample.plainHeader() ?? sample.commentHeader()) : sample.withHeader(given);
  if (layout) return layout;
  const misfit = given ?? sample.wordsAbove();
  if (misfit === undefined) return sample.withoutHeader();
  throw badFile(
    `The header at ${place(misfit)} has ${counted(records[misfit].length, "field")}, but the rows below have ${sample.width}. Correct it, or name the header's line with --header, or the separator with --separator.`,
  );
}

/** A file's first records. Every index here is into them. */
class Sample {
  readonly width: number;
  private readonly records: readonly Fields[];
  /** The records that are not blank, and those of them that may be header or data. */
  private readonly present: number[];
  private readonly candidates: number[];
  /** The first candidates that have the table's width. */
  private readonly judged: number[];
  private readonly numeric: boolean[];
  /** How many columns hold anything. */
  private readonly used: number;
  /** The first full record, which is either the header or data. */
  private readonly first: number;

  constructor(records: readonly Fields[], header = -1) {
    this.records = records;
    this.present = records.map((_, index) => index).filter((index) => !isBlank(records[index]));
    const below = this.present.filter((index) => index > header);
    const uncommented = below.filter((index) => !isComment(records[index]));
    // Rows can all start with "#", as colours do.
    this.candidates =
      uncommented.length > 1 || uncommented[0] === below.at(-1) || below.length === 1 ? uncommented : below;

    const count = Math.min(ROWS_JUDGED, CELLS_JUDGED / (records[this.candidates.at(-1) ?? 0].length || 1));
    const leading = this.candidates.slice(0, Math.max(8, count));
    const width =
      tableWidth(leading.map((index) => records[index])) || records[header < 0 ? this.present[0] : header].length;
    this.width = width;
    this.judged = leading.filter((index) => records[index].length === width);
    const full = this.bodyBelow(-1);
    this.numeric = numericColumns(full.length > 1 && header < 0 ? full.slice(1) : full, width);
    this.used = this.numeric.filter((_, i) => full.some((row) => textOf(row[i]) !== "")).length;
    this.first = this.judged.find((index) => !this.isTitle(index)) ?? this.candidates[0] ?? records.length;
  }

  /** Undefined if that record cannot be lined up with the rows. */
  withHeader(index: number): Layout | undefined {
    const { width, numeric } = this;
    const header = uncomment(this.records[index], width);
    const headings = headingsFor(header, this.bodyBelow(index), width);
    const shortHeader = header.length < width && headings?.[0] === "" && textOf(header[0]) !== "";
    return headings && { width, headings, header, shortHeader, start: index + 1, titles: this.above(index), numeric };
  }

  withoutHeader(): Layout {
    const { records, width, numeric } = this;
    const isData = (row: Fields): boolean =>
      hasNumber(row, numeric) && !row.some((cell, i) => numeric[i] && isWord(cell));
    const start = this.candidates.find((index) => index >= this.first || isData(records[index])) ?? this.first;
    return { width, start, titles: this.above(start), numeric };
  }

  /** The lowest record, down to the first full one, that reads as a header. */
  plainHeader(): Layout | undefined {
    const { records, first, numeric } = this;
    const indexes = this.candidates.filter((index) => index <= first && !this.isTitle(index));
    const rival = indexes.length > 1 && this.withHeader(indexes[indexes.length - 2]);
    const comment = this.lastComment();
    // "#name,kind" is likelier a header than a remark.
    const commented = comment !== undefined && !/^#+(\s|$)/.test(String(records[comment][0]));
    // A title can have the table's width by chance. It then stands apart from the header, which has words as well.
    const next = this.candidates.find((index) => index > first);
    if (next !== undefined && next > first + 1 && namesEveryNumber(records[next], numeric)) indexes.push(next);
    for (const index of indexes.reverse()) {
      const layout = this.withHeader(index);
      if (layout && this.readsAsHeader(layout, index < first || !(rival || commented))) return layout;
    }
    return undefined;
  }

  commentHeader(): Layout | undefined {
    const comment = this.lastComment();
    const layout = comment === undefined ? undefined : this.withHeader(comment);
    return layout && this.readsAsHeader(layout, true) ? layout : undefined;
  }

  /** The record just above the data, if it is too full for a title and so must be a header that does not fit. */
  wordsAbove(): number | undefined {
    const last = this.above(this.first).at(-1);
    if (last === undefined || this.isTitle(last)) return undefined;
    return this.records[last].some((cell) => isNumber(textOf(cell))) ? undefined : last;
  }

  private readsAsHeader({ headings = [], start }: Layout, presumed: boolean): boolean {
    return isHeader(headings, this.bodyBelow(start - 1), this.numeric, presumed);
  }

  private lastComment(): number | undefined {
    const { records, width } = this;
    return this.present.findLast(
      (index) => index < this.first && isComment(records[index]) && uncomment(records[index], width).length === width,
    );
  }

  /** At most half full. The header of row names and one column is, but starts with a blank. */
  private isTitle(index: number): boolean {
    const row = this.records[index];
    return filled(row) * 2 <= this.used && !(this.width === 2 && extent(row) === 2);
  }

  private bodyBelow(index: number): Fields[] {
    return this.judged.filter((other) => other > index).map((other) => this.records[other]);
  }

  private above(index: number): number[] {
    return this.present.filter((other) => other < index && !isComment(this.records[other]));
  }
}

/** Rows that hold numbers outvote titles and notes. */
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
