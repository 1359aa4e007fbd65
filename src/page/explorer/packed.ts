import { placeInFile } from "../../models/fit.js";
import { CellColumn } from "../../table/cell-column.js";
import { GAPS } from "../../table/spelling.js";
import type { Cell, Column, Table } from "../../table/table.js";

/** A column's cells as they came in, and enough of how they were read to read them alike without the file. */
interface PackedColumn extends Pick<Column, "name" | "heading" | "type" | "decimal"> {
  cells: (Cell | null)[];
  gaps: string[];
  rowNames: boolean;
}

export function packTable(table: Table, columns: readonly Column[]): string {
  const { rows, rowNames } = table;
  const packed = columns.map((column): PackedColumn => {
    const { name, heading, type, decimal } = column;
    const cells = Array.from({ length: rows }, (_, row) => column.cell(row));
    const codes = column.missing > 0 ? column.categories().codes : [];
    const gaps = new Set(cells.filter((_, row) => codes[row] < 0).map((cell) => String(cell ?? "").trim()));
    return { name, heading, type, decimal, cells, gaps: [...gaps], rowNames: column === rowNames };
  });
  const places = Array.from({ length: rows }, (_, row) => placeInFile(table, row) ?? `row ${row + 1}`);
  return JSON.stringify({ packed, places });
}

export function unpackTable(json: string, source: string): Table {
  const { packed, places }: { packed: PackedColumn[]; places: string[] } = JSON.parse(json);
  const place = (row: number): string => `${places[row]} of ${source}`;
  const columns = packed.map(({ name, heading, type, decimal, cells, gaps }) => {
    const notNa = GAPS.filter((gap) => !gaps.includes(gap));
    const column = new CellColumn(name, cells, { place, decimal, na: gaps, notNa }, heading);
    column.asText = type === "text";
    return column;
  });
  return { rows: places.length, columns, rowNames: columns.find((_, i) => packed[i].rowNames), source, place };
}
