import { NearkinError } from "../core/errors.js";
import { checkResultSize } from "../core/limits.js";
import {
  createMatrix,
  type Float64Matrix,
  type Matrix,
  type Rows,
  toMatrix,
  toUncheckedMatrix,
} from "../core/matrix.js";
import { checkOptions, WORK_OPTIONS, type WorkOptions } from "../core/options.js";
import { counted } from "../core/words.js";
import { copyRun, measurePair, measurePairs, type Patch, placePatch } from "../engine/pairs.js";
import { acceptsGaps, estimatedSetting, metricSpec, spaceFor } from "./catalog.js";
import { type Space, userRows } from "./space.js";
import type { DistanceFunction, Metric, MetricSpec } from "./types.js";

const SMALLER =
  "Use NeighborIndex for the nearest rows, cdist on a few rows at a time, or `nearkin distances`, which streams.";

/** `distance` is called in loops, and making a space takes longer than measuring a pair. */
let last: { spec: MetricSpec | DistanceFunction; columns: number; space: Space } | undefined;

/** A setting that is a list may have been changed in place, so it never counts as the same. */
function isSameMetric(a: MetricSpec | DistanceFunction, b: MetricSpec | DistanceFunction): boolean {
  if (typeof a === "function" || typeof b === "function") return a === b;
  const names = [...Object.keys(a), ...Object.keys(b)] as (keyof MetricSpec)[];
  return names.every((name) => typeof a[name] !== "object" && a[name] === b[name]);
}

function spaceForPair(spec: MetricSpec | DistanceFunction, pair: Matrix): Space {
  if (last?.columns === pair.columns && isSameMetric(spec, last.spec) && (last.space.admits?.(pair) ?? true))
    return last.space;
  const setting = estimatedSetting(spec);
  if (setting !== undefined) {
    throw new NearkinError(
      "BAD_OPTION",
      `The metric ${spec.name} cannot estimate its ${setting} from one pair. Give { name: "${spec.name}", ${setting}: … }, or use pdist, cdist or NeighborIndex on the whole table.`,
    );
  }
  const space = spaceFor(spec, pair, "the pair");
  last = { spec: typeof spec === "function" ? spec : { ...spec }, columns: pair.columns, space };
  return space;
}

/** The distance between two rows. The default metric is "euclidean". */
export function distance(a: ArrayLike<number>, b: ArrayLike<number>, metric?: Metric): number {
  const spec = metricSpec(metric);
  const pair = toUncheckedMatrix([a, b], "the pair", { gaps: acceptsGaps(spec) });
  const space = spaceForPair(spec, pair);
  return measurePair(space, userRows(space, pair, "the pair", 1));
}

/** The distance between every two rows, in SciPy's condensed order: (0, 1), (0, 2), …, (1, 2), … */
export function pdist(rows: Rows, metric?: Metric, options: WorkOptions = {}): Float64Array {
  checkOptions(options, WORK_OPTIONS, "pdist");
  const spec = metricSpec(metric);
  const matrix = toMatrix(rows, "the rows", { gaps: acceptsGaps(spec) });
  const count = matrix.rows;
  const size = (count * (count - 1)) / 2;
  checkResultSize(size, `pdist of ${counted(count, "row")}`, SMALLER);
  const space = spaceFor(spec, matrix, "the rows", options);
  const side = userRows(space, matrix, "the rows", options.threads);
  const condensed = new Float64Array(size);
  const take = ({ values, stride, firstRow, rows, firstColumn, columns }: Patch): void => {
    for (let row = firstRow; row < firstRow + rows; row++) {
      const from = Math.max(firstColumn, row + 1);
      const start = (row - firstRow) * stride + from - firstColumn;
      copyRun(values, start, firstColumn + columns - from, condensed, row * count - ((row + 1) * (row + 2)) / 2 + from);
    }
  };
  measurePairs({ ...options, formula: space, near: side, far: side, upperOnly: true, take });
  return condensed;
}

/** The distance from each row of `a` to each row of `b`. What the metric estimates, it estimates from `b`. */
export function cdist(a: Rows, b: Rows, metric?: Metric, options: WorkOptions = {}): Float64Matrix {
  checkOptions(options, WORK_OPTIONS, "cdist");
  const spec = metricSpec(metric);
  const gaps = acceptsGaps(spec);
  const second = toUncheckedMatrix(b, "the second table", { gaps });
  const first = toUncheckedMatrix(a, "the first table", { gaps, columns: second.columns });
  checkResultSize(
    first.rows * second.rows,
    `cdist of ${counted(first.rows, "row")} by ${counted(second.rows, "row")}`,
    SMALLER,
  );
  const space = spaceFor(spec, second, "the second table", { others: [first], threads: options.threads });
  const result = createMatrix(first.rows, second.rows);
  measurePairs({
    ...options,
    formula: space,
    near: userRows(space, first, "the first table", options.threads),
    far: userRows(space, second, "the second table", options.threads),
    take: (patch) => placePatch(patch, result.data, second.rows),
  });
  return result;
}

/** From `pdist`'s condensed list to the square matrix, or back. */
export function squareform(condensed: Float64Array | Float32Array | readonly number[]): Float64Matrix;
export function squareform(square: Rows): Float64Array;
export function squareform(values: Rows | ArrayLike<number>): Float64Matrix | Float64Array {
  const isList = ArrayBuffer.isView(values) || (Array.isArray(values) && typeof values[0] !== "object");
  return isList
    ? toSquare(values as ArrayLike<number>)
    : toCondensed(toUncheckedMatrix(values as Rows, "the square matrix"));
}

function toSquare(condensed: ArrayLike<number>): Float64Matrix {
  const count = Math.round((1 + Math.sqrt(1 + 8 * condensed.length)) / 2);
  if ((count * (count - 1)) / 2 !== condensed.length) {
    throw new NearkinError(
      "BAD_SHAPE",
      `No number of rows has ${counted(condensed.length, "pair")}. Give the whole list that pdist returns.`,
    );
  }
  checkResultSize(count * count, `The square matrix of ${counted(count, "row")}`, "Keep the condensed form.");
  const square = createMatrix(count, count);
  for (let row = 0, at = 0; row < count; row++) {
    for (let column = row + 1; column < count; column++) {
      square.data[row * count + column] = square.data[column * count + row] = condensed[at++];
    }
  }
  return square;
}

function toCondensed({ data, rows, columns }: Matrix): Float64Array {
  const refusal = (fault: string): Error =>
    new NearkinError("BAD_SHAPE", `${fault} Give a square, symmetric matrix of distances with 0 on its diagonal.`);
  if (rows !== columns) throw refusal(`The matrix is ${rows} × ${columns}.`);
  const condensed = new Float64Array((rows * (rows - 1)) / 2);
  for (let row = 0, at = 0; row < rows; row++) {
    if (data[row * rows + row] !== 0) throw refusal(`Row ${row} has ${data[row * rows + row]} on the diagonal.`);
    for (let column = row + 1; column < rows; column++) {
      const above = data[row * rows + column];
      const below = data[column * rows + row];
      if (above !== below && !(Math.abs(above - below) <= 1e-12 * Math.abs(above))) {
        throw refusal(`Row ${row}, column ${column} is ${above}, but its mirror image is ${below}.`);
      }
      condensed[at++] = above;
    }
  }
  return condensed;
}
