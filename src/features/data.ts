import { type Matrix, toMatrix } from "../core/matrix.js";
import { tableFromRows, toTable } from "../table/build.js";
import type { Table } from "../table/table.js";
import type { Data } from "./types.js";

const matrices = new WeakMap<Table, Matrix>();

/** `what` names the data in errors. */
export function asTable(data: Data, what: string): Table {
  const first: unknown = Array.isArray(data) ? data[0] : (data as Matrix | undefined)?.data;
  if (!Array.isArray(first) && !ArrayBuffer.isView(first)) return toTable(data, what);
  const matrix = toMatrix(data as Matrix, what, { gaps: true });
  const table = tableFromRows(matrix, what);
  matrices.set(table, matrix);
  return table;
}

/** The numbers behind a table made from numeric rows, which need not be read column by column. */
export function matrixBehind(table: Table): Matrix | undefined {
  return matrices.get(table);
}
