import { NearkinError } from "../core/errors.js";
import {
  checkValues,
  type Float64Matrix,
  type Matrix,
  type Rows,
  rowOf,
  takeRows,
  toMatrix,
  toUncheckedMatrix,
} from "../core/matrix.js";
import { checkChoice } from "../core/options.js";
import { sequence } from "../core/random.js";
import { projectNarrow } from "../engine/columns.js";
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
import { columnMoments, type Moments } from "./moments.js";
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
  apply(matrix: Float64Matrix): void;
}

/** Up to this width, moving rows about costs more than multiplying them. */
const NARROW_COLUMNS = 64;

export function fitScaler(rows: Rows, method: ScaleMethod = "standard"): Scaler {
  checkChoice(method, SCALE_METHODS, "scaling method");
  return fitMatrixScaler(toUncheckedMatrix(rows, "the rows"), method, false);
}

/** With `gaps`, NaN is a gap. A column-wise method skips the gaps, and a whitening skips the rows that have one. */
export function fitMatrixScaler(matrix: Matrix, method: ScaleMethod, gaps = true): Scaler {
  const moments = isColumnwise(method) ? columnMoments(matrix) : momentsForSpectrum(matrix);
  const isWhole = allFinite(moments, matrix);
  if (!isWhole) checkValues(matrix, "the rows", { gaps });
  if (isColumnwise(method)) return columnScaler(method, fitColumns(matrix, method, moments));
  return whiteningScaler(
    method,
    isWhole ? fitWhitening(matrix, method, moments) : fitWhitening(completeRows(matrix), method),
  );
}

/** Saves a pass over the values. */
function allFinite(
  { counts, minima, maxima }: Pick<Moments, "counts" | "minima" | "maxima">,
  { rows }: Matrix,
): boolean {
  return counts.every((count, j) => count === rows && Number.isFinite(minima[j]) && Number.isFinite(maxima[j]));
}

export function isColumnwise(method: ScaleMethod): method is ColumnwiseMethod {
  return COLUMNWISE_METHODS.includes(method as ColumnwiseMethod);
}

/** The scaler whose `toJSON` gave this state. */
export function restoreScaler(state: unknown): Scaler {
  const saved = (state ?? {}) as Record<string, number[] & number[][]>;
  const method = checkChoice(saved.method, SCALE_METHODS, "scaling method");
  const center = restoreMatrix([saved.center], "center", 1, saved.center?.length).data;
  const columns = center.length;
  if (isColumnwise(method)) {
    const scale = restoreMatrix([saved.scale], "scale", 1, columns).data;
    if (scale.some((value) => value <= 0)) throw damaged("scale");
    return columnScaler(method, { center, scale });
  }
  const rank = saved.layout ? saved.forward?.length : columns;
  return whiteningScaler(method, {
    center,
    forward: restoreMatrix(saved.forward, "forward", rank, columns),
    backward: restoreMatrix(saved.backward, "backward", columns, rank),
    layout: saved.layout ? restoreMatrix(saved.layout, "layout", columns, rank) : undefined,
  });
}

function columnScaler(method: ColumnwiseMethod, scaling: ColumnScaling): Scaler {
  const columns = scaling.center.length;
  return {
    method,
    columns,
    transform: (rows) => scaleColumns(toMatrix(rows, "the rows", { columns }), scaling),
    inverseTransform: (rows) => unscaleColumns(toMatrix(rows, "the rows", { columns }), scaling),
    toJSON: () => ({ method, center: [...scaling.center], scale: [...scaling.scale] }),
    apply: (matrix) => void scaleColumns(matrix, scaling, matrix),
  };
}

function whiteningScaler(method: WhiteningMethod, { center, forward, backward, layout }: FittedWhitening): Scaler {
  const columns = center.length;
  const whiten = (matrix: Matrix, gaps: boolean): Float64Matrix => {
    if (!layout && columns <= NARROW_COLUMNS) {
      const [white, sums] = projectNarrow(matrix, forward, center);
      if (!allFinite(sums, matrix)) checkValues(matrix, "the rows", { gaps });
      return white;
    }
    checkValues(matrix, "the rows", { gaps });
    const scores = project(matrix, forward, { center });
    return layout ? project(scores, layout) : scores;
  };
  return {
    method,
    columns,
    transform: (rows) => whiten(toUncheckedMatrix(rows, "the rows", { columns }), false),
    inverseTransform: (rows) => {
      const matrix = toMatrix(rows, "the rows", { columns });
      return project(layout ? project(matrix, transpose(layout)) : matrix, backward, { offset: center });
    },
    toJSON: () => ({
      method,
      center: [...center],
      forward: listRows(forward),
      backward: listRows(backward),
      ...(layout && { layout: listRows(layout) }),
    }),
    apply: (matrix) => matrix.data.set(whiten(matrix, true).data),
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
