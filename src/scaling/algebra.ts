import { createMatrix, type Float64Matrix, type Matrix } from "../core/matrix.js";

export function tabulate(rows: number, columns: number, entry: (row: number, column: number) => number): Float64Matrix {
  const matrix = createMatrix(rows, columns);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) matrix.data[at++] = entry(row, column);
  }
  return matrix;
}

export function mapEntries(
  { data, rows, columns }: Matrix,
  entry: (value: number, row: number, column: number) => number,
): Float64Matrix {
  return tabulate(rows, columns, (row, column) => entry(data[row * columns + column], row, column));
}

export function transpose({ data, rows, columns }: Matrix): Float64Matrix {
  const turned = createMatrix(columns, rows);
  for (let column = 0, to = 0; column < columns; column++) {
    for (let from = column; from < data.length; from += columns) turned.data[to++] = data[from];
  }
  return turned;
}

/** Each entry times its row's factor and its column's. */
export function rescaled(
  { data, rows, columns }: Matrix,
  byRow: ArrayLike<number> | undefined,
  byColumn?: ArrayLike<number>,
): Float64Matrix {
  const result = createMatrix(rows, columns);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      result.data[at] = data[at] * (byRow ? byRow[row] : 1) * (byColumn ? byColumn[column] : 1);
    }
  }
  return result;
}

/** The listed rows of the identity matrix. */
export function unitRows(listed: ArrayLike<number>, columns: number): Float64Matrix {
  const matrix = createMatrix(listed.length, columns);
  for (let row = 0; row < listed.length; row++) matrix.data[row * columns + listed[row]] = 1;
  return matrix;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** 0 stays 0. */
export function reciprocals(values: Float64Array): Float64Array {
  return values.map((value) => value && 1 / value);
}
