import { type Float64Matrix, type Matrix, takeRows } from "../core/matrix.js";
import { sampleRows, seededRandom } from "../core/random.js";
import { type ColumnSums, ONE_THREAD, sumColumnPairs, sumColumns, type Threads } from "../engine/columns.js";
import { mapEntries } from "./algebra.js";

/** NaN is skipped. A column with no value has 0 throughout. */
export interface Ranges {
  minima: Float64Array;
  maxima: Float64Array;
}

export interface Moments extends Ranges {
  /** How many values are not NaN. */
  counts: Float64Array;
  means: Float64Array;
  /** Divided by n − 1, and exactly 0 for a constant column. */
  variances: Float64Array;
  /** The variances' square roots. They stay in range where a variance overflows or underflows. */
  deviations: Float64Array;
  /** The same, but divided by n. */
  populationDeviations: Float64Array;
}

export interface JointMoments extends Moments {
  /** 0 throughout a constant column's row and column. It means nothing if the matrix holds NaN. */
  correlations: Float64Matrix;
}

type Shift = Record<"factors" | "centers", Float64Array>;

const SAMPLE_ROWS = 256;
/** One pass may only find the right factors, and the next the right centres. */
const MOST_PASSES = 3;

export function columnRanges(matrix: Matrix): Ranges {
  return rangesOf(sumColumns(matrix, {}));
}

export function columnMoments(matrix: Matrix, work = ONE_THREAD): Moments {
  return momentsOf(...centeredSums(matrix, sumColumns, work));
}

export function jointMoments(matrix: Matrix, work = ONE_THREAD): JointMoments {
  const [found, shift] = centeredSums(matrix, sumColumnPairs, work);
  const moments = momentsOf(found, shift);
  const { sums, products } = found;
  const centered = (i: number, j: number): number =>
    products.data[i * matrix.columns + j] - (sums[i] * sums[j]) / matrix.rows;
  const sizes = moments.deviations.map((deviation, j) => deviation && Math.sqrt(centered(j, j)));
  return {
    ...moments,
    correlations: mapEntries(products, (_, i, j) => sizes[i] && sizes[j] && centered(i, j) / (sizes[i] * sizes[j])),
  };
}

/** 0.3 beside 0.1 + 0.2 counts as constant: scaling that up would turn rounding into a feature. */
export function isConstant(minimum: number, maximum: number): boolean {
  return maximum - minimum <= Math.min(0.5, 2 * Number.EPSILON * Math.abs(maximum));
}

/**
 * Sums of squares are accurate when taken about a point within a deviation of the mean, and at a size that neither
 * overflows nor underflows. A sample nearly always tells both, so that one pass over the rows is enough.
 */
function centeredSums<Sums extends ColumnSums>(
  matrix: Matrix,
  sum: (matrix: Matrix, shift: Shift, work: Threads) => Sums,
  work: Threads,
): [Sums, Shift] {
  const sample =
    matrix.rows > SAMPLE_ROWS ? takeRows(matrix, sampleRows(matrix.rows, SAMPLE_ROWS, seededRandom(1))) : matrix;
  let shift = betterShift(sumColumns(sample, {}), noShift(matrix));
  for (let pass = 1; ; pass++) {
    const found = sum(matrix, shift, work);
    const { minima, maxima, counts, sums, squares } = found;
    const better = betterShift(found, shift);
    const isAccurate = (factor: number, j: number): boolean =>
      isConstant(minima[j], maxima[j]) ||
      (factor === better.factors[j] && sums[j] ** 2 <= (counts[j] * squares[j]) / 2);
    if (pass === MOST_PASSES || shift.factors.every(isAccurate)) return [found, shift];
    shift = better;
  }
}

function noShift({ columns }: Matrix): Shift {
  return { factors: new Float64Array(columns).fill(1), centers: new Float64Array(columns) };
}

/** The factors are powers of two, which round nothing. They are 1 for sizes from 1e-60 to 1e60. */
function betterShift(found: ColumnSums, shift: Shift): Shift {
  const { minima, maxima, means } = momentsOf(found, shift);
  const factors = maxima.map((maximum, j) => {
    const steps = Math.round(Math.log2(Math.max(maximum, -minima[j]) || 1) / 400);
    return 2 ** (-400 * Math.max(-2, Math.min(2, steps)));
  });
  return { factors, centers: means.map((mean, j) => mean * factors[j]) };
}

function momentsOf(found: ColumnSums, { factors, centers }: Shift): Moments {
  const { counts, sums, squares } = found;
  const { minima, maxima } = rangesOf(found);
  // Held within the range, a constant column's mean is that constant exactly.
  const means = sums.map((sum, j) =>
    Math.max(minima[j], Math.min(maxima[j], (centers[j] + sum / counts[j]) / factors[j] || 0)),
  );
  const scatters = squares.map((square, j) =>
    isConstant(minima[j], maxima[j]) ? 0 : Math.max(0, square - sums[j] ** 2 / counts[j]),
  );
  const variances = scatters.map((scatter, j) => scatter && scatter / (counts[j] - 1) / factors[j] / factors[j]);
  const [populationDeviations, deviations] = [0, 1].map((lost) =>
    scatters.map((scatter, j) => scatter && Math.sqrt(scatter / (counts[j] - lost)) / factors[j]),
  );
  return { minima, maxima, counts, means, variances, deviations, populationDeviations };
}

function rangesOf({ minima, maxima, counts }: ColumnSums): Ranges {
  return {
    minima: minima.map((minimum, j) => counts[j] && minimum),
    maxima: maxima.map((maximum, j) => counts[j] && maximum),
  };
}
