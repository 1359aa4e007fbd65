import { counted, shown } from "../core/words.js";
import type { Cells, Conventions } from "../table/cell-column.js";
import { isWord, markOf } from "../table/spelling.js";
import type { Cell } from "../table/table.js";
import { assemble } from "./assemble.js";
import { extent, type Fields, filled, hasNumber, isBlank, isComment, textOf } from "./fields.js";
import { isUnits } from "./header.js";
import { findLayout, type Layout } from "./layout.js";
import { badFile, checkSize, LIMITS, tooIdle } from "./limits.js";
import { LeftOut, LineNumbers } from "./lines.js";
import type { FileTable, ReadOptions } from "./types.js";

interface Store extends Cells {
  push(cell: Cell | null): void;
}

export interface GridSource {
  source: string;
  format: string;
  /** What was assumed in splitting the records. */
  note?: string;
  /** What the format calls a record. */
  unit: "line" | "row";
  /** Semicolons hint at a decimal comma, so 1.234 is in doubt there. */
  semicolons?: boolean;
  createStore(width: number): Store;
  /** May complete the records from `start` on, once the header has been found above them. */
  beforeData?(start: number): void;
}

const TOTAL = /^(?:(?:Grand )?Totals?|Grand total|TOTAL|Sum|SUM|Summe|Gesamt|Mean|MEAN|Mittelwert):?$/;
/** These could be labels, such as South Dakota, so they count only below a total. */
const STATISTIC = /^(?:average|median|s\.?[de]\.?|sem|st\.? ?dev|std|min|max|n|count):?$/i;
const NOTE = /^(?:sources?|notes?|data|generated|exported|copyright|end of)\b.|^[*†©(]|: |(?:\S+ +){4}/i;
const MOST_NOTE_LINES = 200;
const RARE = 0.01;

/** Takes the records of a sheet or a text file, and sorts them into header, data and the rest. */
export class Grid {
  rows = 0;
  readonly width: number;
  private readonly about: GridSource;
  private readonly options: ReadOptions;
  private readonly layout: Layout;
  private readonly likelyDecimal: Conventions["likelyDecimal"];
  private readonly firstHeading?: Cell | null;
  private readonly leftOut: LeftOut;
  private stores: Store[];
  private lines = new LineNumbers();
  private readonly notes: string[];
  /** Records that are notes if the file ends with them, and otherwise data or mistakes. */
  private held: { record: Fields; line: number }[] = [];
  private heldNotes = 0;
  private afterBlank = false;
  private lastDataLine = 0;
  private allRows = 0;
  private badRows = 0;
  private firstBad?: Error;
  private kept?: boolean[];

  /** The first records of the file, each with its line, which must include the header. */
  constructor(records: readonly Fields[], lines: readonly number[], about: GridSource, options: ReadOptions) {
    this.about = about;
    this.options = options;
    this.notes = about.note ? [about.note] : [];
    this.leftOut = new LeftOut(about.unit);
    const { header } = options;
    const given = typeof header === "number" ? lines.indexOf(header) : header;
    if (records.every(isBlank)) throw badFile(`There is no table in ${about.source}: it is empty.`);
    if (typeof given === "number" && (given < 0 || isBlank(records[given]))) {
      throw badFile(`There is no header at ${this.place(header as number)}. Correct --header.`);
    }
    checkSize(
      about.source,
      1,
      records.reduce((most, { length }) => Math.max(most, length), 0),
    );
    this.layout = findLayout(records, given, (index) => this.place(lines[index]));
    const { width, headings, shortHeader, titles, numeric } = this.layout;
    let { start } = this.layout;
    this.width = width;
    this.firstHeading = this.layout.header?.[0];
    this.stores = this.createStores();
    this.likelyDecimal = likelyDecimal(records.slice(start, start + 200)) ?? (about.semicolons ? null : undefined);
    for (const index of titles) this.leftOut.add("above the table", lines[index], records[index]);
    if (!headings && header !== false) {
      this.notes.push("There is no header, so columns go by position. If there is one, give its line with --header.");
    }
    if (shortHeader) this.notes.push("The header is one name short, so the first column is read as row names.");
    if (headings && start + 1 < records.length && isUnits(records.slice(start, start + 200), numeric, options.na)) {
      this.leftOut.add("as units", lines[start], records[start]);
      start++;
    }
    about.beforeData?.(start);
    for (let i = start; i < records.length; i++) this.add(records[i], lines[i]);
  }

  add(record: Fields, line: number): void {
    const first = record[0];
    const plain =
      record.length === this.width &&
      first !== this.firstHeading &&
      typeof first === "string" &&
      // Past the space and "#", and not the start of a total.
      first.charCodeAt(0) > 35 &&
      !(first.charCodeAt(0) > 70 && first.length < 13 && TOTAL.test(first)) &&
      record[1] !== "" &&
      !this.afterBlank;
    if (plain && this.held.length === 0) this.store(record, line);
    else this.judge(record, line);
  }

  end(): void {
    for (const { record, line } of this.held.splice(0)) {
      if (!isBlank(record)) this.leftOut.add("below the table", line, record);
      else if (this.width > 1) this.leftOut.add("as empty, below the table", line);
    }
    if (this.options.badRows === "skip-rare" && this.badRows > RARE * this.allRows) throw this.firstBad;
  }

  /** The rows since the last call. The first call settles which columns are mere blanks. */
  take(): FileTable {
    const { about, stores, lines, rows } = this;
    const { headings } = this.layout;
    const place = (row: number): string => this.place(lines.lineOf(row));
    const firstValues = stores.map((store, i) => (this.kept?.[i] || headings?.[i].trim() ? 0 : firstValue(store)));
    // Without a header, a blank column between others keeps its place.
    const [from, to] = [firstValues.findIndex((row) => row >= 0), firstValues.findLastIndex((row) => row >= 0)];
    this.kept ??= firstValues.map((row, i) => row >= 0 || (!headings && i > from && i < to));
    const { kept } = this;
    const late = firstValues.findIndex((row, i) => row >= 0 && !kept[i]);
    if (late >= 0) {
      throw badFile(
        `Field ${late + 1} has no name and is empty until ${place(firstValues[late])}. Name that column, or correct that row.`,
      );
    }
    const notes = [...this.notes.splice(0), ...this.leftOut.take()];
    [this.stores, this.lines, this.rows] = [this.createStores(), new LineNumbers(), 0];
    const cells = stores.filter((_, i) => kept[i]);
    const { source, format } = about;
    const named = headings?.filter((_, i) => kept[i]);
    return assemble(
      { source, format, rows, cells, headings: named, notes, place, likelyDecimal: this.likelyDecimal },
      this.options,
    );
  }

  private judge(record: Fields, line: number): void {
    const { header, numeric } = this.layout;
    if (line - this.lastDataLine > LIMITS.idleLines) {
      throw tooIdle(`up to ${this.place(line)}`);
    }
    if (isBlank(record)) {
      this.afterBlank = true;
      if (this.options.keepEmptyRows && this.about.unit === "line" && record.length === this.width)
        this.held.push({ record, line });
    } else if (
      header &&
      record.length === header.length &&
      header.length > 1 &&
      header.every((cell, i) => textOf(cell) === textOf(record[i]))
    ) {
      this.leftOut.add("as the header again", line);
    } else if (isComment(record) && (!this.fits(record) || numeric[0] || /^\s*#+(\s|$)/.test(String(record[0])))) {
      this.leftOut.add("as comment", line, record);
    } else if (this.mayBeNote(record) && this.heldNotes < MOST_NOTE_LINES) {
      this.held.push({ record, line });
      this.heldNotes++;
    } else {
      for (const held of this.held.splice(0)) this.accept(held.record, held.line);
      this.accept(record, line);
      this.afterBlank = false;
      this.heldNotes = 0;
    }
  }

  private mayBeNote(record: Fields): boolean {
    const { numeric } = this.layout;
    if (this.allRows === 0 || this.width === 1) return false;
    const first = textOf(record[0]);
    if (TOTAL.test(first) && numeric.includes(true)) return this.allRows > 1;
    if (STATISTIC.test(first) && this.held.some((above) => TOTAL.test(textOf(above.record[0])))) return true;
    if (!isWord(first) && hasNumber(record, numeric)) return false;
    const sparse = filled(record) <= Math.max(this.width / 2, this.fits(record) ? 1 : 2);
    const apart = this.afterBlank || this.held.length > 0;
    if (apart && sparse && NOTE.test(first)) return true;
    if (!this.fits(record))
      return (apart && sparse) || (!hasNumber(record, numeric) && (apart || NOTE.test(record.join(" "))));
    return (
      isWord(first) &&
      !hasNumber(record, numeric) &&
      (apart ? sparse : filled(record) === 1 && (numeric[0] || NOTE.test(first)))
    );
  }

  /** A header and its rows may differ by empty fields at the end, and a row may follow either. */
  private fits(record: Fields): boolean {
    const { header, shortHeader } = this.layout;
    return (
      record.length === this.width || (record.length === header?.length && !shortHeader && extent(record) <= this.width)
    );
  }

  private accept(record: Fields, line: number): void {
    if (this.fits(record)) {
      this.store(
        record.length < this.width ? [...record, ...new Array(this.width - record.length).fill("")] : record,
        line,
      );
      return;
    }
    const { badRows = "error" } = this.options;
    this.firstBad ??= badFile(
      `Found ${counted(record.length, "field")} at ${this.place(line)}, where the other rows have ${this.width}: ${shown(record.join(" | "))}. Correct that row, or leave such rows out with --skip-bad-rows.`,
    );
    this.badRows++;
    if (badRows === "error" || (badRows === "skip-rare" && this.badRows > 1000 + RARE * this.allRows))
      throw this.firstBad;
    this.leftOut.add(`for not having ${counted(this.width, "field")}`, line);
  }

  private store(record: Fields, line: number): void {
    const { stores } = this;
    for (let i = 0; i < stores.length; i++) stores[i].push(record[i]);
    this.lines.add(this.rows++, line);
    this.lastDataLine = line;
    this.allRows++;
  }

  private createStores(): Store[] {
    return Array.from({ length: this.width }, () => this.about.createStore(this.width));
  }

  private place(line: number): string {
    return `${this.about.unit} ${line} of ${this.about.source}`;
  }
}

function firstValue(cells: Cells): number {
  for (let row = 0; row < cells.length; row++) if (textOf(cells.at(row)) !== "") return row;
  return -1;
}

function likelyDecimal(records: readonly Fields[]): "." | "," | undefined {
  let lead = 0;
  for (const record of records) {
    for (const cell of record.slice(0, 100)) {
      const mark = typeof cell === "string" && markOf(cell.trim());
      lead += Number(mark === ".") - Number(mark === ",");
    }
  }
  return lead === 0 ? undefined : lead > 0 ? "." : ",";
}
