import type { Matrix } from "../core/matrix.js";
import { columnMoments, columnRanges } from "../scaling/moments.js";

export function estimatedVariances(rows: Matrix): Float64Array {
  return columnMoments(rows).variances;
}

export function estimatedRanges(rows: Matrix): Float64Array {
  const { minima, maxima } = columnRanges(rows);
  return maxima.map((maximum, column) => maximum - minima[column]);
}
