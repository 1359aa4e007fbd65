import { NearkinError } from "../core/errors.js";
import {
  checkValues,
  type Float64Matrix,
  type Matrix,
  type Rows,
  rowOf,
  takeRows,
  toUncheckedMatrix,
} from "../core/matrix.js";
import { checkChoice, checkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import { allFinite, type Mapping, ONE_THREAD, type Threads } from "../engine/columns.js";
import { project } from "../engine/products.js";
import { transpose } from "./algebra.js";
import {
  COLUMNWISE_METHODS,
  type ColumnScaling,
  type ColumnwiseMethod,
  fitColumns,
  scaleColumns,
  unscaleColumns,
} from "./columnwise.js";
import { listRows } from "./eigen.js";
import { columnMoments } from "./moments.js";
import { momentsForSpectrum } from "./spectrum.js";
import { type FittedWhitening, fitWhitening, WHITENING_METHODS, type WhiteningMethod } from "./whitening.js";

export const SCALE_METHODS = [...COLUMNWISE_METHODS, ...WHITENING_METHODS] as const;
export type ScaleMethod = (typeof SCALE_METHODS)[number];

/** A fitted scaler as plain data. Matrices are lists of rows. */
export type ScalerState =
  /** (x − center) / scale */
  | { method: ColumnwiseMethod; center: number[]; scale: number[] }
  /** layout · forward · (x − center), and back by backward · layoutᵀ · y + center */
  | { method: WhiteningMethod; center: number[]; forward: number[][]; backward: number[][]; layout?: number[][] };

export interface Scaler {
  readonly method: ScaleMethod;
  readonly columns: number;
  /** The result has as many columns as the rows. */
  transform(rows: Rows): Float64Matrix;
  inverseTransform(rows: Rows): Float64Matrix;
  /** What `restoreScaler` takes. */
  toJSON(): ScalerState;
  /** @internal In place. NaN stays NaN, but under a whitening it spreads through its row. */
  apply(matrix: Float64Matrix, work?: Threads): void;
}

/** Rows to rows of the same width. It may write them to `spare`. */
type Step = (matrix: Matrix, mapping: Mapping, spare?: Float64Matrix) => Float64Matrix;

/** `threads` also holds for the scaler's own calls. */
export function fitScaler(rows: Rows, method: ScaleMethod = "standard", options: Threads = {}): Scaler {
  checkChoice(method, SCALE_METHODS, "scaling method");
  checkOptions(options, ["threads"], "fitScaler");
  return fitMatrixScaler(toUncheckedMatrix(rows, "the rows"), method, false, options);
}

/** With `gaps`, NaN is a gap. A column-wise method skips the gaps, and a whitening skips the rows that have one. */
export function fitMatrixScaler(matrix: Matrix, method: ScaleMethod, gaps = true, work = ONE_THREAD): Scaler {
  const moments = isColumnwise(method) ? columnMoments(matrix, work) : momentsForSpectrum(matrix, work);
  const isWhole = allFinite(moments, matrix);
  if (!isWhole) checkValues(matrix, "the rows", { gaps });
  if (isColumnwise(method)) return columnScaler(method, fitColumns(matrix, method, moments), work);
  const fitted = isWhole ? fitWhitening(matrix, method, moments) : fitWhitening(completeRows(matrix), method);
  return whiteningScaler(method, fitted, work);
}

export function isColumnwise(method: ScaleMethod): method is ColumnwiseMethod {
  return COLUMNWISE_METHODS.includes(method as ColumnwiseMethod);
}

/** The scaler whose `toJSON` gave this state. */
export function restoreScaler(state: unknown, options: Threads = {}): Scaler {
  checkOptions(options, ["threads"], "restoreScaler");
  const saved = (state ?? {}) as Record<string, number[] & number[][]>;
  const method = checkChoice(saved.method, SCALE_METHODS, "scaling method");
  const center = restoreMatrix([saved.center], "center", 1, saved.center?.length).data;
  const columns = center.length;
  if (isColumnwise(method)) {
    const scale = restoreMatrix([saved.scale], "scale", 1, columns).data;
    if (scale.some((value) => value <= 0)) throw damaged("scale");
    return columnScaler(method, { center, scale }, options);
  }
  const rank = saved.layout ? saved.forward?.length : columns;
  const fitted = {
    center,
    forward: restoreMatrix(saved.forward, "forward", rank, columns),
    backward: restoreMatrix(saved.backward, "backward", columns, rank),
    layout: saved.layout ? restoreMatrix(saved.layout, "layout", columns, rank) : undefined,
  };
  return whiteningScaler(method, fitted, options);
}

function columnScaler(method: ColumnwiseMethod, scaling: ColumnScaling, work: Threads): Scaler {
  const { center, scale } = scaling;
  return {
    method,
    ...callsOf(
      center.length,
      work,
      (matrix, mapping, spare) => scaleColumns(matrix, scaling, mapping, spare),
      (matrix, mapping) => unscaleColumns(matrix, scaling, mapping),
    ),
    toJSON: () => ({ method, center: [...center], scale: [...scale] }),
  };
}

function whiteningScaler(method: WhiteningMethod, fitted: FittedWhitening, work: Threads): Scaler {
  const { center, forward, backward, layout } = fitted;
  const whiten: Step = (matrix, { threads, check }) => {
    const scores = project(matrix, forward, { center, threads, check });
    return layout ? project(scores, layout, { threads }) : scores;
  };
  const restore: Step = (matrix, mapping) => {
    const scores = layout ? project(matrix, transpose(layout), mapping) : matrix;
    return project(scores, backward, { ...mapping, offset: center });
  };
  return {
    method,
    ...callsOf(center.length, work, whiten, restore),
    toJSON: () => ({
      method,
      center: [...center],
      forward: listRows(forward),
      backward: listRows(backward),
      ...(layout && { layout: listRows(layout) }),
    }),
  };
}

function callsOf(columns: number, { threads }: Threads, there: Step, back: Step): Omit<Scaler, "method" | "toJSON"> {
  const checked =
    (step: Step) =>
    (rows: Rows): Float64Matrix => {
      const matrix = toUncheckedMatrix(rows, "the rows", { columns });
      return step(matrix, { threads, check: () => checkValues(matrix, "the rows") });
    };
  return {
    columns,
    transform: checked(there),
    inverseTransform: checked(back),
    apply: (matrix, work = ONE_THREAD) => {
      const scaled = there(matrix, { threads: work.threads }, matrix);
      if (scaled !== matrix) matrix.data.set(scaled.data);
    },
  };
}

function completeRows(matrix: Matrix): Matrix {
  const complete = sequence(matrix.rows).filter((row) => !rowOf(matrix, row).includes(Number.NaN));
  if (complete.length < 2) {
    throw new NearkinError(
      "BAD_VALUE",
      `Whitening needs at least 2 rows with no gap, but found ${complete.length}. Fill the gaps first, or scale with "standard".`,
    );
  }
  return takeRows(matrix, complete);
}

function restoreMatrix(saved: number[][], name: string, rows: number, columns: number): Float64Matrix {
  const isRow = (row: unknown): boolean => Array.isArray(row) && row.length === columns && row.every(Number.isFinite);
  if (!Array.isArray(saved) || saved.length !== rows || !(rows * columns > 0) || !saved.every(isRow))
    throw damaged(name);
  return { data: Float64Array.from(saved.flat()), rows, columns };
}

function damaged(name: string): NearkinError {
  return new NearkinError(
    "BAD_VALUE",
    `The saved scaler's ${name} is missing or damaged. Fit and save the scaler again.`,
  );
}
