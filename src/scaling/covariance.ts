import { NearkinError } from "../core/errors.js";
import { type Float64Matrix, type Matrix, type Rows, toMatrix } from "../core/matrix.js";
import { counted } from "../core/words.js";
import { crossProducts } from "../engine/products.js";
import { mapEntries } from "./algebra.js";
import { checkRanges, scaleColumns } from "./columnwise.js";
import { columnMoments, type Moments } from "./moments.js";

const MOST_COLUMNS = 10_000;

/** The covariance of each pair of columns, divided by n − 1. */
export function covariance(rows: Rows): Float64Matrix {
  const matrix = toSample(rows, "covariance");
  const moments = columnMoments(matrix);
  const { variances, deviations } = moments;
  const column = variances.indexOf(Number.POSITIVE_INFINITY);
  if (column >= 0) {
    throw new NearkinError(
      "BAD_VALUE",
      `The variance of column ${column} is above the largest number, 1.8e308. Give that column in a larger unit.`,
    );
  }
  return mapEntries(correlate(matrix, moments), (r, i, j) =>
    i === j ? variances[i] : r * (deviations[i] * deviations[j]),
  );
}

/** Pearson's r for each pair of columns. A constant column has 0 with every other, and 1 with itself. */
export function correlation(rows: Rows): Float64Matrix {
  const matrix = toSample(rows, "correlation");
  return mapEntries(correlate(matrix, columnMoments(matrix)), (r, i, j) =>
    i === j ? 1 : Math.max(-1, Math.min(1, r)),
  );
}

/** The correlation matrix, with 0 throughout a constant column's row and column. */
export function correlate(matrix: Matrix, moments: Moments): Float64Matrix {
  const { means, deviations } = moments;
  const isExtreme = deviations.some((deviation) => deviation > 1e100 || (deviation > 0 && deviation < 1e-100));
  const products = isExtreme
    ? crossProducts(standardize(matrix, moments), new Float64Array(matrix.columns))
    : crossProducts(matrix, means);
  return normalize(
    products,
    diagonalRoots(products).map((root, j) => (deviations[j] > 0 ? root : 0)),
  );
}

/** Columns of mean 0 and variance 1, by n − 1; constant ones become 0. */
export function standardize(matrix: Matrix, moments: Moments): Float64Matrix {
  checkRanges(moments);
  const scale = moments.deviations.map((deviation) => deviation || Number.POSITIVE_INFINITY);
  return scaleColumns(matrix, { center: moments.means, scale });
}

export function diagonalRoots({ data, columns }: Matrix): Float64Array {
  return Float64Array.from({ length: columns }, (_, j) => Math.sqrt(data[j * columns + j]));
}

/** Divides each entry by its row's and its column's size, or gives 0 where either is 0. */
export function normalize(square: Matrix, sizes: Float64Array): Float64Matrix {
  return mapEntries(square, (value, i, j) => (sizes[i] > 0 && sizes[j] > 0 ? value / (sizes[i] * sizes[j]) : 0));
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
