import type { Cells } from "../table/cell-column.js";
import type { DecimalMark } from "../table/spelling.js";

/**
 * −12.50 is the digits −1250 and a form that says two decimals. Forms from COMMA up have a decimal comma,
 * and those from WORD up stand for an entry in the column's dictionary.
 */
interface Coded {
  forms: Uint8Array;
  digits?: Int32Array | Float64Array;
}

/** For cells too varied to code. `starts` is made when the block is first read out of order. */
interface Joined {
  text: string;
  starts?: Int32Array;
}

const COMMA = 16;
const WORD = 32;
const MOST_WORDS = 256 - WORD;
/** The reader refuses text that holds this character. */
const END = "\0";

/** Up to 15 digits and their power of ten are both exact, so one division rounds as Number() would. */
const POWERS_OF_TEN = Array.from({ length: 17 }, (_, power) => Number(`1e${power}`));

/** What to divide the digits of each form by, under each decimal mark. */
const DIVISORS = { ".": divisorsFrom(0), ",": divisorsFrom(COMMA) };

const scratch = new Float64Array(1024);
const letters = new Uint8Array(20);

/**
 * One column's text, packed in blocks of rows and given back exactly as it came. A number takes 5 or 9 bytes and
 * a common word 1, where a string for each cell would take 30 or more and keep the garbage collector busy.
 */
export class PackedCells implements Cells {
  length = 0;
  private readonly shift: number;
  private readonly blocks: (Coded | Joined)[] = [];
  private readonly open: string[] = [];
  private readonly words: string[] = [];
  private formOfWord?: Map<string, number>;
  private hasPoints = false;
  private hasCommas = false;
  private nextRow = 0;
  private nextStart = 0;

  /** A wide table gets short blocks, so that few cells wait to be packed. */
  constructor(tableWidth: number) {
    this.shift = Math.max(5, Math.min(10, Math.clz32(tableWidth) - 17));
  }

  push(cell: string): void {
    const at = this.length++ & ((1 << this.shift) - 1);
    this.open[at] = cell;
    if (at === (1 << this.shift) - 1) this.blocks.push(this.code(this.open) ?? { text: this.open.join(END) });
  }

  at(row: number): string {
    const index = row >> this.shift;
    const within = row - (index << this.shift);
    if (index === this.blocks.length) return this.open[within];
    const block = this.blocks[index];
    if ("text" in block) return this.slice(block, row, within);
    const form = block.forms[within];
    if (form >= WORD) return this.words[form - WORD];
    const end = spell((block.digits as Int32Array)[within], form, letters, 0);
    let text = "";
    for (let at = 0; at < end; at++) text += String.fromCharCode(letters[at]);
    return text;
  }

  copyNumber(row: number, bytes: Uint8Array, at: number): number {
    const index = row >> this.shift;
    const block = this.blocks[index] as Coded | undefined;
    const within = row - (index << this.shift);
    return block?.digits && block.forms[within] < COMMA
      ? spell(block.digits[within], block.forms[within], bytes, at)
      : at;
  }

  plainNumbers(values: Float64Array, mark: DecimalMark): void {
    values.fill(Number.NaN);
    for (let index = 0; index < this.blocks.length; index++) {
      const block = this.blocks[index];
      const part = values.subarray(index << this.shift);
      if (!("text" in block)) divide(block, DIVISORS[mark], part);
      else if (mark === "." && /^\s*-?\d*\./.test(block.text)) readLongNumbers(block.text, part);
    }
  }

  has(mark: DecimalMark): boolean {
    const holds = (text: string): boolean => text.includes(mark);
    if (mark === "." ? this.hasPoints : this.hasCommas) return true;
    return (
      this.words.some(holds) ||
      this.open.some(holds) ||
      this.blocks.some((block) => "text" in block && holds(block.text))
    );
  }

  private code(cells: readonly string[]): Coded | undefined {
    const forms = new Uint8Array(cells.length);
    let largest = -1;
    for (let i = 0; i < cells.length; i++) {
      const form = split(cells[i], i);
      if (form >= 0) {
        forms[i] = form;
        if (form > COMMA) this.hasCommas = true;
        else if (form > 0) this.hasPoints = true;
        largest = Math.max(largest, Math.abs(scratch[i]));
      } else {
        forms[i] = this.wordForm(cells[i]);
        if (forms[i] === 0) return undefined;
      }
    }
    if (largest < 0) return { forms, digits: undefined };
    const digits = scratch.subarray(0, cells.length);
    return { forms, digits: largest < 2 ** 31 ? new Int32Array(digits) : digits.slice() };
  }

  /** 0 once the dictionary is full. */
  private wordForm(word: string): number {
    this.formOfWord ??= new Map();
    const known = this.formOfWord.get(word);
    if (known !== undefined || this.words.length === MOST_WORDS) return known ?? 0;
    this.formOfWord.set(word, WORD + this.words.length);
    return WORD + this.words.push(word) - 1;
  }

  private slice(block: Joined, row: number, within: number): string {
    const { text } = block;
    const start = within === 0 ? 0 : row === this.nextRow ? this.nextStart : this.startsIn(block)[within];
    const end = text.indexOf(END, start);
    this.nextRow = row + 1;
    this.nextStart = end + 1;
    return text.slice(start, end < 0 ? text.length : end);
  }

  private startsIn(block: Joined): Int32Array {
    if (!block.starts) {
      block.starts = new Int32Array(1 << this.shift);
      for (let i = 1; i < block.starts.length; i++) block.starts[i] = block.text.indexOf(END, block.starts[i - 1]) + 1;
    }
    return block.starts;
  }
}

/** Puts the digits in `scratch[slot]` and returns the form, or −1 unless `spell` would give this very text back. */
function split(text: string, slot: number): number {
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
  scratch[slot] = first === 1 ? -digits : digits;
  return form;
}

/** Writes the number in ASCII from `start` on, and returns where it ends. */
function spell(signed: number, form: number, bytes: Uint8Array, start: number): number {
  const decimals = form % COMMA;
  let digits = Math.abs(signed);
  let count = decimals + 1;
  while (digits >= POWERS_OF_TEN[count]) count++;
  const end = start + count + Number(signed < 0) + Number(decimals > 0);
  bytes[start] = 45;
  for (let i = 0, at = end; i < count; i++) {
    if (i === decimals && i > 0) bytes[--at] = form > COMMA ? 44 : 46;
    const rest = Math.floor(digits / 10);
    bytes[--at] = 48 + digits - 10 * rest;
    digits = rest;
  }
  return end;
}

function divisorsFrom(firstForm: number): Float64Array {
  const divisors = new Float64Array(256).fill(Number.NaN);
  divisors.set(POWERS_OF_TEN.slice(0, COMMA), firstForm);
  divisors[0] = 1;
  return divisors;
}

function divide({ forms, digits }: Coded, divisors: Float64Array, values: Float64Array): void {
  if (digits) for (let i = 0; i < forms.length; i++) values[i] = digits[i] / divisors[forms[i]];
}

function readLongNumbers(text: string, values: Float64Array): void {
  const cells = text.split(END);
  for (let i = 0; i < cells.length; i++) {
    // The point rules out what else Number() accepts, such as "" and "0x1F".
    const value = cells[i].includes(".") ? Number(cells[i]) : Number.NaN;
    if (Number.isFinite(value)) values[i] = value;
  }
}
