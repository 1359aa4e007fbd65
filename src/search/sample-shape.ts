// Where a sample of rows lies and how it spreads, which sets the sketches' origin, resolution and axes.
// Nothing here affects an answer: a poor estimate only makes the filter discard less.
import { createMatrix, type Float64Matrix, sliceRows } from "../core/matrix.js";
import { seededRandom } from "../core/random.js";
import { orthonormalised, project } from "../engine/products.js";
import { threadsFor } from "../engine/threads.js";

/** Rows that set a first, robust centre. */
const MEDIAN_ROWS = 9;
/** Rows further out than this many median lengths are left to be clamped, so that the bulk keeps its resolution. */
const MOST_MEDIANS = 24;
/** Reaching further than this would leave the rows too few steps, and such queries are scanned. */
const MOST_REACH = 64;

export interface Shape {
  scales: Float64Array;
  center: Float64Array;
  /** A length, in the sketch's norm, that nearly all centred rows are within. NaN, 0 or infinite if there is none. */
  spread: number;
  /** The same for their largest single value. */
  peak: number;
}

function sizes(
  sample: Float64Matrix,
  center: Float64Array,
  scales: Float64Array,
  norm: number,
): Record<"lengths" | "peaks", Float64Array> {
  const { data, rows, columns } = sample;
  const lengths = new Float64Array(rows);
  const peaks = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let sum = 0;
    let peak = 0;
    for (let column = 0; column < columns; column++) {
      const size = Math.abs(data[row * columns + column] - center[column]) * scales[column];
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
  const most = MOST_MEDIANS * sorted[sorted.length >> 1];
  const usual = sorted.filter((value) => value <= most);
  return 1.15 * usual[Math.floor(0.995 * usual.length)];
}

export function shapeOf(sample: Float64Matrix, scales: Float64Array, norm: number): Shape {
  const { data, rows, columns } = sample;
  const few = new Float64Array(MEDIAN_ROWS);
  const median = scales.map((_, column) => {
    for (let i = 0; i < MEDIAN_ROWS; i++) few[i] = data[Math.floor((i * rows) / MEDIAN_ROWS) * columns + column];
    return few.sort()[MEDIAN_ROWS >> 1];
  });
  const aboutMedian = sizes(sample, median, scales, norm).lengths;
  const limit = usualLimit(aboutMedian);
  const center = median.slice();
  for (let row = 0; row < rows; row++) {
    if (!(aboutMedian[row] <= limit)) continue;
    for (let column = 0; column < columns; column++)
      center[column] += (data[row * columns + column] - median[column]) / rows;
  }
  const { lengths, peaks } = sizes(sample, center, scales, norm);
  return { scales, center, spread: usualLimit(lengths), peak: usualLimit(peaks) };
}

/** How many times further out than the rows the sketches must reach, to hold most queries like these. */
export function reachFor({ center, scales, spread }: Shape, queries: Float64Matrix, norm: number): number {
  const middle = sizes(queries, center, scales, norm).lengths.sort()[queries.rows >> 1];
  const reach = (1.25 * middle) / spread;
  return reach > 1 && reach < MOST_REACH ? reach : 1;
}

/** The rows centred, in units of the spread and less their outlying values, and the same turned on its side. */
function standardised(
  { data, rows, columns }: Float64Matrix,
  { scales, center, spread }: Shape,
): [Float64Matrix, Float64Matrix] {
  const upright = createMatrix(rows, columns);
  const turned = createMatrix(columns, rows);
  const factors = scales.map((scale) => scale / spread);
  // Eight rows at a time fill a cache line of the turned matrix.
  for (let first = 0; first < rows; first += 8) {
    for (let column = 0; column < columns; column++) {
      for (let row = first; row < Math.min(first + 8, rows); row++) {
        const value = (data[row * columns + column] - center[column]) * factors[column];
        upright.data[row * columns + column] = turned.data[column * rows + row] = Math.abs(value) <= 1 ? value : 0;
      }
    }
  }
  return [upright, turned];
}

/** Roughly the leading principal axes, by subspace iteration. Any beyond the number of columns are zero. */
export function principalAxes(
  sample: Float64Matrix,
  shape: Shape,
  count: number,
  threads: number | undefined,
): Float64Matrix {
  const { columns } = sample;
  const [upright, turned] = standardised(sample, shape);
  const random = seededRandom(1);
  const options = { threads: threadsFor(0.4 * sample.data.length * count, threads) };
  let axes = createMatrix(Math.min(count, columns), columns);
  // Starting from rows is half a round for free. The noise keeps them independent.
  axes.data.set(sliceRows(upright, 0, axes.rows).data);
  for (let at = 0; at < axes.data.length; at++) axes.data[at] += 1e-4 * (random() - 0.5);
  for (let round = 0; round < (columns > 64 ? 2 : 4); round++) {
    axes = project(project(orthonormalised(axes), upright, options), turned, options);
  }
  const padded = createMatrix(count, columns);
  padded.data.set(orthonormalised(axes).data);
  return padded;
}
