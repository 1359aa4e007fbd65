import type { Matrix } from "../core/matrix.js";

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
}

/** Columns are walked a block at a time, which keeps the rows in cache, the sums in registers and rounding small. */
const BLOCK_ROWS = 128;

export function columnRanges(matrix: Matrix): Ranges {
  return survey(matrix);
}

export function columnMoments(matrix: Matrix): Moments {
  const { data, rows, columns } = matrix;
  const { minima, maxima, counts, means } = survey(matrix);
  // Exact powers of two that bring each column near 1, so that no square overflows or underflows.
  const factors = maxima.map((maximum, column) => {
    const exponent = Math.round(Math.log2(Math.max(maximum, -minima[column])));
    return 2 ** -Math.max(-1000, Math.min(1000, exponent));
  });
  const sums = new Float64Array(columns);
  const squares = new Float64Array(columns);
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const end = Math.min(start + BLOCK_ROWS, rows) * columns;
    for (let column = 0; column < columns; column++) {
      const factor = factors[column];
      const mean = means[column] * factor;
      let sum = 0;
      let square = 0;
      for (let at = start * columns + column; at < end; at += columns) {
        const difference = data[at] * factor - mean;
        if (Number.isNaN(difference)) continue;
        sum += difference;
        square += difference * difference;
      }
      sums[column] += sum;
      squares[column] += square;
    }
  }

  const variances = new Float64Array(columns);
  const deviations = new Float64Array(columns);
  for (let column = 0; column < columns; column++) {
    if (isConstant(minima[column], maxima[column])) continue;
    // What the differences sum to is the first pass's rounding error, which corrects both moments.
    const error = sums[column] / counts[column];
    const variance = Math.max(0, squares[column] - error * sums[column]) / (counts[column] - 1);
    means[column] += error / factors[column];
    variances[column] = variance / factors[column] / factors[column];
    deviations[column] = Math.sqrt(variance) / factors[column];
  }
  return { minima, maxima, counts, means, variances, deviations };
}

/** 0.3 beside 0.1 + 0.2 counts as constant: scaling that up would turn rounding into a feature. */
export function isConstant(minimum: number, maximum: number): boolean {
  return maximum - minimum <= Math.min(0.5, 2 * Number.EPSILON * Math.abs(maximum));
}

function survey({ data, rows, columns }: Matrix): Ranges & Pick<Moments, "counts" | "means"> {
  const minima = new Float64Array(columns).fill(Number.POSITIVE_INFINITY);
  const maxima = new Float64Array(columns).fill(Number.NEGATIVE_INFINITY);
  const counts = new Float64Array(columns).fill(rows);
  const means = new Float64Array(columns);
  // Summing shares of the values, not the values, cannot overflow.
  const share = 1 / rows;
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const end = Math.min(start + BLOCK_ROWS, rows) * columns;
    for (let column = 0; column < columns; column++) {
      let minimum = minima[column];
      let maximum = maxima[column];
      let sum = 0;
      for (let at = start * columns + column; at < end; at += columns) {
        const value = data[at];
        if (value < minimum) minimum = value;
        if (value > maximum) maximum = value;
        if (Number.isNaN(value)) counts[column]--;
        else sum += value * share;
      }
      minima[column] = minimum;
      maxima[column] = maximum;
      means[column] += sum;
    }
  }
  for (let column = 0; column < columns; column++) {
    if (counts[column] === 0) minima[column] = maxima[column] = 0;
    // Held within the range, a constant column's mean is that constant exactly.
    else means[column] = Math.max(minima[column], Math.min(maxima[column], means[column] * (rows / counts[column])));
  }
  return { minima, maxima, counts, means };
}
