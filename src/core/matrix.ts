import { NearkinError } from "./errors.js";
import { counted, shown } from "./words.js";

/** Numbers row by row: the value at (row, column) is `data[row * columns + column]`. */
export interface Matrix {
  data: Float64Array | Float32Array;
  rows: number;
  columns: number;
}

/** What nearkin returns: always float64. */
export interface Float64Matrix extends Matrix {
  data: Float64Array;
}

export type Rows = Matrix | readonly ArrayLike<number>[];

export interface Expectation {
  /** The width that the rows must have. Given one, an empty list of rows is accepted too. */
  columns?: number;
  /** NaN, null and undefined are gaps, and become NaN. */
  gaps?: boolean;
}

export function createMatrix(rows: number, columns: number): Float64Matrix {
  return { data: new Float64Array(rows * columns), rows, columns };
}

/** A view, not a copy. */
export function rowOf<M extends Matrix>(matrix: M, row: number): M["data"] {
  return matrix.data.subarray(row * matrix.columns, (row + 1) * matrix.columns);
}

/** A view of the rows from `start` up to `end`. */
export function sliceRows<M extends Matrix>(matrix: M, start: number, end: number): M {
  const { data, columns } = matrix;
  const rows = Math.min(end, matrix.rows) - start;
  return { data: data.subarray(start * columns, (start + rows) * columns), rows, columns } as M;
}

/** A copy of the listed rows, in that order. */
export function takeRows({ data, columns }: Matrix, rows: ArrayLike<number>): Float64Matrix {
  const taken = createMatrix(rows.length, columns);
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let from = rows[i] * columns, end = from + columns; from < end; ) taken.data[to++] = data[from++];
  }
  return taken;
}

/** A copy of the listed columns of the listed rows. */
export function takeCells(matrix: Matrix, rows: Int32Array, columns: Int32Array): Float64Matrix {
  const taken = createMatrix(rows.length, columns.length);
  for (let i = 0, to = 0; i < rows.length; i++) {
    const from = rows[i] * matrix.columns;
    for (let j = 0; j < columns.length; j++) taken.data[to++] = matrix.data[from + columns[j]];
  }
  return taken;
}

/** A copy of the rows of `top`, and then those of `bottom`. */
export function stackRows(top: Matrix, bottom: Matrix): Float64Matrix {
  const stacked = createMatrix(top.rows + bottom.rows, top.columns);
  stacked.data.set(top.data);
  stacked.data.set(bottom.data, top.data.length);
  return stacked;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** Checks rows at the boundary. `what` names them in errors. A Matrix is returned as it is, so never write to it. */
export function toMatrix(rows: Rows, what: string, expected: Expectation = {}): Matrix {
  const matrix = toUncheckedMatrix(rows, what, expected);
  checkValues(matrix, what, expected);
  return matrix;
}

/** As `toMatrix`, for callers that look at every value anyway and call `checkValues` if one is not finite. */
export function toUncheckedMatrix(rows: Rows, what: string, expected: Expectation = {}): Matrix {
  const matrix = Array.isArray(rows) ? flatten(rows, what, expected) : checkLayout(rows as Matrix, what);
  if (expected.columns === undefined) {
    if (matrix.rows === 0) throw new NearkinError("BAD_SHAPE", `There are 0 rows in ${what}. Give at least 1.`);
    if (matrix.columns === 0) throw new NearkinError("BAD_SHAPE", `There are 0 columns in ${what}. Give at least 1.`);
  } else if (matrix.columns !== expected.columns) {
    throw new NearkinError(
      "BAD_SHAPE",
      `Expected ${counted(expected.columns, "column")} in ${what}, but found ${matrix.columns}. Give the same columns, in the same order.`,
    );
  }
  return matrix;
}

export function checkValues({ data, columns }: Matrix, what: string, { gaps }: Expectation = {}): void {
  for (let i = 0; i < data.length; i++) {
    const value = data[i];
    if (!Number.isFinite(value) && !(gaps && Number.isNaN(value))) {
      throw badValue(value, Math.floor(i / columns), i % columns, what);
    }
  }
}

function badValue(value: unknown, row: number, column: number, what: string): NearkinError {
  const remedy = typeof value === "string" ? "Convert text to numbers first" : "Fill or drop that value first";
  return new NearkinError(
    "BAD_VALUE",
    `Found ${shown(value)} at row ${row}, column ${column} of ${what}, where a finite number is needed. ${remedy}.`,
  );
}

function checkLayout(matrix: Matrix, what: string): Matrix {
  // The tag, unlike instanceof, also knows arrays from another realm, such as a test runner's sandbox.
  const kind: string | undefined = matrix?.data?.[Symbol.toStringTag];
  if (kind !== "Float64Array" && kind !== "Float32Array") {
    throw new NearkinError(
      "BAD_SHAPE",
      `Give ${what} as an array of rows, or as { data, rows, columns } with a Float64Array or Float32Array as data.`,
    );
  }
  const { data, rows, columns } = matrix;
  if (!Number.isInteger(rows) || !Number.isInteger(columns) || rows < 0 || rows * columns !== data.length) {
    throw new NearkinError(
      "BAD_SHAPE",
      `The data of ${what} holds ${counted(data.length, "value")}, which is not ${rows} rows × ${columns} columns. Correct rows or columns.`,
    );
  }
  return matrix;
}

function flatten(rows: readonly ArrayLike<unknown>[], what: string, expected: Expectation): Matrix {
  const columns = rows.length === 0 ? (expected.columns ?? 0) : lengthOf(rows, 0, what);
  const matrix = createMatrix(rows.length, columns);
  const { data } = matrix;
  for (let row = 0, at = 0; row < rows.length; row++) {
    const values = rows[row];
    if (lengthOf(rows, row, what) !== columns) {
      throw new NearkinError(
        "BAD_SHAPE",
        `Row ${row} of ${what} has ${counted(values.length, "value")}, but row 0 has ${columns}. Give every row the same columns.`,
      );
    }
    for (let column = 0; column < columns; column++) {
      const value = values[column];
      if (typeof value === "number") data[at++] = value;
      else if (typeof value === "boolean") data[at++] = Number(value);
      else if (expected.gaps && (value === null || value === undefined)) data[at++] = Number.NaN;
      else throw badValue(value, row, column, what);
    }
  }
  return matrix;
}

function lengthOf(rows: readonly ArrayLike<unknown>[], row: number, what: string): number {
  const values = rows[row];
  if (typeof values === "object" && typeof values?.length === "number") return values.length;
  throw new NearkinError(
    "BAD_SHAPE",
    `Row ${row} of ${what} is ${shown(values)}, not an array of numbers. Give an array of rows, such as [[1, 2]] for one row.`,
  );
}
