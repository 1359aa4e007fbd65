// Whitenings of standardised columns, from which whitening.ts makes the one asked for.
import { type Float64Matrix, type Matrix, rowOf, takeCells, takeRows } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { project } from "../engine/products.js";
import { dot, reciprocals, rescaled, tabulate, transpose, unitRows } from "./algebra.js";
import { choleskyFactor } from "./eigen.js";
import { isClearOfRounding, type Spread, spectrumOf } from "./spectrum.js";

/** Uncorrelated scores of variance 1. Each matrix has one row for each score. */
export interface Scores {
  /** How a score is made from the columns. */
  weights: Float64Matrix;
  /** Its correlation with each column. */
  loadings: Float64Matrix;
  /** Where it goes in the output. */
  axes: Float64Matrix;
}

/** Along the eigenvectors of the correlations. */
export function principalScores(spread: Spread): Scores {
  const { values, vectors } = spectrumOf(spread);
  const roots = values.map(Math.sqrt);
  return { weights: rescaled(vectors, reciprocals(roots)), loadings: rescaled(vectors, roots), axes: vectors };
}

/** Each column's score is what those before it in `order` do not explain of it. A column that they explain wholly has none. */
export function triangularScores(spread: Spread, order: Int32Array): Scores {
  return byCholesky(spread, order) ?? byTurning(principalScores(spread), order);
}

export function rotate({ weights, loadings }: Scores, rotation: Matrix, axes: Float64Matrix): Scores {
  return { weights: project(rotation, transpose(weights)), loadings: project(rotation, transpose(loadings)), axes };
}

/** Many times faster than finding eigenvectors. Undefined unless the columns that vary are plainly independent. */
function byCholesky(spread: Spread, order: Int32Array): Scores | undefined {
  const { deviations, correlations } = spread;
  const varying = order.filter((column) => deviations[column] !== 0);
  const rank = varying.length;
  const lower = correlations && rank > 0 && choleskyFactor(takeCells(correlations, varying, varying));
  if (!lower) return undefined;
  // The factor's inverse. ml-matrix's `solve` sees no triangle in the identity, and would take over ten times as long.
  const weights = unitRows(sequence(rank), rank);
  for (let k = 0; k < rank; k++) {
    const [weight, shares] = [rowOf(weights, k), rowOf(lower, k)];
    for (let earlier = 0; earlier < k; earlier++)
      subtract(weight, shares[earlier], rowOf(weights, earlier), earlier + 1);
    divide(weight, shares[k]);
  }
  const loadings = transpose(lower);
  const place = new Int32Array(deviations.length).fill(-1);
  for (const [k, column] of varying.entries()) place[column] = k;
  const inPlace = ({ data }: Matrix): Float64Matrix =>
    tabulate(rank, place.length, (k, j) => (place[j] < 0 ? 0 : data[k * rank + place[j]]));
  const scores = { weights: inPlace(weights), loadings: inPlace(loadings), axes: unitRows(varying, place.length) };
  return isClearOfRounding(scores.weights, spread) ? scores : undefined;
}

function byTurning(principal: Scores, order: Int32Array): Scores {
  const { loadings } = principal;
  const byColumn = transpose(loadings);
  const weakest = rowOf(loadings, loadings.rows - 1);
  // While a direction is missing, some column has more than this left, so all of them are found.
  const least = Math.sqrt(dot(weakest, weakest) / byColumn.rows) / 2;
  const found: number[] = [];
  for (let i = 0; i < order.length && found.length < loadings.rows; i++) {
    const rest = rowOf(byColumn, order[i]);
    // Gram–Schmidt, twice over, since once leaves rounding along the earlier directions.
    for (const earlier of [...found, ...found]) {
      const direction = rowOf(byColumn, earlier);
      subtract(rest, dot(rest, direction), direction);
    }
    const length = Math.sqrt(dot(rest, rest));
    if (length < least) continue;
    divide(rest, length);
    found.push(order[i]);
  }
  return rotate(principal, takeRows(byColumn, found), unitRows(found, byColumn.rows));
}

function subtract(row: Float64Array, times: number, other: Float64Array, end = row.length): void {
  for (let j = 0; j < end; j++) row[j] -= times * other[j];
}

function divide(row: Float64Array, divisor: number): void {
  for (let j = 0; j < row.length; j++) row[j] /= divisor;
}
