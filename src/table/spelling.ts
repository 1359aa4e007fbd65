/** How people write numbers, gaps, and yes and no. */

export type DecimalMark = "." | ",";

/** Gaps in any column. Case matters, since "Na" is sodium. */
export const GAPS: readonly string[] = [
  "",
  "NA",
  "N/A",
  "n/a",
  "#N/A",
  "#NV",
  "<NA>",
  "NaN",
  "nan",
  "NULL",
  "null",
  "\\N",
  "?",
];

/** Gaps among numbers or yes and no, but labels among words. */
const GAP_AMONG_NUMBERS =
  /^(?:[-–—.]{1,3}|n[./]?[ad]\.?|-?nan|null|none|nil|missing|undefined|#[A-Z/0]+[!?]|#N\/[AD])$/i;

export function isGapAmongNumbers(text: string): boolean {
  return GAP_AMONG_NUMBERS.test(text);
}

/** A column keeps to one pair, so that the amino acids T, Y, F and N stay four labels. */
const YES_AND_NO = [
  [/^t(?:rue)?$/i, /^f(?:alse)?$/i],
  [/^y(?:es)?$/i, /^no?$/i],
  [/^(?:wahr|waar|vrai|vero|verdadero|verdadeiro)$/i, /^(?:falsch|onwaar|faux|falso)$/i],
  [/^(?:ja|oui|s[iíì])$/i, /^(?:nein|nee|non?)$/i],
];

/** Each word as 1 or 0, or undefined unless they are all ways to say yes or no. */
export function truthValues(words: readonly string[]): number[] | undefined {
  const pair = YES_AND_NO.find(([yes, no]) => words.every((word) => yes.test(word) || no.test(word)));
  return pair && words.map((word) => Number(pair[0].test(word)));
}

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/**
 * Digits with at most a minus and a decimal mark, as nearly every number in a file is; NaN for anything else.
 * Up to 15 digits and their power of ten are both exact, so one division rounds as Number() would.
 */
export function shortNumber(text: string, start: number, end: number, mark: number): number {
  const negative = text.charCodeAt(start) === 45;
  const first = negative ? start + 1 : start;
  let digits = 0;
  let markAt = -1;
  for (let at = first; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
    else if (code === mark && markAt < 0) markAt = at;
    else return Number.NaN;
  }
  const count = end - first - (markAt < 0 ? 0 : 1);
  if (count < 1 || count > 15) return Number.NaN;
  const value = markAt < 0 ? digits : digits / POWERS_OF_TEN[end - markAt - 1];
  return negative ? -value : value;
}

const PLAIN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/;
const INFINITE = /^([-+]?)(?:inf|infinity|∞)$/i;
const DRESSED = /^(\(?)([-+−–]?)(?:[$€£¥₹]\s?)?([-−]?)([\d.,][\d.,'’\s]*?)([eE][-+]?\d+)?\s?([%$€£¥₹]?)(\)?)$/;
const GROUPED = {
  ".": /^(?:\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  ",": /^(?:\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d*)?$/,
};
const LONGEST_DRESSED = 60;

/** A number as a spreadsheet would read it, with thousands marks, a currency or a per cent sign; else NaN. */
export function parseNumber(text: string, mark: DecimalMark): number {
  const short = shortNumber(text, 0, text.length, mark.charCodeAt(0));
  if (!Number.isNaN(short)) return short;
  if (mark === "." && PLAIN.test(text)) return Number(text);
  const parts = text.length <= LONGEST_DRESSED && DRESSED.exec(text);
  if (!parts) return Number(`${INFINITE.exec(text)?.[1]}Infinity`);
  const [, open, sign, innerSign, digits, exponent = "e0", unit, close] = parts;
  if (!GROUPED[mark].test(digits) || open.length !== close.length || (open + sign + innerSign).length > 1) {
    return Number.NaN;
  }
  const [whole, fraction = ""] = digits.split(mark);
  const power = Number(exponent.slice(1)) - (unit === "%" ? 2 : 0);
  const value = Number(`${whole.replace(/\D/g, "")}.${fraction}e${power}`);
  return open || innerSign || (sign && sign !== "+") ? -value : value;
}

/** The mark that a number must be using, "either" if it reads two ways as 1,234 does, or undefined if it is no guide. */
export function markOf(text: string): DecimalMark | "either" | undefined {
  if (!text.includes(".") && !text.includes(",")) return undefined;
  const [point, comma] = [parseNumber(text, "."), parseNumber(text, ",")];
  if (Number.isNaN(point)) return Number.isNaN(comma) ? undefined : ",";
  return Number.isNaN(comma) ? "." : "either";
}

/** Digits that a number would not keep: 007, or an identifier past 2⁵³. */
export function isCode(text: string): boolean {
  return (text.length > 15 || (text.length > 1 && text.charCodeAt(0) === 48)) && /^\d+$/.test(text);
}

/** Whether the text is a finite number under either decimal mark. */
export function isNumber(text: string): boolean {
  const bare = text.trim();
  return Number.isFinite(parseNumber(bare, ".")) || Number.isFinite(parseNumber(bare, ","));
}
