// Metrics on columns of numbers.
import { NearkinError } from "../core/errors.js";
import { createMatrix, type Matrix, type Rows, rowOf, toMatrix } from "../core/matrix.js";
import { Ending, Preparation, Term } from "../engine/codes.generated.js";
import { project } from "../engine/products.js";
import { momentsForSpectrum } from "../scaling/spectrum.js";
import { fitWhitening, whitening } from "../scaling/whitening.js";
import { perColumn } from "./settings.js";
import { createSpace, type Space } from "./space.js";

/** Above this power sums overflow for everyday values, and the largest gap is a close bound anyway. */
const LARGEST_SUMMED_POWER = 16;

export function minkowski(p: number, columns: number, given?: ArrayLike<number>): Space {
  const weights = given === undefined ? undefined : perColumn(given, columns, "weights");
  if (p === Number.POSITIVE_INFINITY) return chebyshev(columns, weights);
  const scales = weights?.map((weight) => weight ** (1 / p));
  if (p === 1 || p === 2) {
    const [plain, weighted] = p === 1 ? [Term.Absolute, Term.WeightedAbsolute] : [Term.Squares, Term.WeightedSquares];
    const ending = p === 1 ? Ending.Divide : Ending.Euclidean;
    return createSpace(weights ? weighted : plain, columns, {
      hasBoxes: true,
      weights,
      scales,
      parameter: p,
      ending,
      norm: p,
    });
  }
  if (p > LARGEST_SUMMED_POWER && !weights) {
    return { ...chebyshev(columns), ending: Ending.Remeasure, parameter: p };
  }
  // Hölder's inequality bounds a lower norm by this one; a higher norm is never above it.
  const norm = p < 1.4 ? 1 : 2;
  return createSpace(Term.Powers, columns, {
    hasBoxes: true,
    scales,
    parameter: p,
    weights: weights ?? new Float64Array(columns).fill(1),
    ending: Ending.Minkowski,
    norm,
    normFactor: columns ** Math.max(0, 1 / norm - 1 / p),
  });
}

/** As p grows, a weight only decides whether its column counts. */
function chebyshev(columns: number, weights?: Float64Array): Space {
  const transform = ({ data, rows }: Matrix): Matrix => ({
    data: Float64Array.from(data, (value, at) => (weights?.[at % columns] ? value : 0)),
    rows,
    columns,
  });
  return createSpace(Term.Largest, columns, {
    hasBoxes: true,
    norm: 2,
    normFactor: Math.sqrt(columns),
    transform: weights?.includes(0) ? transform : undefined,
  });
}

export function squaredEuclidean(columns: number, weights?: ArrayLike<number>): Space {
  return { ...minkowski(2, columns, weights), ending: Ending.Divide, parameter: 1 };
}

/** A constant column does not count, as under the pseudo-inverse. */
export function standardisedEuclidean(columns: number, variances: ArrayLike<number>): Space {
  const weights = perColumn(variances, columns, "variances").map((variance) => (variance > 1e-300 ? 1 / variance : 0));
  return minkowski(2, columns, weights);
}

/** Euclidean distance between whitened rows. They are centred first, which keeps the digits of values far from zero. */
export function mahalanobis(rows: Matrix, covariance: Rows | undefined, threads?: number): Space {
  const { center, forward, backward } =
    covariance === undefined
      ? fitWhitening(rows, undefined, momentsForSpectrum(rows, { threads }))
      : { center: Float64Array.from(rowOf(rows, 0)), ...whitening(checkCovariance(covariance, rows.columns)) };
  return {
    ...minkowski(2, forward.rows),
    transform: (matrix, _, threads) => project(matrix, forward, { center, threads }),
    restore: covariance === undefined ? (stored) => project(stored, backward, { offset: center }) : undefined,
  };
}

function checkCovariance(covariance: Rows, columns: number): Matrix {
  const matrix = toMatrix(covariance, "the covariance", { columns });
  const { data } = matrix;
  const isSymmetric = (at: number): boolean => {
    const [i, j] = [Math.floor(at / columns), at % columns];
    const size = Math.sqrt(Math.abs(data[i * columns + i])) * Math.sqrt(Math.abs(data[j * columns + j]));
    return Math.abs(data[at] - data[j * columns + i]) <= 1e-6 * size;
  };
  if (matrix.rows === columns && data.every((_, at) => isSymmetric(at))) return matrix;
  throw new NearkinError(
    "BAD_OPTION",
    `The covariance must be a symmetric ${columns} × ${columns} matrix. Leave it out to have it estimated from the rows.`,
  );
}

/** For unit vectors 1 − a·b is |a − b|² / 2, which is exactly 0 for a row and itself, and keeps its digits near 0. */
function betweenDirections(columns: number, preparation: Preparation, fault: Space["fault"]): Space {
  return createSpace(Term.Squares, columns, { parameter: 2, preparation, hasBoxes: true, norm: 2, fault });
}

export function cosine(columns: number): Space {
  const fault = (): string =>
    "is all zeros, so it has no direction for the cosine distance. Drop it, or use another metric.";
  return betweenDirections(columns, Preparation.Direction, fault);
}

export function correlation(columns: number): Space {
  const fault = (row: ArrayLike<number>): string =>
    Array.from(row).every((value) => value === row[0])
      ? "has the same value in every column, so it has no correlation. Drop it, or use another metric."
      : "holds values too large for the correlation distance. Rescale it.";
  return betweenDirections(columns, Preparation.Profile, fault);
}

export function canberra(columns: number): Space {
  return createSpace(Term.Canberra, columns, { preparation: Preparation.Summable, hasBoxes: true });
}

export function brayCurtis(columns: number): Space {
  return createSpace(Term.BrayCurtis, columns, { preparation: Preparation.Summable, norm: 1 });
}

/** By Pinsker's inequality the divergence is at least |a − b|₁² / 8. */
export function jensenShannon(columns: number): Space {
  return createSpace(Term.JensenShannon, columns, {
    ending: Ending.Root,
    preparation: Preparation.Shares,
    hasBoxes: true,
    norm: 1,
    normFactor: Math.sqrt(8),
    fault: () =>
      "is negative somewhere or all zeros, but Jensen–Shannon compares shares of a total. Drop it, or use another metric.",
  });
}

export function sharedEuclidean(columns: number): Space {
  return createSpace(Term.SharedSquares, columns, {
    ending: Ending.Root,
    preparation: Preparation.Gaps,
    hasBoxes: true,
  });
}

export function gower(
  columns: number,
  ranges: ArrayLike<number>,
  categorical: ArrayLike<number> = [],
  weights?: ArrayLike<number>,
): Space {
  const { data } = createMatrix(2, columns);
  if (weights === undefined) data.fill(1, 0, columns);
  else data.set(perColumn(weights, columns, "weights"));
  data.set(perColumn(ranges, columns, "ranges"), columns);
  for (const column of Array.from(categorical)) {
    if (!Number.isInteger(column) || column < 0 || column >= columns) {
      throw new NearkinError(
        "BAD_OPTION",
        `categorical lists ${column}, which is no column. Give column numbers from 0 to ${columns - 1}.`,
      );
    }
    data[columns + column] = 0;
  }
  const scales = data.slice(0, columns).map((weight, column) => weight / (data[columns + column] || 1));
  return createSpace(Term.Gower, columns, { preparation: Preparation.Gaps, weights: data, scales, hasBoxes: true });
}
