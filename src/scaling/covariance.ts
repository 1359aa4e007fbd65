import { NearkinError } from "../core/errors.js";
import { type Float64Matrix, type Matrix, type Rows, toMatrix } from "../core/matrix.js";
import { counted } from "../core/words.js";
import { mapEntries } from "./algebra.js";
import { jointMoments } from "./moments.js";

const MOST_COLUMNS = 10_000;

/** The covariance of each pair of columns, divided by n − 1. */
export function covariance(rows: Rows): Float64Matrix {
  const { variances, deviations, correlations } = jointMoments(toSample(rows, "covariance"));
  const column = variances.indexOf(Number.POSITIVE_INFINITY);
  if (column >= 0) {
    throw new NearkinError(
      "BAD_VALUE",
      `The variance of column ${column} is above the largest number, 1.8e308. Give that column in a larger unit.`,
    );
  }
  return mapEntries(correlations, (r, i, j) => (i === j ? variances[i] : r * (deviations[i] * deviations[j])));
}

/** Pearson's r for each pair of columns. A constant column has 0 with every other, and 1 with itself. */
export function correlation(rows: Rows): Float64Matrix {
  const { correlations } = jointMoments(toSample(rows, "correlation"));
  return mapEntries(correlations, (r, i, j) => (i === j ? 1 : Math.max(-1, Math.min(1, r))));
}

function toSample(rows: Rows, call: string): Matrix {
  const matrix = toMatrix(rows, "the rows");
  if (matrix.rows < 2) {
    throw new NearkinError("BAD_SHAPE", `${call} needs at least 2 rows, but got 1. Give one row for each observation.`);
  }
  if (matrix.columns > MOST_COLUMNS) {
    throw new NearkinError(
      "TOO_LARGE",
      `${call} takes up to ${counted(MOST_COLUMNS, "column")}, but got ${counted(matrix.columns, "column")}. Give one row for each observation, or fewer columns.`,
    );
  }
  return matrix;
}
