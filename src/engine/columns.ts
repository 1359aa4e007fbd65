// The host's side of kernel/columns.ts. Each call reads the matrix once, and the caller copies rows in and out while
// the workers compute.
import { createMatrix, type Float64Matrix, type Matrix } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { withMachine } from "./arena.js";
import { ColumnStep, Task } from "./codes.generated.js";
import { runJob, threadsFor } from "./threads.js";

const PIECE_VALUES = 2048;
const BLOCK_VALUES = 2 ** 14;
const MOST_BLOCKS = 8;
/** Each block of a batch has cross products of its own, so wide rows get fewer blocks. */
const MOST_PRODUCTS = 2 ** 22;

export type Threads = Pick<WorkOptions, "threads">;
/** The default for work done on behalf of a call that has its own say in threads. */
export const ONE_THREAD: Threads = { threads: 1 };

/** Each value is read as value × factor − center. */
export interface Shift {
  factors?: ArrayLike<number>;
  centers?: ArrayLike<number>;
}

/** NaN is skipped. The extremes are of the values as given, and the sums of the shifted ones. */
export type ColumnSums = Record<"minima" | "maxima" | "counts" | "sums" | "squares", Float64Array>;

export interface Mapping extends Threads {
  /** Called unless every value is known to be finite, which saves the caller a pass of its own. */
  check?: () => void;
}

interface Pass extends Shift, Threads {
  step: ColumnStep;
  operand?: Float64Array;
  /** Gets the cross products, or the rows that the step makes. */
  result?: Float64Matrix;
}

export function sumColumns(matrix: Matrix, shift: Shift, { threads }: Threads = ONE_THREAD): ColumnSums {
  return passThrough(matrix, { step: ColumnStep.None, ...shift, threads });
}

/** With the sum of products of each pair of shifted columns, in which NaN is not skipped. */
export function sumColumnPairs(
  matrix: Matrix,
  shift: Shift,
  { threads }: Threads,
): ColumnSums & { products: Float64Matrix } {
  const result = createMatrix(matrix.columns, matrix.columns);
  return { ...passThrough(matrix, { step: ColumnStep.CrossProducts, ...shift, threads, result }), products: result };
}

/** Each shifted value over its column's divisor. `result` may be the matrix itself. */
export function divideColumns(
  matrix: Matrix,
  { factors, centers }: Shift,
  operand: Float64Array,
  { threads, check }: Mapping,
  result = createMatrix(matrix.rows, matrix.columns),
): Float64Matrix {
  const sums = passThrough(matrix, { step: ColumnStep.Divide, factors, centers, threads, operand, result });
  if (!allFinite(sums, matrix)) check?.();
  return result;
}

/** (matrix − centers) · axesᵀ, for few columns and few axes. */
export function projectNarrow(
  matrix: Matrix,
  axes: Matrix,
  centers: Shift["centers"],
  { threads, check }: Mapping,
): Float64Matrix {
  const { columns } = matrix;
  const width = inFours(axes.rows);
  const operand = new Float64Array(columns * width);
  for (let axis = 0, at = 0; axis < axes.rows; axis++) {
    for (let column = 0; column < columns; column++) operand[column * width + axis] = axes.data[at++];
  }
  const result = createMatrix(matrix.rows, axes.rows);
  const sums = passThrough(matrix, { step: ColumnStep.Multiply, centers, threads, operand, result });
  if (!allFinite(sums, matrix)) check?.();
  return result;
}

export function allFinite(
  { counts, minima, maxima }: Pick<ColumnSums, "counts" | "minima" | "maxima">,
  { rows }: Matrix,
): boolean {
  return counts.every((count, j) => count === rows && Number.isFinite(minima[j]) && Number.isFinite(maxima[j]));
}

function passThrough({ data, rows, columns }: Matrix, pass: Pass): ColumnSums {
  const { step, operand, result } = pass;
  const width = inFours(columns);
  const productCount = step === ColumnStep.CrossProducts ? width * width : 0;
  const outputs = operand ? (result as Matrix).columns : 0;
  // Fewer rows in a piece would not repay a walk over the cross products, or over the record.
  const piece = inFours(Math.min(rows || 1, Math.max(productCount ? 64 : 16, PIECE_VALUES / columns)));
  const blockSize = piece * Math.ceil(Math.min(rows || 1, BLOCK_VALUES / Math.max(columns, outputs)) / piece);
  const affordable = 2 ** Math.max(1, Math.floor(Math.log2(MOST_PRODUCTS / productCount)));
  const blocks = Math.min(Math.ceil(rows / blockSize) || 1, MOST_BLOCKS, affordable);
  const batch = blocks * blockSize;
  const threads = threadsFor(rows * (columns * (2 + outputs / 8) + productCount / 16), pass.threads);

  return withMachine((machine) => {
    const { kernel } = machine;
    const scratchValues = (7 + piece) * width + productCount;
    const scratch = machine.allocate(8 * blocks * scratchValues);
    const records = Array.from({ length: blocks }, (_, block) => scratch / 8 + block * scratchValues);
    const [sources, targets] = [batch * columns, batch * outputs + 4 * blocks].map((values) =>
      [true, batch < rows].map((isUsed) => machine.allocate(isUsed ? 8 * values : 0) / 8),
    );
    kernel.setColumnPass(step, columns, outputs, piece, operand ? machine.put(operand) : 0);
    kernel.setScratch(scratch, 8 * scratchValues);
    const { floats } = machine;
    floats.fill(0, scratch / 8, scratch / 8 + blocks * scratchValues);
    for (const record of records) startRecord(floats, record, width, pass);

    const load = (turn: number): void =>
      floats.set(data.subarray(turn * batch * columns, (turn + 1) * batch * columns), sources[turn % 2]);
    const drain = (turn: number): void => {
      for (let block = 0; outputs > 0 && turn >= 0 && block < blocks; block++) {
        const first = turn * batch + block * blockSize;
        const from = targets[turn % 2] + block * (blockSize * outputs + 4);
        const values = Math.min(blockSize, rows - first) * outputs;
        if (values > 0) result?.data.set(floats.subarray(from, from + values), first * outputs);
      }
    };
    load(0);
    let turn = 0;
    for (; turn * batch < rows; turn++) {
      const count = Math.min(batch, rows - turn * batch);
      kernel.setBatch(8 * sources[turn % 2], 8 * targets[turn % 2], count, blockSize);
      const meanwhile = (): void => {
        drain(turn - 1);
        load(turn + 1);
      };
      runJob(machine, { task: Task.Columns, blocks: Math.ceil(count / blockSize), threads, meanwhile });
    }
    drain(turn - 1);
    for (const record of productCount ? records : []) addLower(floats, record + (7 + piece) * width, result as Matrix);
    return mergeRecords(floats, records, columns);
  });
}

/** See `centerColumns` for the record's rows. */
function startRecord(floats: Float64Array, record: number, width: number, { factors, centers }: Shift): void {
  if (factors) floats.set(factors, record);
  else floats.fill(1, record, record + width);
  if (centers) floats.set(centers, record + width);
  floats.fill(Number.POSITIVE_INFINITY, record + 2 * width, record + 3 * width);
  floats.fill(Number.NEGATIVE_INFINITY, record + 3 * width, record + 4 * width);
}

function mergeRecords(floats: Float64Array, [first, ...others]: number[], columns: number): ColumnSums {
  const width = inFours(columns);
  for (const other of others) {
    for (let at = 2 * width; at < 7 * width; at++) {
      const [ours, theirs] = [floats[first + at], floats[other + at]];
      floats[first + at] =
        at < 3 * width ? Math.min(ours, theirs) : at < 4 * width ? Math.max(ours, theirs) : ours + theirs;
    }
  }
  const merged = floats.slice(first, first + 7 * width);
  const [minima, maxima, counts, sums, squares] = [2, 3, 4, 5, 6].map((i) =>
    merged.subarray(i * width, i * width + columns),
  );
  return { minima, maxima, counts, sums, squares };
}

/** Adds a padded lower triangle to both halves of a symmetric matrix. */
function addLower(floats: Float64Array, lower: number, { data, columns }: Matrix): void {
  const width = inFours(columns);
  for (let i = 0; i < columns; i++) {
    for (let j = 0; j <= i; j++) data[j * columns + i] = data[i * columns + j] += floats[lower + i * width + j];
  }
}

function inFours(count: number): number {
  return 4 * Math.ceil(count / 4);
}
