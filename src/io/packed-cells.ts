import type { Cells } from "../table/cell-column.js";
import type { DecimalMark } from "../table/spelling.js";
import { JoinedCells } from "./joined-cells.js";
import type { LineCutter } from "./line-cutter.js";
import { COMMA, DIVISORS, LONGEST_NUMBER, NEWLINE, scanCell, spell } from "./number-form.js";

/** Forms from here up stand for an entry in the column's dictionary. */
const WORD = 2 * COMMA;
const MOST_WORDS = 256 - WORD;
const NO_DIGITS = new Int32Array(0);

const scanned = new Float64Array(2);
const letters = new Uint8Array(20);

/**
 * One column's text, given back exactly as it came. A number takes 5 or 9 bytes and a common word 1,
 * where a string for each cell would take 30 or more and keep the garbage collector busy.
 */
export class PackedCells implements Cells {
  length = 0;
  private readonly tableWidth: number;
  private forms = new Uint8Array(64);
  private digits: Int32Array | Float64Array = NO_DIGITS;
  private wide = false;
  private readonly words: string[] = [];
  private formOfWord?: Map<string, number>;
  private hasPoints = false;
  private hasCommas = false;
  /** How many rows are held in forms. Those after the dictionary filled up are in `rest`. */
  private coded = 0;
  private rest?: JoinedCells;

  constructor(tableWidth: number) {
    this.tableWidth = tableWidth;
  }

  push(cell: string): void {
    const length = this.rest || cell.length > LONGEST_NUMBER ? 0 : cell.length;
    for (let at = 0; at < length; at++) letters[at] = Math.min(cell.charCodeAt(at), 127);
    letters[length] = NEWLINE;
    if (scanCell(letters, 0, NEWLINE, scanned, 0) === length && scanned[1] >= 0) this.pushNumber(scanned, 0);
    else this.pushText(cell);
  }

  pushCut(cutter: LineCutter, index: number): void {
    if (!this.rest && cutter.numbers[2 * index + 1] >= 0) this.pushNumber(cutter.numbers, 2 * index);
    else this.pushText(cutter.cell(index));
  }

  at(row: number): string {
    if (this.rest && row >= this.coded) return this.rest.at(row - this.coded);
    const form = this.forms[row];
    if (form >= WORD) return this.words[form - WORD];
    const end = spell(this.digits[row], form, letters, 0);
    let text = "";
    for (let at = 0; at < end; at++) text += String.fromCharCode(letters[at]);
    return text;
  }

  wordAt(row: number): number {
    return row < this.coded ? this.forms[row] - WORD : -1;
  }

  copyNumber(row: number, bytes: Uint8Array, at: number): number {
    return row < this.coded && this.forms[row] < COMMA ? spell(this.digits[row], this.forms[row], bytes, at) : at;
  }

  plainNumbers(values: Float64Array, mark: DecimalMark): void {
    const { forms, digits } = this;
    const divisors = DIVISORS[mark];
    const end = Math.min(this.coded, digits.length);
    for (let row = 0; row < end; row++) values[row] = digits[row] / divisors[forms[row]];
    values.fill(Number.NaN, end);
    if (mark === ".") this.rest?.readDecimals(values.subarray(this.coded));
  }

  has(mark: DecimalMark): boolean {
    return (
      (mark === "." ? this.hasPoints : this.hasCommas) ||
      this.words.some((word) => word.includes(mark)) ||
      this.rest?.has(mark) === true
    );
  }

  /** Takes what `scanCell` found. */
  private pushNumber(found: Float64Array, slot: number): void {
    const row = this.length++;
    const large = Math.abs(found[slot]) >= 2 ** 31;
    const form = found[slot + 1] | 0;
    this.pushForm(form);
    if (row >= this.digits.length || (large && !this.wide)) {
      this.wide ||= large;
      this.digits = copied(this.digits, new (this.wide ? Float64Array : Int32Array)(this.forms.length));
    }
    this.digits[row] = found[slot];
    if (form > COMMA) this.hasCommas = true;
    else if (form > 0) this.hasPoints = true;
  }

  private pushText(cell: string): void {
    this.length++;
    const form = this.rest ? -1 : this.wordForm(cell);
    if (form >= 0) {
      this.pushForm(form);
    } else {
      this.rest ??= new JoinedCells(this.tableWidth);
      this.rest.push(cell);
    }
  }

  private pushForm(form: number): void {
    if (this.coded === this.forms.length) this.forms = copied(this.forms, new Uint8Array(4 * this.coded));
    this.forms[this.coded++] = form;
  }

  /** −1 once the dictionary is full. */
  private wordForm(word: string): number {
    this.formOfWord ??= new Map();
    const known = this.formOfWord.get(word);
    if (known !== undefined || this.words.length === MOST_WORDS) return known ?? -1;
    this.formOfWord.set(word, WORD + this.words.length);
    return WORD + this.words.push(word) - 1;
  }
}

/** Room that is never written to takes no real memory, so arrays can grow in large steps. */
function copied<Target extends Uint8Array | Int32Array | Float64Array>(from: ArrayLike<number>, to: Target): Target {
  to.set(from);
  return to;
}
