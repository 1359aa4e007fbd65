import { createMatrix, type Float64Matrix, type Matrix } from "../core/matrix.js";
import { groupRows } from "./groups.js";

const MASK_BITS = 30;

/** Rows that have their gaps in the same columns. */
export interface GapPattern {
  gaps: number[];
  rows: Int32Array;
}

/** The commonest pattern comes first. The complete rows, if any, are the pattern with no gaps. */
export function gapPatterns({ data, rows, columns }: Matrix): GapPattern[] {
  const masks = createMatrix(rows, Math.ceil(columns / MASK_BITS));
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      if (Number.isNaN(data[at++]))
        masks.data[row * masks.columns + Math.floor(column / MASK_BITS)] += 1 << (column % MASK_BITS);
    }
  }
  const { first, starts, members } = groupRows(masks);
  return Array.from(first, (row, group) => {
    const gaps: number[] = [];
    for (let column = 0; column < columns; column++) if (Number.isNaN(data[row * columns + column])) gaps.push(column);
    return { gaps, rows: members.subarray(starts[group], starts[group + 1]) };
  }).sort((a, b) => b.rows.length - a.rows.length);
}

/** The rows that have a gap, ascending. */
export function gappyRows(matrix: Matrix): Int32Array {
  const rows = new Int32Array(gapPlaces(matrix).map((at) => Math.floor(at / matrix.columns)));
  return rows.filter((row, i) => i === 0 || row !== rows[i - 1]);
}

export function countRows(groups: readonly { rows: Int32Array }[]): number {
  return groups.reduce((sum, { rows }) => sum + rows.length, 0);
}

/** The rows of all these groups, ascending, as each group's must be. */
export function rowsOf(groups: readonly { rows: Int32Array }[]): Int32Array {
  const all = new Int32Array(countRows(groups));
  const isListed = new Uint8Array(groups.reduce((end, { rows }) => Math.max(end, rows[rows.length - 1] + 1), 0));
  for (const { rows } of groups) for (let i = 0; i < rows.length; i++) isListed[rows[i]] = 1;
  for (let row = 0, at = 0; row < isListed.length; row++) if (isListed[row]) all[at++] = row;
  return all;
}

/** Where the gaps are in a matrix's data, ascending. */
export function gapPlaces({ data }: Matrix): number[] {
  const places: number[] = [];
  for (let at = 0; at < data.length; at++) if (Number.isNaN(data[at])) places.push(at);
  return places;
}

/** A copy with `fills` in the gaps, in order. */
export function withFills(values: Float64Matrix, fills: Float64Array): Float64Matrix {
  const data = values.data.slice();
  for (let at = 0, next = 0; next < fills.length; at++) if (Number.isNaN(data[at])) data[at] = fills[next++];
  return { ...values, data };
}
