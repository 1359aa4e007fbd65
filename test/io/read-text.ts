import { parseTable } from "../../src/io/parse.js";

/** A table as its names and then its rows, with numbers parsed and null for a gap. */
export function contents(table) {
  const columns = table.columns.map((column) => {
    if (column.type !== "text") return Array.from(column.numbers(), (value) => (Number.isNaN(value) ? null : value));
    const { labels, codes } = column.categories();
    return Array.from(codes, (code: number) => labels[code] ?? null);
  });
  const rows = Array.from({ length: table.rows }, (_, row) => columns.map((column) => column[row]));
  return [table.columns.map(({ name }) => name), ...rows];
}

export const read = (text, options = {}) => contents(parseTable(text, options));
