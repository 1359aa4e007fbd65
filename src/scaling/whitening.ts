/**
 * All whitenings are rotations of one another. We find one from the correlation matrix, where units do not matter, and
 * turn it into the one asked for. So the result is white to rounding even when columns differ vastly in size.
 */
import { createMatrix, type Float64Matrix, type Matrix, rowOf, takeRows } from "../core/matrix.js";
import { project } from "../engine/products.js";
import { dot, mapEntries, tabulate, transpose } from "./algebra.js";
import { singularVectors } from "./eigen.js";
import { momentsForSpectrum, type Spectrum, spectrumOfCovariance, spectrumOfRows } from "./spectrum.js";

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

/** A whitening of standardised columns. Each matrix has one row for each score. */
interface Scores {
  /** How a score is made from the columns. */
  weights: Float64Matrix;
  /** Its correlation with each column. */
  loadings: Float64Matrix;
  /** Where it goes in the output. */
  axes: Float64Matrix;
}

/** Euclidean distance after `project(rows, forward)` is the Mahalanobis distance, under the pseudo-inverse. */
export function whitening(covariance: Matrix): Whitening {
  const spectrum = spectrumOfCovariance(covariance);
  return inUnits(scoresFor(spectrum, isSingular(spectrum) ? "pca" : "pca-cor"), spectrum);
}

export function fitWhitening(
  matrix: Matrix,
  method: WhiteningMethod,
  moments = momentsForSpectrum(matrix),
): FittedWhitening {
  const spectrum = spectrumOfRows(matrix, moments);
  const scores = scoresFor(spectrum, method);
  const layout = transpose(scores.axes);
  if (layout.columns < layout.rows) return { center: moments.means, ...inUnits(scores, spectrum), layout };
  return { center: moments.means, ...inUnits(rotate(scores, layout), spectrum) };
}

function scoresFor(spectrum: Spectrum, method: WhiteningMethod): Scores {
  const { values, vectors } = spectrum;
  if (values.length === 0) {
    const zeros = createMatrix(1, vectors.columns);
    return { weights: zeros, loadings: zeros, axes: zeros };
  }
  const scores = {
    weights: mapEntries(vectors, (entry, k) => entry / Math.sqrt(values[k])),
    loadings: mapEntries(vectors, (entry, k) => entry * Math.sqrt(values[k])),
    axes: vectors,
  };
  switch (method) {
    case "zca-cor":
      return scores;
    case "pca-cor":
      return asComponents(scores);
    case "zca":
      return alongCovariance(scores, spectrum);
    case "pca":
      return asComponents(alongCovariance(scores, spectrum));
    case "cholesky":
      return triangular(scores, spectrum);
  }
}

/** Turns the scores to the eigenvectors of the covariance: the singular vectors of the loadings in the data's units. */
function alongCovariance(scores: Scores, spectrum: Spectrum): Scores {
  const { deviations } = spectrum;
  // Largest column first, which keeps the decomposition accurate for the small ones.
  const order = [...deviations.keys()].sort((a, b) => deviations[b] - deviations[a]);
  const place = new Int32Array(order.length);
  for (const [i, column] of order.entries()) place[column] = i;
  // The pseudo-inverse projects rows at right angles, in the data's units, onto the directions that vary. That would
  // let a huge column's rounding into a tiny one, so there no column counts as less than a millionth of the largest.
  const least = isSingular(spectrum) ? 1e-6 : 1e-150;
  const sizes = deviations.map((deviation) => Math.max(least, deviation / deviations[order[0]]));
  const sized = mapEntries(scores.loadings, (loading, _, j) => loading * sizes[j]);
  const { left, values, right } = singularVectors(takeRows(transpose(sized), order));
  const axes = transpose(takeRows(transpose(left), place));
  const turned = { ...rotate(scores, right), axes };
  if (!isSingular(spectrum)) return turned;
  return { ...turned, weights: mapEntries(axes, (entry, k, j) => (entry * sizes[j]) / values[k]) };
}

/** Score k goes to column k, signed as in scikit-learn: its axis's largest entry is positive. */
function asComponents({ weights, loadings, axes }: Scores): Scores {
  const signs = Array.from({ length: axes.rows }, (_, k) =>
    Math.sign(
      rowOf(axes, k).reduce((largest, entry) => (Math.abs(entry) > Math.abs(largest) + 1e-12 ? entry : largest)),
    ),
  );
  return {
    weights: mapEntries(weights, (weight, k) => weight * signs[k]),
    loadings: mapEntries(loadings, (loading, k) => loading * signs[k]),
    axes: tabulate(axes.rows, axes.columns, (k, j) => Number(k === j)),
  };
}

/** Each column's score is what the later columns do not explain of it. A column that they explain wholly has none. */
function triangular(scores: Scores, { values }: Spectrum): Scores {
  const byColumn = transpose(scores.loadings);
  // While a direction is missing, some column has more than this left, so all of them are found.
  const least = Math.sqrt(values[values.length - 1] / byColumn.rows) / 2;
  const found: number[] = [];
  for (let column = byColumn.rows - 1; column >= 0 && found.length < values.length; column--) {
    const rest = rowOf(byColumn, column);
    // Gram–Schmidt, twice over, since once leaves rounding along the earlier directions.
    for (const earlier of [...found, ...found]) {
      const direction = rowOf(byColumn, earlier);
      const shared = dot(rest, direction);
      for (let k = 0; k < rest.length; k++) rest[k] -= shared * direction[k];
    }
    const length = Math.sqrt(dot(rest, rest));
    if (length < least) continue;
    for (let k = 0; k < rest.length; k++) rest[k] /= length;
    found.push(column);
  }
  const axes = tabulate(found.length, byColumn.rows, (k, j) => Number(found[k] === j));
  return { ...rotate(scores, takeRows(byColumn, found)), axes };
}

function rotate({ weights, loadings }: Scores, rotation: Matrix): Omit<Scores, "axes"> {
  return { weights: project(rotation, transpose(weights)), loadings: project(rotation, transpose(loadings)) };
}

function inUnits({ weights, loadings }: Omit<Scores, "axes">, { deviations }: Spectrum): Whitening {
  return {
    forward: mapEntries(weights, (weight, _, j) => deviations[j] && weight / deviations[j]),
    backward: mapEntries(transpose(loadings), (loading, j) => loading * deviations[j]),
  };
}

/** Constant columns do not count: they are simply left out. */
function isSingular({ values, deviations }: Spectrum): boolean {
  return values.length < deviations.filter((deviation) => deviation > 0).length;
}
