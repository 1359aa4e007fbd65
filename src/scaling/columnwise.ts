import quickselect from "quickselect";
import { NearkinError } from "../core/errors.js";
import { createMatrix, type Float64Matrix, type Matrix, type Rows, toMatrix } from "../core/matrix.js";
import { divideColumns, type Mapping, ONE_THREAD } from "../engine/columns.js";
import { isConstant, type Moments, type Ranges } from "./moments.js";

export const COLUMNWISE_METHODS = ["standard", "minmax", "robust"] as const;
export type ColumnwiseMethod = (typeof COLUMNWISE_METHODS)[number];

/** Each value becomes (value − center) / scale. A column with no spread has a scale of 1. */
export interface ColumnScaling {
  center: Float64Array;
  scale: Float64Array;
}

/** NaN is skipped. */
export function fitColumns(matrix: Matrix, method: ColumnwiseMethod, moments: Moments): ColumnScaling {
  if (method === "standard") return standardScaling(moments);
  return method === "minmax" ? rangeScaling(moments) : quartileScaling(matrix);
}

function standardScaling(moments: Moments): ColumnScaling {
  checkRanges(moments);
  return { center: moments.means, scale: moments.populationDeviations.map((deviation) => deviation || 1) };
}

function rangeScaling(ranges: Ranges): ColumnScaling {
  checkRanges(ranges);
  const { minima, maxima } = ranges;
  return {
    center: minima,
    scale: minima.map((minimum, j) => (isConstant(minimum, maxima[j]) ? 1 : maxima[j] - minimum)),
  };
}

function quartileScaling({ data, rows, columns }: Matrix): ColumnScaling {
  const [lower, center, upper] = [0, 1, 2].map(() => new Float64Array(columns));
  const buffer = new Float64Array(rows);
  for (let column = 0; column < columns; column++) {
    let count = 0;
    for (let at = column; at < data.length; at += columns) if (!Number.isNaN(data[at])) buffer[count++] = data[at];
    if (count === 0) continue;
    const middle = count >> 1;
    center[column] = quantile(buffer, count, 0.5, 0, count - 1);
    // That has put each half on its own side.
    lower[column] = quantile(buffer, count, 0.25, 0, middle);
    upper[column] = quantile(buffer, count, 0.75, count - 1 - middle, count - 1);
  }
  return { center, scale: rangeScaling({ minima: lower, maxima: upper }).scale };
}

/** Interpolates between the two nearest ranks, as NumPy does. Both lie from `first` to `last`, which it reorders. */
function quantile(values: Float64Array, count: number, fraction: number, first: number, last: number): number {
  const position = fraction * (count - 1);
  const rank = Math.floor(position);
  const list = values as unknown as number[];
  quickselect(list, rank, first, last);
  if (rank === position) return values[rank];
  quickselect(list, rank + 1, rank + 1, last);
  return values[rank] + (position - rank) * (values[rank + 1] - values[rank]);
}

export function checkRanges({ minima, maxima }: Ranges, line = "Column"): void {
  const at = minima.findIndex((minimum, j) => !Number.isFinite(maxima[j] - minimum));
  if (at >= 0) {
    throw new NearkinError(
      "BAD_VALUE",
      `${line} ${at} spans more than the largest number, 1.8e308, so it cannot be scaled. Check it for values that stand for gaps.`,
    );
  }
}

/** NaN stays NaN. `target` may be the matrix itself. */
export function scaleColumns(
  matrix: Matrix,
  { center, scale }: ColumnScaling,
  mapping: Mapping = ONE_THREAD,
  target?: Float64Matrix,
): Float64Matrix {
  return divideColumns(matrix, { centers: center }, scale, mapping, target);
}

export function unscaleColumns(matrix: Matrix, { center, scale }: ColumnScaling, mapping: Mapping): Float64Matrix {
  const shift = { factors: scale, centers: center.map((value) => -value) };
  return divideColumns(matrix, shift, new Float64Array(matrix.columns).fill(1), mapping);
}

/** Stretches each row on its own to run from 0 to 1, as for images of differing exposure. A flat row becomes 0. */
export function minmaxRows(rows: Rows): Float64Matrix {
  const { data, rows: count, columns } = toMatrix(rows, "the rows");
  const minima = new Float64Array(count).fill(Number.POSITIVE_INFINITY);
  const maxima = new Float64Array(count).fill(Number.NEGATIVE_INFINITY);
  const scaled = createMatrix(count, columns);
  for (let row = 0; row < count; row++) {
    const [start, end] = [row * columns, (row + 1) * columns];
    for (let at = start; at < end; at++) {
      if (data[at] < minima[row]) minima[row] = data[at];
      if (data[at] > maxima[row]) maxima[row] = data[at];
    }
    if (isConstant(minima[row], maxima[row])) continue;
    for (let at = start; at < end; at++) scaled.data[at] = (data[at] - minima[row]) / (maxima[row] - minima[row]);
  }
  checkRanges({ minima, maxima }, "Row");
  return scaled;
}
