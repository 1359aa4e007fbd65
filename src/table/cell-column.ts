import { NearkinError } from "../core/errors.js";
import { shown } from "../core/words.js";
import {
  areMeasurements,
  type DecimalMark,
  GAPS,
  isCode,
  isGapAmongNumbers,
  markOf,
  NOISE_LABEL,
  parseNumber,
  qualifierOf,
  truthValues,
} from "./spelling.js";
import type { Categories, Cell, Column, ColumnType } from "./table.js";

export interface Cells {
  readonly length: number;
  at(row: number): Cell | null | undefined;
  /** A shortcut: fills `values` with the cells that are plain numbers, and NaN for the rest. */
  plainNumbers?(values: Float64Array, mark: DecimalMark): void;
  /** A shortcut: whether any cell holds this mark. */
  has?(mark: DecimalMark): boolean;
  /** A shortcut: a number below 256 that is the same for cells of the same text, or else a negative one. */
  wordAt?(row: number): number;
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
  /** Absent for text, and once released. */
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
const LABELS_JUDGED = 50;
/** The numbers of a shorter column take too little memory to be worth reading twice. */
const LONGEST_KEPT = 2 ** 21;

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
    if (reading.type === "number") reading.values = values;
    if (fault) throw new NearkinError("BAD_VALUE", fault);
    return values as Float64Array;
  }

  release(): void {
    const { reading } = this;
    if (reading?.type === "number" && !reading.fault && this.cells.length > LONGEST_KEPT) reading.values = undefined;
  }

  categories(): Categories {
    const { type, values } = this.read();
    this.coded ??= this.code(type === "text" ? undefined : (values ?? this.numbers()), type === "boolean");
    return this.coded;
  }

  private read(): Reading {
    this.reading ??= (this.asText ? undefined : this.parse(WORDS_ENOUGH)) ?? this.readWords();
    return this.reading;
  }

  /** The cell without its padding, or undefined for what is a gap in any column. */
  private value(cell: Cell | null | undefined): Cell | undefined {
    if (typeof cell !== "string") return cell === null || Number.isNaN(cell) ? undefined : cell;
    const text = cell.trim();
    return this.gaps.has(text) ? undefined : text;
  }

  /** With `values`, what is a gap among numbers is a gap here too; `byValue` makes "Yes" and "y" one label. */
  private code(values?: Float64Array, byValue = false): Categories {
    const codes = new Int32Array(this.cells.length);
    const labels: Cell[] = [];
    const codeOf = new BigMap();
    const firstRows = new Int32Array(256).fill(-1);
    for (let row = 0; row < codes.length; row++) {
      const word = this.cells.wordAt?.(row) ?? -1;
      if (word >= 0 && firstRows[word] >= 0) {
        codes[row] = codes[firstRows[word]];
        continue;
      }
      if (word >= 0) firstRows[word] = row;
      const label = this.value(this.cells.at(row));
      if (label === undefined || (values && Number.isNaN(values[row]))) {
        codes[row] = -1;
        continue;
      }
      const key = byValue && values ? values[row] : typeof label === "string" ? label : String(label);
      let code = codeOf.get(key);
      if (code === undefined) {
        // Text that looks the same is the same label, whichever way its spaces and accents are encoded.
        const twin = typeof key === "string" && /[^ -~]/.test(key) ? key.normalize().replaceAll("\u00a0", " ") : key;
        code = (twin === key ? undefined : codeOf.get(twin)) ?? labels.push(label) - 1;
        codeOf.set(key, code);
        if (twin !== key) codeOf.set(twin, code);
      }
      codes[row] = code;
    }
    return { labels, codes };
  }

  private readWords(): Reading {
    const coded = this.code();
    const { labels, codes } = coded;
    const words = this.asText
      ? []
      : labels
          .slice(0, LABELS_JUDGED)
          .map(String)
          .filter((w) => !isGapAmongNumbers(w));
    // As text they would drop out of a model. As numbers they are an error that names the cause.
    if (areMeasurements(words, codes.length)) return this.parse(Number.POSITIVE_INFINITY) as Reading;
    const truths = words.length > 0 && labels.length <= LABELS_JUDGED && truthValues(words);
    if (truths) {
      const truthOf = labels.map((label) => truths[words.indexOf(String(label))] ?? Number.NaN);
      const values = new Float64Array(codes).map((code) => (code < 0 ? Number.NaN : truthOf[code]));
      return { type: "boolean", missing: countNaN(values), values };
    }
    this.coded = coded;
    return { type: "text", missing: countGaps(codes) };
  }

  /** Reads the cells as numbers. With a finite `patience`, gives undefined for a column that is not one of numbers. */
  private parse(patience: number): Reading | undefined {
    const { cells, conventions } = this;
    const { mark, doubt } = this.decimalMark();
    const gapNumbers = (conventions.na ?? []).map((gap) => parseNumber(gap.replace(",", "."), "."));
    const values = new Float64Array(cells.length);
    if (cells.plainNumbers) cells.plainNumbers(values, mark);
    else values.fill(Number.NaN);
    let [codes, words, gapWords, firstStray] = [0, 0, 0, -1];
    for (let row = nextNaN(values, 0); row < values.length; row = nextNaN(values, row + 1)) {
      const cell = cells.at(row);
      if (typeof cell === "number" && Number.isFinite(cell)) {
        values[row] = cell;
        continue;
      }
      const text = this.value(cell);
      if (text === undefined) continue;
      const value = typeof text === "boolean" ? Number.NaN : parseNumber(String(text), mark);
      // A stray is Infinity and not NaN, so that it stays a label and is no gap.
      values[row] = Number.isNaN(value) ? Number.POSITIVE_INFINITY : value;
      if (Number.isFinite(value)) {
        if (isCode(text as string)) codes++;
      } else if (isGapAmongNumbers(String(text)) && !conventions.notNa?.includes(String(text))) {
        values[row] = Number.NaN;
        gapWords++;
      } else {
        if (firstStray < 0) firstStray = row;
        if (Number.isNaN(value) && ++words === patience && !values.subarray(0, row).some(Number.isFinite))
          return undefined;
      }
    }
    for (const gap of gapNumbers)
      for (let row = values.indexOf(gap); row >= 0; row = values.indexOf(gap, row)) values[row] = Number.NaN;
    const missing = countNaN(values);
    const numbers = values.length - missing - words;
    const fractions = words > 0 && values.some((value) => value % 1 > 0 || value % 1 < 0);
    const areClusters = firstStray >= 0 && this.name.startsWith("cluster") && cells.at(firstStray) === NOISE_LABEL;
    const areSlips = !areClusters && words <= Math.max(1, STRAY_SHARE * (words + numbers));
    const fewWords = words < numbers && (fractions || areSlips);
    const numeric = (words + gapWords === 0 || fewWords) && codes <= CODE_SHARE * numbers;
    if (!numeric && Number.isFinite(patience)) return undefined;
    const fault = firstStray >= 0 ? this.strayFault(firstStray) : doubt >= 0 ? this.doubtFault(doubt) : undefined;
    return { type: "number", missing, values, mark, fault };
  }

  /** The column's own cells decide. `doubt` is a row that reads two ways when nothing does, or else −1. */
  private decimalMark(): { mark: DecimalMark; doubt: number } {
    const { decimal, likelyDecimal } = this.conventions;
    if (decimal) return { mark: decimal, doubt: -1 };
    const pointIsLikely = likelyDecimal === "." || likelyDecimal === undefined;
    if (this.cells.has?.(",") === false && (pointIsLikely || !this.cells.has(".")))
      return { mark: likelyDecimal ?? ".", doubt: -1 };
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
    const text = String(this.cell(row)).trim();
    const mend =
      qualifierOf(text) === "unit"
        ? "Move the unit from the cells to the column's name"
        : "Correct it, declare it a gap with --na";
    const remedy = markOf(text)
      ? "Write the column's numbers with one decimal mark, or name the mark with --decimal"
      : `${mend}, or read the column as labels with --text`;
    return `${this.found(row)}, where a finite number is needed. ${remedy}.`;
  }

  private doubtFault(row: number): string {
    return `${this.found(row)}, whose mark may set off decimals or thousands. Say which marks decimals, with --decimal point or --decimal comma.`;
  }
}

function nextNaN(values: Float64Array, from: number): number {
  let row = from;
  while (row < values.length && !Number.isNaN(values[row])) row++;
  return row;
}

export function countNaN(values: Float64Array): number {
  let count = 0;
  for (let row = nextNaN(values, 0); row < values.length; row = nextNaN(values, row + 1)) count++;
  return count;
}

export function countGaps(codes: Int32Array): number {
  let count = 0;
  for (let row = codes.indexOf(-1); row >= 0; row = codes.indexOf(-1, row + 1)) count++;
  return count;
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
