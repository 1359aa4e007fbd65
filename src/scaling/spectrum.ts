import { NearkinError } from "../core/errors.js";
import { type Float64Matrix, type Matrix, rowOf, takeRows } from "../core/matrix.js";
import { counted } from "../core/words.js";
import type { Threads } from "../engine/columns.js";
import { dot, mapEntries, rescaled } from "./algebra.js";
import { checkRanges, scaleColumns } from "./columnwise.js";
import { type Eigen, singularBySquaring, symmetricEigen } from "./eigen.js";
import { columnMoments, type JointMoments, jointMoments, type Moments } from "./moments.js";

/** How the columns vary together. It holds correlations, since in a covariance a column in small units looks like rounding. */
export interface Spread {
  /** Each column's standard deviation. */
  deviations: Float64Array;
  /** Far from zero the values are coarse: this is the most that rounding one and its mean moves it, in deviations. */
  coarseness: Float64Array;
  /** Absent where there are more columns than rows. */
  correlations?: Matrix;
  /** Of the correlations. */
  eigen(): Eigen;
}

/** An eigenvalue below this share of the largest cannot be told from the rounding of the sums behind it. */
const NEGLIGIBLE = 1e-13;
/** The time grows with the cube of this. */
const MOST_DIRECTIONS = 4000;

export function spreadOfCovariance(covariance: Matrix): Spread {
  const { data, columns } = covariance;
  checkSize(columns);
  const deviations = Float64Array.from({ length: columns }, (_, j) => Math.sqrt(data[j * columns + j]));
  const correlations = mapEntries(covariance, (value, i, j) =>
    deviations[i] > 0 && deviations[j] > 0 ? value / deviations[i] / deviations[j] : 0,
  );
  const eigen = (): Eigen => {
    const found = symmetricEigen(correlations);
    // A typed matrix may be a few digits off, but one that is plainly not a covariance gives no distance.
    if (!deviations.some(Number.isNaN) && found.values[columns - 1] >= -1e-3) return found;
    throw new NearkinError(
      "BAD_VALUE",
      "The covariance has a direction of negative variance, which no data can have. Check its entries, or leave it out to have it estimated.",
    );
  };
  return { deviations, coarseness: new Float64Array(columns), correlations, eigen };
}

/** What `spreadOfRows` needs. It never makes a columns × columns matrix for data with fewer rows than that. */
export function momentsForSpectrum(matrix: Matrix, work?: Threads): Moments | JointMoments {
  checkSize(Math.min(matrix.rows, matrix.columns));
  return matrix.columns > matrix.rows ? columnMoments(matrix, work) : jointMoments(matrix, work);
}

export function spreadOfRows(matrix: Matrix, moments: Moments | JointMoments): Spread {
  checkRanges(moments);
  const { means, deviations, correlations } = moments as Moments & Partial<JointMoments>;
  const coarseness = deviations.map((deviation, j) => deviation && (Number.EPSILON * means[j]) / deviation);
  const eigen = (): Eigen => {
    if (correlations) return symmetricEigen(correlations);
    const scale = deviations.map((deviation) => deviation || Number.POSITIVE_INFINITY);
    const { values, right } = singularBySquaring(scaleColumns(matrix, { center: means, scale }));
    return { values: values.map((value) => value ** 2 / Math.max(1, matrix.rows - 1)), vectors: right };
  };
  return { deviations, coarseness, correlations, eigen };
}

/** The directions in which the data really varies: the correlations' eigenvectors, less those that hold only rounding. */
export function spectrumOf({ deviations, coarseness, eigen }: Spread): Eigen {
  const { values, vectors } = eigen();
  const kept = [...values.keys()].filter(
    (k) => values[k] > NEGLIGIBLE * values[0] + roundingAlong(rowOf(vectors, k), coarseness),
  );
  return {
    values: Float64Array.from(kept, (k) => values[k]),
    vectors: rescaled(takeRows(vectors, kept), undefined, deviations.map(Math.sign)),
  };
}

/**
 * Whether `spectrumOf` would surely keep every direction, told from any whitening of the standardised columns. The sum
 * below is the same for all of them, and no eigenvalue is above the number of columns.
 */
export function isClearOfRounding(weights: Float64Matrix, { coarseness }: Spread): boolean {
  let share = 0;
  for (let k = 0; k < weights.rows; k++) {
    const row = rowOf(weights, k);
    share += NEGLIGIBLE * weights.rows * dot(row, row) + roundingAlong(row, coarseness);
  }
  return share < 1;
}

/** The variance that the values' own rounding can give a weighted sum of the standardised columns. */
function roundingAlong(weights: Float64Array, coarseness: Float64Array): number {
  let sum = 0;
  for (let j = 0; j < weights.length; j++) sum += (weights[j] * coarseness[j]) ** 2;
  return sum;
}

function checkSize(directions: number): void {
  if (directions > MOST_DIRECTIONS) {
    throw new NearkinError(
      "TOO_LARGE",
      `Whitening takes up to ${counted(MOST_DIRECTIONS, "direction")}, but this data can vary in ${counted(directions, "direction")}. Use fewer columns, or scale each on its own with "standard".`,
    );
  }
}
