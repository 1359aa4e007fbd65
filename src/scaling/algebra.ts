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
  return tabulate(columns, rows, (column, row) => data[row * columns + column]);
}

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
