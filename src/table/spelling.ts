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

/** What `nearkin cluster` writes among the numbers of clusters, which makes them labels. */
export const NOISE_LABEL = "noise";

/** Gaps among numbers or yes and no, but labels among words. */
const GAP_AMONG_NUMBERS =
  /^(?:[-–—.]{1,3}|n[./]?[ad]\.?|-?nan|null|none|nil|missing|undefined|#[A-Z/0]+[!?]|#N\/[AD])$/i;
/** NaN as number formatters garble it, and as C on Windows prints it. */
const FORMATTED_NAN = /^-?(?:\d+[.,]nan|nan[.,](?:\d+|nan)|[$€£]nan|nan ?%|nan\(ind\)|1[.,]#(?:QNAN|IND)0*)$/i;

export function isGapAmongNumbers(text: string): boolean {
  return GAP_AMONG_NUMBERS.test(text) || FORMATTED_NAN.test(text);
}

/** A column keeps to one pair, so that the amino acids T, Y, F and N stay four labels. */
const YES_AND_NO = [
  [/^t(?:rue)?$/i, /^f(?:alse)?$/i],
  [/^y(?:es)?$/i, /^no?$/i],
  [/^presen(?:t|ce)$/i, /^absen(?:t|ce)$/i],
  [/^(?:wahr|waar|vrai|vero|verdadero|verdadeiro)$/i, /^(?:falsch|onwaar|faux|falso)$/i],
  [/^(?:ja|oui|s[iíì])$/i, /^(?:nein|nee|non?)$/i],
];

/** Each word as 1 or 0, or undefined unless they are all ways to say yes or no. */
export function truthValues(words: readonly string[]): number[] | undefined {
  const pair = YES_AND_NO.find(([yes, no]) => words.every((word) => yes.test(word) || no.test(word)));
  return pair && words.map((word) => Number(pair[0].test(word)));
}

const PLAIN = { ".": /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/, ",": /^-?\d+(?:,\d+)?$/ };
const INFINITE = /^[-+]?(?:inf|infinity|∞)$/i;
const DRESSED =
  /^(\(?)([-+−–]?)(?:[$€£¥₹]\s?)?([-−]?)([\d.,][\d.,'’\s]*?)([eE][-+]?\d+|D[-+]\d\d)?\s?([%$€£¥₹]?)(\)?)$/;
const GROUPED = {
  ".": /^(?:\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/,
  ",": /^(?:\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d*)?$/,
};
const LONGEST_DRESSED = 60;

/** A number as a spreadsheet would read it, with thousands marks, a currency or a per cent sign; else NaN. An infinity of either sign is Infinity. */
export function parseNumber(text: string, mark: DecimalMark): number {
  if (PLAIN[mark].test(text)) return Number(mark === "." ? text : text.replace(",", "."));
  if (text.length > LONGEST_DRESSED) return Number.NaN;
  if (!/[\d０-９]/.test(text)) return INFINITE.test(text) ? Number.POSITIVE_INFINITY : Number.NaN;
  // Full-width digits become plain ones, and a ledger's trailing minus moves to the front.
  const bare = /[０-９]/.test(text) ? text.normalize("NFKC") : text;
  const parts = DRESSED.exec(/[.,]\d+-$/.test(bare) ? `-${bare.slice(0, -1)}` : bare);
  if (!parts) return Number.NaN;
  const [, open, sign, innerSign, digits, exponent = "e0", unit, close] = parts;
  if (!GROUPED[mark].test(digits) || open.length !== close.length || (open + sign + innerSign).length > 1) {
    return Number.NaN;
  }
  const [whole, fraction = ""] = digits.split(mark);
  const power = Number(exponent.slice(1)) - (unit === "%" ? 2 : 0);
  const value = Number(`${whole.replace(/\D/g, "")}.${fraction}e${power}`);
  return open || innerSign || (sign && sign !== "+") ? -value : value;
}

/** Angles are not here, since positions are read with their units. A capital alone needs a space, since 12A is a name. */
const UNIT =
  /^(?:\s?(?:[pnµμumcdhkMG]?(?:m|g|l|s|Hz|Pa|mol|bar|eV|pc|Jy|cal)|[pnµμumdkM][LMVWJAB]|[kMG]?bp|°\s?[CF]|℃|‰|ppm|ppb|mag|mmHg|min|sec|in|ft|mi|lbs?|oz|mph|ha)|\s[KVJLMA])(?:[²³]|\^?[23])?(?:\/\S{1,6})?$/;
const QUALIFIED = /^([<>≤≥~≈]=?\s?)?([-+−]?[\d.,]+(?:[eE][-+]?\d+)?)(\s?(?:±|\+\/?-)\s?[\d.,]+)?(.*)$/;

/** What keeps a measurement from being a plain number: a unit (39.1 mm), or a bound or an error (<0.5, 4 ± 1). */
export function qualifierOf(text: string): "unit" | "bound" | undefined {
  const [, bound, number = "", error, rest] = (text.length <= LONGEST_DRESSED && QUALIFIED.exec(text)) || [];
  if (!isNumber(number)) return undefined;
  if (rest !== "") return UNIT.test(rest) ? "unit" : undefined;
  return bound || error ? "bound" : undefined;
}

/** Whether a column's different values are measurements, some of them qualified, and not classes such as 5 mg and 10 mg. */
export function areMeasurements(labels: readonly string[], rows: number): boolean {
  const qualified = labels.filter(qualifierOf);
  if (qualified.length === 0 || qualified.length + labels.filter(isNumber).length < 0.8 * labels.length) return false;
  const varied = labels.length > Math.max(2, Math.min(10, rows / 2));
  return varied || qualified.some((label) => qualifierOf(label) === "unit" && /\d[.,]\d/.test(label));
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
  return (text.length > 15 || (text.length > 1 && text.charCodeAt(0) === 48)) && /^(?:\d+|-\d{16,})$/.test(text);
}

/** Whether the text is a finite number under either decimal mark. */
export function isNumber(text: string): boolean {
  const bare = text.trim();
  return Number.isFinite(parseNumber(bare, ".")) || Number.isFinite(parseNumber(bare, ","));
}

/** Neither a number nor any spelling of a gap. */
export function isWord(cell: unknown): boolean {
  const text = String(cell ?? "").trim();
  return !isNumber(text) && !GAPS.includes(text) && !isGapAmongNumbers(text);
}
