import type { Float64Matrix, Matrix } from "../core/matrix.js";

/** Rows that have their gaps in the same columns. */
export interface GapPattern {
  gaps: number[];
  rows: Int32Array;
}

/** The commonest pattern comes first. The complete rows, if any, are the pattern with no gaps. */
export function gapPatterns({ data, rows, columns }: Matrix): GapPattern[] {
  const complete = new Int32Array(rows);
  let completeCount = 0;
  const byKey = new Map<string, { gaps: number[]; rows: number[] }>();
  for (let row = 0, at = 0; row < rows; row++) {
    let gaps: number[] | undefined;
    for (let column = 0; column < columns; column++) {
      if (!Number.isNaN(data[at++])) continue;
      gaps ??= [];
      gaps.push(column);
    }
    if (!gaps) complete[completeCount++] = row;
    else {
      const key = gaps.join();
      if (!byKey.has(key)) byKey.set(key, { gaps, rows: [] });
      byKey.get(key)?.rows.push(row);
    }
  }
  const patterns: GapPattern[] = [...byKey.values()].map((each) => ({ ...each, rows: Int32Array.from(each.rows) }));
  if (completeCount > 0) patterns.push({ gaps: [], rows: complete.subarray(0, completeCount) });
  return patterns.sort((a, b) => b.rows.length - a.rows.length);
}

/** The rows of all these patterns, ascending. */
export function rowsOf(patterns: readonly GapPattern[]): Int32Array {
  const all = new Int32Array(patterns.reduce((sum, { rows }) => sum + rows.length, 0));
  let at = 0;
  for (const { rows } of patterns) {
    all.set(rows, at);
    at += rows.length;
  }
  return all.sort();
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
