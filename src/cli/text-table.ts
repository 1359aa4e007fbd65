import type { Cell } from "../table/table.js";

const WIDEST = 40;

/** A titled table for a terminal. Its first row is the header, and columns of numbers are aligned on the right. */
export function textTable(title: string, rows: readonly (readonly Cell[])[]): string {
  const texts = rows.map((row) => row.map((cell) => clipped(String(cell).replace(/\s+/g, " "))));
  const columns = texts[0].map((_, i) => ({
    width: texts.reduce((widest, row) => Math.max(widest, row[i].length), 0),
    numeric: i > 0 && texts.slice(1).every((row) => /^-?\d[\d.e+%-]*$/.test(row[i])),
  }));
  const lines = texts.map((row) =>
    columns.map(({ width, numeric }, i) => (numeric ? row[i].padStart(width) : row[i].padEnd(width))).join("  "),
  );
  return [`${title}:`, ...lines.map((line) => `  ${line.trimEnd()}`)].join("\n");
}

function clipped(text: string): string {
  return text.length > WIDEST ? `${text.slice(0, WIDEST - 1)}…` : text;
}
