/**
 * A short plain number as digits and a form, from which its text can be spelled again: −12.50 is the digits −1250 and
 * a form that says two decimals. Forms from COMMA up have a decimal comma.
 */
import type { DecimalMark } from "../table/spelling.js";

export const COMMA = 16;
export const LONGEST_NUMBER = 16;
export const NEWLINE = 10;
export const RETURN = 13;

/** Up to 15 digits and their power of ten are both exact, so one division rounds as Number() would. */
const POWERS_OF_TEN = Array.from({ length: 17 }, (_, power) => Number(`1e${power}`));

/** What to divide the digits of each form by, under each decimal mark. */
export const DIVISORS: Record<DecimalMark, Float64Array> = { ".": divisorsFrom(0), ",": divisorsFrom(COMMA) };

/**
 * Reads a cell up to `stop` or a line end, and returns where that is. Its digits go in `found[slot]` and its form in the
 * next place: −1 unless `spell` would give this very text back.
 */
export function scanCell(bytes: Uint8Array, start: number, stop: number, found: Float64Array, slot: number): number {
  const negative = bytes[start] === 45 && stop !== 45;
  const first = negative ? start + 1 : start;
  let digits = 0;
  let others = 0;
  let markAt = -1;
  let end = first;
  for (let code = bytes[end]; code !== stop; code = bytes[++end]) {
    if (code >= 48 && code <= 57) {
      digits = digits * 10 + (code - 48);
    } else if (code === NEWLINE || code === RETURN) {
      break;
    } else {
      others++;
      markAt = end;
    }
  }
  const whole = (others === 0 ? end : markAt) - first;
  const marked = others === 1 && markAt < end - 1 && (bytes[markAt] === 46 || bytes[markAt] === 44);
  const exact = end - start <= LONGEST_NUMBER && digits < 1e15 && !(negative && digits === 0);
  const plain = exact && (marked || others === 0) && (whole === 1 || (whole > 1 && bytes[first] !== 48));
  found[slot] = negative ? -digits : digits;
  found[slot + 1] = !plain ? -1 : marked ? end - markAt - 1 + (bytes[markAt] === 44 ? COMMA : 0) : 0;
  return end;
}

/** Writes the number in ASCII from `start` on, and returns where it ends. */
export function spell(signed: number, form: number, bytes: Uint8Array, start: number): number {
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
