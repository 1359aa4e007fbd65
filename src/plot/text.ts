import { format, scaleLinear } from "d3";
import type { Range } from "./range.js";

/** Arimo, which PNGs are drawn with, has the same widths as Arial and Helvetica. */
export const FONT_FAMILY = "Arial, Helvetica, Arimo, 'Liberation Sans', sans-serif";
export const FONT_SIZE = 12;

const NARROW = /[ !'(),./:;I[\]fijlrt|-]/;
const BROAD = /[%@MWmw…]|[^\0-\u2e7f]/u;
const CAPITAL = /[\p{Lu}&]/u;
/** No line of a picture needs more, and a cell can be megabytes long. */
const LONGEST_TEXT = 2000;

/** Text that XML and HTML can hold, and that cannot reverse the text around it. */
export function legible(text: string): string {
  return text.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, "\ufffd");
}

/** Legible, and on one line. */
export function printable(text: string): string {
  return legible(text.slice(0, LONGEST_TEXT)).replace(/[\t\n\r]+/g, " ");
}

/** An estimate, since a picture is laid out without knowing which font will show it. */
export function textWidth(text: string, size = FONT_SIZE): number {
  let ems = 0;
  for (const letter of text)
    ems += NARROW.test(letter) ? 0.3 : BROAD.test(letter) ? 1 : CAPITAL.test(letter) ? 0.72 : 0.56;
  return ems * size;
}

export function widest(texts: readonly string[], size = FONT_SIZE): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text, size)), 0);
}

/** Cuts the middle, since long names often differ only at their ends. */
export function shortened(text: string, width: number, size = FONT_SIZE): string {
  const whole = printable(text);
  if (textWidth(whole, size) <= width) return whole;
  const letters = [...whole];
  for (let kept = Math.min(letters.length - 1, Math.ceil(width / (0.3 * size))); kept > 1; kept--) {
    const tail = Math.floor(kept / 3);
    const cut = `${letters.slice(0, kept - tail).join("")}…${letters.slice(letters.length - tail).join("")}`;
    if (textWidth(cut, size) <= width) return cut;
  }
  return `${letters[0]}…`;
}

export function wrapped(text: string, width: number, size: number): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(shortened(word, width, size));
  }
  return lines;
}

export interface Tick {
  at: number;
  label: string;
}

/** About `count` round values, all with the same number of decimals. */
export function numberTicks(range: Range, count: number): Tick[] {
  const scale = scaleLinear().domain(range);
  const values = scale.ticks(count);
  // Four digits go without a comma, so that years look like years.
  const plain = values.map(scale.tickFormat(count, values.some((value) => Math.abs(value) >= 1e4) ? ",f" : "f"));
  const powers = values.map((value) => (value === 0 ? "0" : format(".14~e")(value).replace("+", "")));
  const labels = widest(plain) > 60 && widest(powers) < widest(plain) ? powers : plain;
  return values.map((at, i) => ({ at, label: labels[i] }));
}

/** As many ticks as fit side by side along `length` pixels. */
export function horizontalTicks(range: Range, length: number): Tick[] {
  for (let count = Math.ceil(length / 70); ; count--) {
    const ticks = numberTicks(range, count);
    if (count <= 1 || (widest(ticks.map(({ label }) => label)) + 14) * ticks.length <= length) return ticks;
  }
}
