import { NearkinError } from "../core/errors.js";
import { shown } from "../core/words.js";
import { type DecimalMark, GAPS, isCode, isGapAmongNumbers, markOf, parseNumber, truthValues } from "./spelling.js";
import type { Categories, Cell, Column, ColumnType } from "./table.js";

export interface Cells {
  readonly length: number;
  at(row: number): Cell | null | undefined;
}

/** How the cells of one table are written. */
export interface Conventions {
  place(row: number): string;
  /** More spellings of a gap. A number matches however it is written: -200 is also -200,0. */
  na?: readonly string[];
  /** Usual spellings of a gap that are labels here. */
  notNa?: readonly string[];
  /** The mark that every column uses. */
  decimal?: DecimalMark;
  /** The mark for a column whose own cells read either way; without one, 1,234 is in doubt, and with null so is 1.234. */
  likelyDecimal?: DecimalMark | null;
}

interface Reading {
  type: ColumnType;
  missing: number;
  /** Absent where the column is plainly text, unless numbers were asked for. */
  values?: Float64Array;
  mark?: DecimalMark;
  /** Why `values` cannot be used. */
  fault?: string;
}

/** A column that starts with this many words and no number is text, whatever follows. */
const WORDS_ENOUGH = 1000;
/** Words up to this share of a column of whole numbers are mistakes in it. More, and it is a column of codes. */
const STRAY_SHARE = 0.2;
const CODE_SHARE = 0.1;
const USUAL_GAPS = new Set(GAPS);
const MOST_TRUTH_SPELLINGS = 16;

/** A column that keeps its cells as they came, and works out its type and values when they are first asked for. */
export class CellColumn implements Column {
  readonly name: string;
  readonly heading?: string;
  /** Set before the column is first used, this makes labels of whatever it holds. */
  asText = false;
  private readonly cells: Cells;
  private readonly conventions: Conventions;
  private readonly gaps: Set<string>;
  private reading?: Reading;
  private coded?: Categories;

  constructor(name: string, cells: Cells, conventions: Conventions, heading?: string) {
    this.name = name;
    this.cells = cells;
    this.conventions = conventions;
    this.heading = heading;
    const { na, notNa } = conventions;
    this.gaps = na || notNa ? new Set([...GAPS.filter((gap) => !notNa?.includes(gap)), ...(na ?? [])]) : USUAL_GAPS;
  }

  get type(): ColumnType {
    return this.read().type;
  }

  get decimal(): DecimalMark | undefined {
    return this.read().mark;
  }

  get missing(): number {
    return this.read().missing;
  }

  cell(row: number): Cell | null {
    return this.cells.at(row) ?? null;
  }

  numbers(): Float64Array {
    const reading = this.read();
    const { values, fault } = reading.values ? reading : (this.parse(Number.POSITIVE_INFINITY) as Reading);
    if (fault) throw new NearkinError("BAD_VALUE", fault);
    return values as Float64Array;
  }

  categories(): Categories {
    const { type, values } = this.read();
    this.coded ??= this.code(type === "text" ? undefined : values, type === "boolean");
    return this.coded;
  }

  private read(): Reading {
    this.reading ??= (this.asText ? undefined : this.parse(WORDS_ENOUGH)) ?? this.readWords();
    return this.reading;
  }

  /** The cell without its padding, or undefined for what is a gap in any column. */
  private value(row: number): Cell | undefined {
    const cell = this.cells.at(row);
    if (typeof cell !== "string") return cell === null || Number.isNaN(cell) ? undefined : cell;
    const text = cell.trim();
    return this.gaps.has(text) ? undefined : text;
  }

  /** With `values`, what is a gap among numbers is a gap here too; `byValue` makes "Yes" and "y" one label. */
  private code(values?: Float64Array, byValue = false): Categories {
    const codes = new Int32Array(this.cells.length);
    const labels: Cell[] = [];
    const codeOf = new BigMap();
    for (let row = 0; row < codes.length; row++) {
      const label = this.value(row);
      if (label === undefined || (values && Number.isNaN(values[row]))) {
        codes[row] = -1;
        continue;
      }
      const key = byValue && values ? values[row] : typeof label === "string" ? label : String(label);
      let code = codeOf.get(key);
      if (code === undefined) {
        code = labels.push(label) - 1;
        codeOf.set(key, code);
      }
      codes[row] = code;
    }
    return { labels, codes };
  }

  private readWords(): Reading {
    const coded = this.code();
    const { labels, codes } = coded;
    const words = labels.length > MOST_TRUTH_SPELLINGS ? [] : labels.map(String).filter((w) => !isGapAmongNumbers(w));
    const truths = !this.asText && words.length > 0 && truthValues(words);
    if (truths) {
      const truthOf = labels.map((label) => truths[words.indexOf(String(label))] ?? Number.NaN);
      const values = new Float64Array(codes).map((code) => (code < 0 ? Number.NaN : truthOf[code]));
      return { type: "boolean", missing: values.reduce((sum, value) => sum + Number(Number.isNaN(value)), 0), values };
    }
    this.coded = coded;
    return { type: "text", missing: codes.reduce((sum, code) => sum + Number(code < 0), 0) };
  }

  /** Reads the cells as numbers. With a finite `patience`, gives undefined for a column that is not one of numbers. */
  private parse(patience: number): Reading | undefined {
    const { cells, conventions } = this;
    const { mark, doubt } = this.decimalMark();
    const gapNumbers = (conventions.na ?? []).map((gap) => parseNumber(gap.replace(",", "."), "."));
    const values = new Float64Array(cells.length);
    let [numbers, codes, words, gapWords, fractions, firstStray] = [0, 0, 0, 0, false, -1];
    for (let row = 0; row < values.length; row++) {
      const cell = cells.at(row);
      let value = typeof cell === "number" ? cell : typeof cell === "string" ? parseNumber(cell.trim(), mark) : NaN;
      if (Number.isFinite(value)) {
        if (gapNumbers.length > 0 && gapNumbers.includes(value)) value = Number.NaN;
        else numbers++;
        if (!Number.isInteger(value)) fractions ||= !Number.isNaN(value);
        else if (typeof cell === "string" && isCode(cell)) codes++;
      } else {
        const word = this.value(row);
        if (word === undefined) value = Number.NaN;
        else if (typeof word === "string" && isGapAmongNumbers(word) && !conventions.notNa?.includes(word)) gapWords++;
        else {
          if (!Number.isNaN(value)) numbers++;
          else if (++words >= patience && numbers === 0) return undefined;
          if (firstStray < 0) firstStray = row;
          // Not NaN, so that the cell is a label and no gap.
          value = Number.POSITIVE_INFINITY;
        }
      }
      values[row] = value;
    }
    const fewWords = words < numbers && (fractions || words <= Math.max(1, STRAY_SHARE * (words + numbers)));
    const numeric = (words + gapWords === 0 || fewWords) && codes <= CODE_SHARE * numbers;
    if (!numeric && Number.isFinite(patience)) return undefined;
    const fault = firstStray >= 0 ? this.strayFault(firstStray) : doubt >= 0 ? this.doubtFault(doubt) : undefined;
    return { type: "number", missing: values.length - numbers - words, values, mark, fault };
  }

  /** The column's own cells decide. `doubt` is a row that reads two ways when nothing does, or else −1. */
  private decimalMark(): { mark: DecimalMark; doubt: number } {
    const { decimal, likelyDecimal } = this.conventions;
    if (decimal) return { mark: decimal, doubt: -1 };
    const votes = { ".": 0, ",": 0 };
    let doubt = -1;
    let words = 0;
    for (let row = 0; row < this.cells.length && votes["."] + votes[","] < 25 && words < WORDS_ENOUGH; row++) {
      const cell = this.cells.at(row);
      if (typeof cell !== "string") continue;
      const mark = markOf(cell.trim());
      if (mark === undefined) words += Number(cell.charCodeAt(0) > 64 && !this.gaps.has(cell));
      else if (mark !== "either") votes[mark]++;
      else if (doubt < 0 && (likelyDecimal === null || cell.includes(","))) doubt = row;
    }
    if (votes["."] !== votes[","]) return { mark: votes["."] > votes[","] ? "." : ",", doubt: -1 };
    return { mark: likelyDecimal ?? ".", doubt: likelyDecimal ? -1 : doubt };
  }

  private found(row: number): string {
    return `Found ${shown(this.cell(row))} in column ${shown(this.name)} at ${this.conventions.place(row)}`;
  }

  private strayFault(row: number): string {
    const remedy = markOf(String(this.cell(row)))
      ? "Write the column's numbers with one decimal mark, or name the mark with --decimal"
      : "Correct it, declare it a gap with --na, or read the column as labels with --text";
    return `${this.found(row)}, where a finite number is needed. ${remedy}.`;
  }

  private doubtFault(row: number): string {
    return `${this.found(row)}, whose mark may set off decimals or thousands. Say which marks decimals, with --decimal point or --decimal comma.`;
  }
}

/** A Map holds at most 2²⁴ entries, and a column of names can have more. */
class BigMap {
  private readonly maps = [new Map<Cell, number>()];

  get(key: Cell): number | undefined {
    for (const map of this.maps) {
      const value = map.get(key);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  set(key: Cell, value: number): void {
    if (this.maps[0].size === 2 ** 23) this.maps.unshift(new Map());
    this.maps[0].set(key, value);
  }
}
