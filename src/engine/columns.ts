// The host's side of kernel/columns.ts and of the narrow products in kernel/products.ts: each call reads the matrix once.
import { createMatrix, type Float64Matrix, type Matrix } from "../core/matrix.js";
import { withMachine } from "./arena.js";
import type { Machine } from "./machine.js";

const PIECE_VALUES = 2048;
/** Fewer rows in a piece would not repay a walk over the cross products. */
const LEAST_ROWS = 64;

/** Each value is read as value × factor − center. */
export interface Shift {
  factors: Float64Array;
  centers: Float64Array;
}

/** NaN is skipped. The extremes are of the values as given, and the sums of the shifted ones. */
export type ColumnSums = Record<"minima" | "maxima" | "counts" | "sums" | "squares", Float64Array>;

export function sumColumns(matrix: Matrix, shift: Shift): ColumnSums {
  return withMachine((machine) => passThrough(machine, matrix, shift));
}

/** With the sum of products of each pair of shifted columns, in which NaN is not skipped. */
export function sumColumnPairs(matrix: Matrix, shift: Shift): ColumnSums & { products: Float64Matrix } {
  const { columns } = matrix;
  const width = padded(columns);
  return withMachine((machine) => {
    const lower = zeros(machine, width * width);
    const sums = passThrough(machine, matrix, shift, (rows, _, count) =>
      machine.kernel.addCrossProducts(rows, count, 8 * width, lower),
    );
    const [found, products] = [machine.floatsAt(lower, width * width), createMatrix(columns, columns)];
    for (let i = 0; i < columns; i++) {
      for (let j = 0; j <= i; j++)
        products.data[i * columns + j] = products.data[j * columns + i] = found[i * width + j];
    }
    return { ...sums, products };
  });
}

/** What `project` gives for square axes, but faster where there are few columns; and the sums met on the way. */
export function projectNarrow(matrix: Matrix, axes: Matrix, centers: Float64Array): [Float64Matrix, ColumnSums] {
  const { columns } = matrix;
  const width = padded(columns);
  const result = createMatrix(matrix.rows, columns);
  return withMachine((machine) => {
    const square = zeros(machine, columns * width);
    const target = machine.allocate(8 * width * (pieceRows(matrix) + 1));
    for (const [at, value] of axes.data.entries()) {
      machine.floats[square / 8 + (at % columns) * width + Math.floor(at / columns)] = value;
    }
    const sums = passThrough(machine, matrix, { factors: centers.map(() => 1), centers }, (rows, first, count) => {
      machine.kernel.multiplyRows(rows, count, columns, 8 * width, square, target);
      result.data.set(machine.floatsAt(target, count * columns), first * columns);
    });
    return [result, sums];
  });
}

/** `take` gets each piece's shifted rows, padded. */
function passThrough(
  machine: Machine,
  matrix: Matrix,
  { factors, centers }: Shift,
  take?: (rows: number, first: number, count: number) => void,
): ColumnSums {
  const { data, rows, columns } = matrix;
  const [width, step] = [padded(columns), pieceRows(matrix)];
  const [given, shifted, record] = [step * columns, step * width, 7 * width].map((size) => zeros(machine, size));
  const part = (i: number): Float64Array => machine.floatsAt(record + 8 * i * width, columns);
  part(0).set(factors);
  part(1).set(centers);
  part(2).fill(Number.POSITIVE_INFINITY);
  part(3).fill(Number.NEGATIVE_INFINITY);
  for (let first = 0; first < rows; first += step) {
    const count = Math.min(step, rows - first);
    machine.floats.set(data.subarray(first * columns, (first + count) * columns), given / 8);
    machine.kernel.centerColumns(given, count, columns, shifted, 8 * width, record);
    take?.(shifted, first, count);
  }
  const [minima, maxima, counts, sums, squares] = [2, 3, 4, 5, 6].map((i) => part(i).slice());
  return { minima, maxima, counts, sums, squares };
}

function padded(count: number): number {
  return 4 * Math.ceil(count / 4);
}

function pieceRows({ rows, columns }: Matrix): number {
  return padded(Math.min(rows, Math.max(LEAST_ROWS, PIECE_VALUES / columns)));
}

function zeros(machine: Machine, count: number): number {
  const address = machine.allocate(8 * count);
  machine.floatsAt(address, count).fill(0);
  return address;
}
