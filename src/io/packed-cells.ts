import type { Cells } from "../table/cell-column.js";
import type { DecimalMark } from "../table/spelling.js";
import { JoinedCells } from "./joined-cells.js";

// −12.50 is held as the digits −1250 and a form that says two decimals. Forms from COMMA up have a decimal comma,
// and those from WORD up stand for an entry in the column's dictionary.
const COMMA = 16;
const WORD = 32;
const MOST_WORDS = 256 - WORD;
const NO_DIGITS = new Int32Array(0);

/** Up to 15 digits and their power of ten are both exact, so one division rounds as Number() would. */
const POWERS_OF_TEN = Array.from({ length: 17 }, (_, power) => Number(`1e${power}`));

/** What to divide the digits of each form by, under each decimal mark. */
const DIVISORS = { ".": divisorsFrom(0), ",": divisorsFrom(COMMA) };

const found = new Float64Array(1);

/**
 * One column's text, given back exactly as it came. A number takes 5 or 9 bytes and a common word 1,
 * where a string for each cell would take 30 or more and keep the garbage collector busy.
 */
export class PackedCells implements Cells {
  length = 0;
  private readonly tableWidth: number;
  private forms = new Uint8Array(64);
  private digits: Int32Array | Float64Array = NO_DIGITS;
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
    const row = this.length++;
    if (this.rest) {
      this.rest.push(cell);
      return;
    }
    if (row === this.forms.length) this.forms = copied(this.forms, new Uint8Array(4 * row));
    let form = split(cell);
    if (form >= 0) this.keepDigits(row, form);
    else form = this.wordForm(cell);
    if (form >= 0) {
      this.forms[this.coded++] = form;
    } else {
      this.rest = new JoinedCells(this.tableWidth);
      this.rest.push(cell);
    }
  }

  at(row: number): string {
    if (this.rest && row >= this.coded) return this.rest.at(row - this.coded);
    const form = this.forms[row];
    return form >= WORD ? this.words[form - WORD] : spell(this.digits[row], form);
  }

  wordAt(row: number): number {
    return row < this.coded ? this.forms[row] - WORD : -1;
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

  private keepDigits(row: number, form: number): void {
    const wide = this.digits.BYTES_PER_ELEMENT === 8;
    const widen = !wide && Math.abs(found[0]) >= 2 ** 31;
    if (widen || row >= this.digits.length) {
      this.digits = copied(
        this.digits,
        wide || widen ? new Float64Array(this.forms.length) : new Int32Array(this.forms.length),
      );
    }
    this.digits[row] = found[0];
    if (form > COMMA) this.hasCommas = true;
    else if (form > 0) this.hasPoints = true;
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

/** Puts the digits in `found[0]` and returns the form, or −1 unless `spell` would give this very text back. */
function split(text: string): number {
  const { length } = text;
  if (length === 0 || length > 16) return -1;
  const first = text.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let markAt = length;
  let form = 0;
  for (let at = first; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) {
      digits = digits * 10 + (code - 48);
    } else {
      if ((code !== 46 && code !== 44) || markAt < length || at === length - 1) return -1;
      markAt = at;
      form = length - at - 1 + (code === 44 ? COMMA : 0);
    }
  }
  if (markAt === first || digits >= 1e15 || (first === 1 && digits === 0)) return -1;
  if (markAt > first + 1 && text.charCodeAt(first) === 48) return -1;
  found[0] = first === 1 ? -digits : digits;
  return form;
}

function spell(signed: number, form: number): string {
  if (form === 0) return String(signed);
  const decimals = form % COMMA;
  const digits = Math.abs(signed);
  const whole = Math.floor(digits / POWERS_OF_TEN[decimals]);
  const fraction = String(digits - whole * POWERS_OF_TEN[decimals]).padStart(decimals, "0");
  return `${signed < 0 ? "-" : ""}${whole}${form > COMMA ? "," : "."}${fraction}`;
}

function divisorsFrom(firstForm: number): Float64Array {
  const divisors = new Float64Array(256).fill(Number.NaN);
  divisors.set(POWERS_OF_TEN.slice(0, COMMA), firstForm);
  divisors[0] = 1;
  return divisors;
}
