import { shown } from "../core/words.js";
import { CellColumn, type Cells, type Conventions } from "../table/cell-column.js";
import { columnCalled, positionName } from "../table/find.js";
import type { FileTable, ReadOptions } from "./types.js";

export interface Parts {
  source: string;
  format: string;
  rows: number;
  cells: readonly Cells[];
  /** One for each of `cells`, as written. Absent if there is no header. */
  headings?: readonly string[];
  notes?: readonly string[];
  place(row: number): string;
  likelyDecimal?: Conventions["likelyDecimal"];
}

/** What R, pandas and readr call row names once a file has been through them twice, and what Arrow calls them. */
const ROW_NAMES = /^(?:|Unnamed: 0|\.\.\.1|row\.?names|__index_level_0__)$/;

/** Names and types the columns of any format. */
export function assemble(parts: Parts, { na, notNa, decimal, text = [] }: ReadOptions): FileTable {
  const { source, format, rows, cells, headings, place, likelyDecimal } = parts;
  const notes = [...(parts.notes ?? [])];
  const names = uniqueNames(
    cells.map((_, i) => headings?.[i].trim() || positionName(i)),
    notes,
  );
  const conventions = { place, na, notNa, decimal, likelyDecimal };
  const columns = cells.map((column, i) => new CellColumn(names[i], column, conventions, headings?.[i]));
  const marked = headings?.findIndex(
    (heading, i) => ROW_NAMES.test(heading.trim()) && (i === 0 || heading.startsWith("__")),
  );
  const table = {
    source,
    format,
    notes,
    rows,
    columns,
    rowNames: columns[marked ?? -1],
    headerless: !headings,
    place,
    likelyDecimal,
  };
  for (const name of text) {
    // No error, since the flag applies to every file of a command, and new rows lack the target.
    const column = columnCalled(table, name) as CellColumn | undefined;
    if (column) column.asText = true;
    else notes.push(`There is no column ${shown(name)} here to read as labels.`);
  }
  return table;
}

/** A repeated name gets a suffix that no other column has. */
export function uniqueNames(names: readonly string[], notes: string[] = []): string[] {
  const taken = new Set(names);
  const lastSuffix = new Map<string, number>();
  return names.map((name) => {
    let suffix = lastSuffix.get(name);
    if (suffix === undefined) {
      lastSuffix.set(name, 1);
      return name;
    }
    while (taken.has(`${name}_${++suffix}`));
    lastSuffix.set(name, suffix);
    taken.add(`${name}_${suffix}`);
    if (suffix === 2)
      notes.push(`More than one column is called ${shown(name)}; the second goes by ${shown(`${name}_2`)}.`);
    return `${name}_${suffix}`;
  });
}
