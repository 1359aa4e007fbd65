import { NearkinError } from "../core/errors.js";
import { counted, shown, suggestion } from "../core/words.js";
import { nameColumn } from "../features/roles.js";
import { columnNamed } from "../table/find.js";
import type { Cell, Column, Table } from "../table/table.js";
import type { Matches } from "./neighbors.js";

const NAMES_SUGGESTED_FROM = 20_000;

/** One of the two tables of a match, as a listing shows it. */
export interface Side {
  name(row: number): Cell | null;
  /** The columns to carry along. */
  columns: readonly Column[];
}

export type ListedColumn = Pick<Column, "name" | "cell"> & Partial<Pick<Column, "type" | "numbers" | "decimal">>;

/** The column that names a table's rows: `id` if the table has it, or else one that looks the part and is no feature. */
export function namesOf(table: Table, id: string | undefined, features: readonly string[]): Column | undefined {
  const asked = id === undefined ? undefined : (columnNamed(table, id) ?? table.columns[Number(id) - 1]);
  return (
    asked ??
    nameColumn(
      table,
      features.flatMap((name) => columnNamed(table, name) ?? []),
    )
  );
}

/** Rows with no name go by their number, from 1; `firstRow` rows came before this table. */
export function sideOf(table: Table, names: Column | undefined, whole: boolean, firstRow = 0): Side {
  return {
    name: names ? (row) => names.cell(row) : (row) => firstRow + row + 1,
    columns: whole ? table.columns.filter((column) => column !== names) : [],
  };
}

/** The row of that name, or else the only one that has it in another case. */
export function rowNamed(table: Table, names: Column | undefined, wanted: string): number {
  const source = table.source ?? "the data";
  if (!names) {
    if (/^\d+$/.test(wanted) && Number(wanted) >= 1 && Number(wanted) <= table.rows) return Number(wanted) - 1;
    throw new NearkinError(
      "BAD_OPTION",
      `The rows of ${source} have no names, so there is no ${shown(wanted)}. Give a row number from 1 to ${table.rows}, or name the column with --id.`,
    );
  }
  const all = Array.from({ length: table.rows }, (_, row) => String(names.cell(row) ?? "").trim());
  const where = (matches: (name: string) => boolean): number[] =>
    all.flatMap((name, row) => (matches(name) ? row : []));
  const lower = wanted.trim().toLowerCase();
  const rows = all.includes(wanted) ? where((name) => name === wanted) : where((name) => name.toLowerCase() === lower);
  if (rows.length === 1) return rows[0];
  const place = `${shown(wanted)} in column ${shown(names.name)}`;
  throw new NearkinError(
    "BAD_OPTION",
    rows.length === 0
      ? `No row of ${source} has ${place}. ${suggestion(wanted, all.slice(0, NAMES_SUGGESTED_FROM))}`
      : `${counted(rows.length, "row")} have ${place}, first ${table.place(rows[0])} and ${table.place(rows[1])}. Use --id with a column that tells them apart.`,
  );
}

/**
 * A line for each neighbour, and one with no neighbour for each query that has none. With `noMatch`, a note column says
 * that of such a query, unless there is a better reason.
 */
export function listMatches(
  { offsets, indices, distances, rowNotes }: Matches,
  queries: Side,
  found: Side,
  noMatch?: string,
): { lines: number; columns: ListedColumn[]; unmatched: number } {
  let unmatched = 0;
  for (let query = 1; query < offsets.length; query++) if (offsets[query] === offsets[query - 1]) unmatched++;
  const lines = indices.length + unmatched;
  const queryOf = new Int32Array(lines);
  const entryOf = new Int32Array(lines).fill(-1);
  for (let query = 0, line = 0; line < lines; query++) {
    if (offsets[query] === offsets[query + 1]) queryOf[line++] = query;
    for (let at = offsets[query]; at < offsets[query + 1]; at++) {
      queryOf[line] = query;
      entryOf[line++] = at;
    }
  }
  const noteOf = (line: number): string => {
    const own = rowNotes.get(queryOf[line]);
    if (entryOf[line] >= 0) return own ?? "";
    return own === undefined ? (noMatch as string) : `no match: ${own}`;
  };
  const columns: ListedColumn[] = [
    { name: "query", cell: (line) => queries.name(queryOf[line]) },
    { name: "rank", cell: (line) => (entryOf[line] < 0 ? null : entryOf[line] - offsets[queryOf[line]] + 1) },
    { name: "neighbor", cell: (line) => (entryOf[line] < 0 ? null : found.name(indices[entryOf[line]])) },
    { name: "distance", cell: (line) => (entryOf[line] < 0 ? null : distances[entryOf[line]]) },
    ...(noMatch === undefined ? [] : [{ name: "note", cell: noteOf }]),
    ...queries.columns.map((column) => carry(column, "query", lines, (line) => queryOf[line])),
    ...found.columns.map((column) => carry(column, "neighbor", lines, (line) => indices[entryOf[line]] ?? -1)),
  ];
  return { lines, columns, unmatched };
}

function carry(column: Column, side: string, lines: number, rowAt: (line: number) => number): ListedColumn {
  return {
    name: `${side}_${column.name}`,
    cell: (line) => (rowAt(line) < 0 ? null : column.cell(rowAt(line))),
    get type() {
      return column.type;
    },
    numbers() {
      const all = column.numbers();
      return Float64Array.from({ length: lines }, (_, line) => all[rowAt(line)]);
    },
  };
}
