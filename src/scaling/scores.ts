// Whitenings of standardised columns, from which whitening.ts makes the one asked for.
import { type Float64Matrix, type Matrix, rowOf, takeRows } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { project } from "../engine/products.js";
import { dot, reciprocals, rescaled, tabulate, takeColumns, transpose, unitRows } from "./algebra.js";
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
  return byElimination(spread, order) ?? byTurning(principalScores(spread), order);
}

export function rotate({ weights, loadings }: Scores, rotation: Matrix, axes: Float64Matrix): Scores {
  return { weights: project(rotation, transpose(weights)), loadings: project(rotation, transpose(loadings)), axes };
}

/** Many times faster than finding eigenvectors. Undefined unless the columns that vary are plainly independent. */
function byElimination(spread: Spread, order: Int32Array): Scores | undefined {
  const { deviations, correlations } = spread;
  if (!correlations) return undefined;
  const varying = order.filter((column) => deviations[column] !== 0);
  const rank = varying.length;
  const weights = unitRows(sequence(rank), rank);
  const loadings = takeColumns(takeRows(correlations, varying), varying);
  for (let k = 0; k < rank; k++) {
    const [weight, loading] = [rowOf(weights, k), rowOf(loadings, k).fill(0, 0, k)];
    for (let earlier = 0; earlier < k; earlier++) {
      const shared = loadings.data[earlier * rank + k];
      subtract(weight, shared, rowOf(weights, earlier), 0, earlier + 1);
      subtract(loading, shared, rowOf(loadings, earlier), k);
    }
    if (!(loading[k] > 0)) return undefined;
    const length = Math.sqrt(loading[k]);
    divide(weight, length);
    divide(loading, length);
  }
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

function subtract(row: Float64Array, times: number, other: Float64Array, start = 0, end = row.length): void {
  for (let j = start; j < end; j++) row[j] -= times * other[j];
}

function divide(row: Float64Array, divisor: number): void {
  for (let j = 0; j < row.length; j++) row[j] /= divisor;
}
