import { NearkinError } from "../core/errors.js";
import { type Float64Matrix, type Matrix, rowOf, takeRows } from "../core/matrix.js";
import { counted } from "../core/words.js";
import { project } from "../engine/products.js";
import { dot, mapEntries, transpose } from "./algebra.js";
import { checkRanges, scaleColumns } from "./columnwise.js";
import { type Eigen, symmetricEigen } from "./eigen.js";
import { columnMoments, type JointMoments, jointMoments, type Moments } from "./moments.js";

/**
 * The directions in which the data really varies: the eigenvectors of its correlation matrix, less those that hold
 * only rounding. The covariance's own would not do, since a column in small units looks like rounding there.
 */
export interface Spectrum extends Eigen {
  /** Each column's standard deviation. */
  deviations: Float64Array;
}

/** An eigenvalue below this share of the largest cannot be told from the rounding of the sums behind it. */
const NEGLIGIBLE = 1e-13;
/** The time grows with the cube of this. */
const MOST_DIRECTIONS = 4000;

export function spectrumOfCovariance(covariance: Matrix): Spectrum {
  const { data, columns } = covariance;
  checkSize(columns);
  const deviations = Float64Array.from({ length: columns }, (_, j) => Math.sqrt(data[j * columns + j]));
  const eigen = symmetricEigen(
    mapEntries(covariance, (value, i, j) =>
      deviations[i] > 0 && deviations[j] > 0 ? value / deviations[i] / deviations[j] : 0,
    ),
  );
  // A typed matrix may be a few digits off, but one that is plainly not a covariance gives no distance.
  if (deviations.some(Number.isNaN) || eigen.values[columns - 1] < -1e-3) {
    throw new NearkinError(
      "BAD_VALUE",
      "The covariance has a direction of negative variance, which no data can have. Check its entries, or leave it out to have it estimated.",
    );
  }
  return withoutRounding(eigen, deviations, new Float64Array(columns));
}

/** What `spectrumOfRows` needs. It never makes a columns × columns matrix for data with fewer rows than that. */
export function momentsForSpectrum(matrix: Matrix): Moments | JointMoments {
  checkSize(Math.min(matrix.rows, matrix.columns));
  return matrix.columns > matrix.rows ? columnMoments(matrix) : jointMoments(matrix);
}

export function spectrumOfRows(matrix: Matrix, moments: Moments | JointMoments): Spectrum {
  checkRanges(moments);
  const { means, deviations } = moments;
  if ("correlations" in moments) return withoutRounding(symmetricEigen(moments.correlations), deviations, means);
  const scale = deviations.map((deviation) => deviation || Number.POSITIVE_INFINITY);
  return withoutRounding(eigenOfWide(scaleColumns(matrix, { center: means, scale })), deviations, means);
}

/** ZᵀZ has the non-zero eigenvalues of the smaller ZZᵀ, and Zᵀ carries that one's eigenvectors over. */
function eigenOfWide(standardized: Float64Matrix): Eigen {
  const { values, vectors } = symmetricEigen(project(standardized, standardized));
  const carried = project(vectors, transpose(standardized));
  return {
    values: values.map((value) => value / Math.max(1, standardized.rows - 1)),
    vectors: mapEntries(carried, (entry, k) => (values[k] > 0 ? entry / Math.sqrt(values[k]) : 0)),
  };
}

function withoutRounding({ values, vectors }: Eigen, deviations: Float64Array, means: Float64Array): Spectrum {
  // Far from zero the values are coarse: this is the most that rounding one and its mean moves it, in deviations.
  const coarseness = deviations.map((deviation, j) => deviation && (Number.EPSILON * means[j]) / deviation);
  const kept = [...values.keys()].filter((k) => {
    const noise = rowOf(vectors, k).map((entry, j) => entry * coarseness[j]);
    return values[k] > NEGLIGIBLE * values[0] + dot(noise, noise);
  });
  return {
    values: Float64Array.from(kept, (k) => values[k]),
    vectors: mapEntries(takeRows(vectors, kept), (entry, _, j) => (deviations[j] > 0 ? entry : 0)),
    deviations,
  };
}

function checkSize(directions: number): void {
  if (directions > MOST_DIRECTIONS) {
    throw new NearkinError(
      "TOO_LARGE",
      `Whitening takes up to ${counted(MOST_DIRECTIONS, "direction")}, but this data can vary in ${counted(directions, "direction")}. Use fewer columns, or scale each on its own with "standard".`,
    );
  }
}
