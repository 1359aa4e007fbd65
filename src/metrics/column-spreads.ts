import { NearkinError } from "../core/errors.js";
import type { Matrix } from "../core/matrix.js";
import { columnMoments, columnRanges } from "../scaling/moments.js";

export function estimatedVariances(rows: Matrix): Float64Array {
  const { variances, deviations } = columnMoments(rows);
  const column = deviations.findIndex((deviation) => deviation > 1e140 || (deviation > 0 && deviation < 1e-140));
  if (column < 0) return variances;
  throw new NearkinError(
    "BAD_VALUE",
    `Column ${column} has a standard deviation of ${deviations[column]}, whose square is out of range. Standardise the rows with fitScaler, and use the Euclidean distance.`,
  );
}

export function estimatedRanges(rows: Matrix): Float64Array {
  const { minima, maxima } = columnRanges(rows);
  return maxima.map((maximum, column) => maximum - minima[column]);
}
