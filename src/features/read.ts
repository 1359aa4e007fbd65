import { createMatrix, type Float64Matrix } from "../core/matrix.js";
import { matchCategories, UNSEEN } from "../table/find.js";
import type { Column, Table } from "../table/table.js";
import { matrixBehind } from "./data.js";
import { readAngles } from "./position.js";
import type { Feature } from "./types.js";

/** Rows are moved this many at a time, so that what is being written stays in the cache. */
const STRETCH = 512;

/**
 * One column a feature, with NaN for a gap. A category is an index into its labels, or their count if it is none of them.
 * Values that are `borrowed` may be the user's own, and so must be neither changed nor kept past the call.
 */
export function readValues(
  table: Table,
  columns: readonly Column[],
  features: readonly Feature[],
  borrowed = false,
): Float64Matrix {
  const behind = matrixBehind(table);
  const asGiven = behind?.columns === columns.length && columns.every((column, i) => column === table.columns[i]);
  if (asGiven && features.every(({ kind }) => kind === "number")) {
    const data = borrowed && behind.data instanceof Float64Array ? behind.data : new Float64Array(behind.data);
    return { data, rows: table.rows, columns: features.length };
  }
  const values = createMatrix(table.rows, features.length);
  const sources = columns.map((column, i) => readColumn(table, column, features[i]));
  const { data, rows, columns: width } = values;
  for (let start = 0; start < rows; start += STRETCH) {
    const end = Math.min(rows, start + STRETCH);
    for (let feature = 0; feature < width; feature++) {
      const source = sources[feature];
      for (let row = start; row < end; row++) data[row * width + feature] = source[row];
    }
  }
  for (const column of columns) column.release?.();
  return values;
}

function readColumn(table: Table, column: Column, { kind, labels }: Feature): Float64Array {
  if (kind === "number" || kind === "boolean") return column.numbers();
  if (kind !== "category") return readAngles(table, column, kind);
  const known = labels as readonly string[];
  if (matrixBehind(table)) {
    return column.numbers().map((code) => (Number.isNaN(code) || code in known ? code : known.length));
  }
  const codes = matchCategories(column, known);
  const values = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    values[row] = codes[row] >= 0 ? codes[row] : codes[row] === UNSEEN ? known.length : Number.NaN;
  }
  return values;
}
