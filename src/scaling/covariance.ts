import { NearkinError } from "../core/errors.js";
import { checkValues, type Float64Matrix, type Rows, toUncheckedMatrix } from "../core/matrix.js";
import { checkOptions } from "../core/options.js";
import { counted } from "../core/words.js";
import { allFinite, type Threads } from "../engine/columns.js";
import { mapEntries } from "./algebra.js";
import { type JointMoments, jointMoments } from "./moments.js";

const MOST_COLUMNS = 10_000;

/** The covariance of each pair of columns, divided by n − 1. */
export function covariance(rows: Rows, options: Threads = {}): Float64Matrix {
  const { variances, deviations, correlations } = momentsOfSample(rows, options, "covariance");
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
export function correlation(rows: Rows, options: Threads = {}): Float64Matrix {
  const { correlations } = momentsOfSample(rows, options, "correlation");
  return mapEntries(correlations, (r, i, j) => (i === j ? 1 : Math.max(-1, Math.min(1, r))));
}

function momentsOfSample(rows: Rows, options: Threads, call: string): JointMoments {
  checkOptions(options, ["threads"], call);
  const matrix = toUncheckedMatrix(rows, "the rows");
  if (matrix.rows < 2) {
    throw new NearkinError("BAD_SHAPE", `${call} needs at least 2 rows, but got 1. Give one row for each observation.`);
  }
  if (matrix.columns > MOST_COLUMNS) {
    throw new NearkinError(
      "TOO_LARGE",
      `${call} takes up to ${counted(MOST_COLUMNS, "column")}, but got ${counted(matrix.columns, "column")}. Give one row for each observation, or fewer columns.`,
    );
  }
  const moments = jointMoments(matrix, options);
  if (!allFinite(moments, matrix)) checkValues(matrix, "the rows");
  return moments;
}
