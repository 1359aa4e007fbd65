/**
 * All whitenings are rotations of one another. We find one from the correlation matrix, where units do not matter, and
 * turn it into the one asked for. So the result is white to rounding even when columns differ vastly in size.
 */
import { NearkinError } from "../core/errors.js";
import { createMatrix, type Float64Matrix, type Matrix, rowOf, takeCells } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { reciprocals, rescaled, transpose, unitRows } from "./algebra.js";
import { singularVectors } from "./eigen.js";
import { principalScores, rotate, type Scores, triangularScores } from "./scores.js";
import { momentsForSpectrum, type Spread, spreadOfCovariance, spreadOfRows } from "./spectrum.js";

export const WHITENING_METHODS = ["zca", "pca", "cholesky", "zca-cor", "pca-cor"] as const;
export type WhiteningMethod = (typeof WHITENING_METHODS)[number];

/** Rank 0 is held as one direction of zeros. */
export interface Whitening {
  /** rank × columns: from centred rows to uncorrelated scores of variance 1. */
  forward: Float64Matrix;
  /** columns × rank: back again. */
  backward: Float64Matrix;
}

export interface FittedWhitening extends Whitening {
  center: Float64Array;
  /** columns × rank, orthonormal: lays the scores out over the columns. At full rank, `forward` includes it. */
  layout?: Float64Matrix;
}

/** Euclidean distance after `project(rows, forward)` is the Mahalanobis distance, under the pseudo-inverse. */
export function whitening(covariance: Matrix): Whitening {
  const spread = spreadOfCovariance(covariance);
  return inUnits(scoresFor(spread), spread);
}

/** With no method it is whichever is quickest to find, for Mahalanobis distances, and has no layout. */
export function fitWhitening(
  matrix: Matrix,
  method?: WhiteningMethod,
  moments = momentsForSpectrum(matrix),
): FittedWhitening {
  const spread = spreadOfRows(matrix, moments);
  const scores = scoresFor(spread, method);
  const layout = method && transpose(scores.axes);
  const center = moments.means;
  if (!layout || layout.columns < layout.rows) return { center, ...inUnits(scores, spread), layout };
  return { center, ...inUnits(rotate(scores, layout, scores.axes), spread) };
}

function scoresFor(spread: Spread, method?: WhiteningMethod): Scores {
  const { deviations } = spread;
  const columns = sequence(deviations.length);
  // Largest column first, which keeps a turn to the covariance's axes accurate for the small ones.
  const order = method === "cholesky" ? columns.reverse() : columns.sort((a, b) => deviations[b] - deviations[a]);
  let scores = method?.endsWith("-cor") ? principalScores(spread) : triangularScores(spread, order);
  if (scores.axes.rows === 0) {
    const zeros = createMatrix(1, deviations.length);
    return { weights: zeros, loadings: zeros, axes: zeros };
  }
  // Constant columns do not count: they are simply left out.
  const isSingular = scores.axes.rows < deviations.filter(Boolean).length;
  if (method ? method === "zca" || method === "pca" : isSingular) {
    scores = alongCovariance(scores, deviations, order, isSingular);
  }
  return method?.startsWith("pca") ? asComponents(scores) : scores;
}

/** Turns the scores to the eigenvectors of the covariance: the singular vectors of the loadings in the data's units. */
function alongCovariance(scores: Scores, deviations: Float64Array, order: Int32Array, isSingular: boolean): Scores {
  const place = new Int32Array(order.length);
  for (const [i, column] of order.entries()) place[column] = i;
  // The pseudo-inverse projects rows at right angles, in the data's units, onto the directions that vary. That would
  // let a huge column's rounding into a tiny one, so there no column counts as less than a millionth of the largest.
  const least = isSingular ? 1e-6 : 1e-150;
  const sizes = deviations.map((deviation) => Math.max(least, deviation / deviations[order[0]]));
  const all = sequence(scores.loadings.rows);
  const { left, values, right } = singularVectors(takeCells(rescaled(scores.loadings, undefined, sizes), all, order));
  const turned = rotate(scores, left, takeCells(right, all, place));
  return isSingular ? { ...turned, weights: rescaled(turned.axes, reciprocals(values), sizes) } : turned;
}

/** Score k goes to column k, signed as in scikit-learn: its axis's largest entry is positive. */
function asComponents({ weights, loadings, axes }: Scores): Scores {
  const signs = Array.from({ length: axes.rows }, (_, k) =>
    Math.sign(
      rowOf(axes, k).reduce((largest, entry) => (Math.abs(entry) > Math.abs(largest) + 1e-12 ? entry : largest)),
    ),
  );
  return {
    weights: rescaled(weights, signs),
    loadings: rescaled(loadings, signs),
    axes: unitRows(sequence(axes.rows), axes.columns),
  };
}

function inUnits({ weights, loadings }: Scores, { deviations }: Spread): Whitening {
  const forward = rescaled(weights, undefined, reciprocals(deviations));
  const at = forward.data.findIndex((weight) => !Number.isFinite(weight));
  if (at >= 0) {
    throw new NearkinError(
      "BAD_VALUE",
      `Column ${at % forward.columns} varies too little to be whitened. Give it in a smaller unit.`,
    );
  }
  return { forward, backward: rescaled(transpose(loadings), deviations) };
}
