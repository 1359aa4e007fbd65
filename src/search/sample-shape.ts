// Where a sample of rows lies and how it spreads, which sets the sketches' origin, resolution and axes.
// Nothing here affects an answer: a poor estimate only makes the filter discard less.
import { createMatrix, type Float64Matrix, sliceRows, takeRows } from "../core/matrix.js";
import { seededRandom } from "../core/random.js";
import { orthonormalised, project } from "../engine/products.js";
import { transpose } from "../scaling/algebra.js";

/** Rows that set a first, robust centre. */
const MEDIAN_ROWS = 9;
/** Rows further out than this many median lengths are left to be clamped, so that the bulk keeps its resolution. */
const MOST_MEDIANS = 24;

export interface Shape {
  center: Float64Array;
  /** A length, in the sketch's norm, that nearly all centred rows are within. 0 or not finite if there is none. */
  spread: number;
  /** The same for their largest single value. */
  peak: number;
  /** The rows within the spread: centred, scaled, and in units of it. */
  bulk: Float64Matrix;
}

function centred(sample: Float64Matrix, center: Float64Array, scales: Float64Array): Float64Matrix {
  const { data, rows, columns } = sample;
  const result = createMatrix(rows, columns);
  for (let at = 0; at < data.length; ) {
    for (let column = 0; column < columns; column++, at++)
      result.data[at] = (data[at] - center[column]) * scales[column];
  }
  return result;
}

function sizes({ data, rows, columns }: Float64Matrix, norm: number): { lengths: Float64Array; peaks: Float64Array } {
  const lengths = new Float64Array(rows);
  const peaks = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let sum = 0;
    let peak = 0;
    for (let at = row * columns; at < (row + 1) * columns; at++) {
      const size = Math.abs(data[at]);
      sum += norm === 2 ? size * size : size;
      if (size > peak) peak = size;
    }
    lengths[row] = norm === 2 ? Math.sqrt(sum) : sum;
    peaks[row] = peak;
  }
  return { lengths, peaks };
}

function usualLimit(values: Float64Array): number {
  const sorted = values.filter((value) => value > 0).sort();
  return Math.min(1.1 * sorted[Math.floor(0.995 * sorted.length)], MOST_MEDIANS * sorted[sorted.length >> 1]);
}

export function shapeOf(sample: Float64Matrix, scales: Float64Array, norm: number): Shape {
  const { data, rows, columns } = sample;
  const few = new Float64Array(MEDIAN_ROWS);
  const median = scales.map((_, column) => {
    for (let i = 0; i < MEDIAN_ROWS; i++) few[i] = data[Math.floor((i * rows) / MEDIAN_ROWS) * columns + column];
    return few.sort()[MEDIAN_ROWS >> 1];
  });
  const { lengths } = sizes(centred(sample, median, scales), norm);
  const limit = usualLimit(lengths);
  const usual = takeRows(
    sample,
    [...lengths.keys()].filter((row) => lengths[row] <= limit),
  );
  const center = median.slice();
  for (let at = 0; at < usual.data.length; ) {
    for (let column = 0; column < columns; column++) center[column] += (usual.data[at++] - median[column]) / usual.rows;
  }
  const bulk = centred(usual, center, scales);
  const { lengths: aboutCenter, peaks } = sizes(bulk, norm);
  const spread = usualLimit(aboutCenter);
  for (let at = 0; at < bulk.data.length; at++) bulk.data[at] /= spread;
  return { center, spread, peak: usualLimit(peaks), bulk };
}

/** Roughly the leading principal axes, by subspace iteration. Any beyond the number of columns are zero. */
export function principalAxes(bulk: Float64Matrix, count: number): Float64Matrix {
  const { columns } = bulk;
  const random = seededRandom(1);
  let axes = createMatrix(Math.min(count, columns), columns);
  // Starting from rows is half a round for free. The noise keeps them independent.
  axes.data.set(sliceRows(bulk, 0, axes.rows).data);
  for (let at = 0; at < axes.data.length; at++) axes.data[at] += 1e-4 * (random() - 0.5);
  const turned = transpose(bulk);
  for (let round = 0; round < (columns > 64 ? 2 : 5); round++) {
    axes = project(project(orthonormalised(axes), bulk), turned);
  }
  const padded = createMatrix(count, columns);
  padded.data.set(orthonormalised(axes).data);
  return padded;
}
