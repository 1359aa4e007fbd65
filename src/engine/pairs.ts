// Every row of one side against every row of the other. Both sides pass through a borrowed machine in pieces,
// so a job of any size needs a few megabytes beside its result.
import type { WorkOptions } from "../core/options.js";
import { withMachine } from "./arena.js";
import { PANEL_ROWS, Task } from "./codes.generated.js";
import { type Formula, installFormula, pairCost, type Side } from "./formula.js";
import { runJob, threadsFor } from "./threads.js";

const PIECE_BYTES = 2 ** 22;
const MOST_FAR_ROWS = 8192;
const BLOCK_NANOSECONDS = 50e3;

/** The values for some near rows against some far rows, with `stride` values from one near row to the next. */
export interface Patch {
  values: Float64Array;
  stride: number;
  firstRow: number;
  rows: number;
  firstColumn: number;
  columns: number;
}

export interface PairJob extends WorkOptions {
  formula: Formula;
  near: Side;
  far: Side;
  /** The sides are the same rows, and only the pairs above the diagonal are wanted. */
  upperOnly?: boolean;
  take(patch: Patch): void;
}

/** Rounded up to whole panels. */
export function padded(rows: number): number {
  return Math.ceil(rows / PANEL_ROWS) * PANEL_ROWS;
}

export function measurePairs({ formula, near, far, upperOnly, take, threads: limit, onProgress }: PairJob): void {
  const total = upperOnly ? (near.rows * (near.rows - 1)) / 2 : near.rows * far.rows;
  if (total === 0) return;
  const rowBytes = 8 * formula.storedColumns;
  const stripe = Math.min(far.rows, MOST_FAR_ROWS, padded(PIECE_BYTES / rowBytes));
  const batch = Math.min(near.rows, padded(PIECE_BYTES / (rowBytes + 8 * padded(stripe))));
  const threads = threadsFor(total * pairCost(formula), formula.hostDistance ? 1 : limit);
  withMachine((machine) => {
    const { kernel } = machine;
    installFormula(machine, formula);
    const farRows = machine.allocate(stripe * rowBytes);
    const panels = machine.allocate(padded(stripe) * rowBytes);
    const nearRows = machine.allocate(padded(batch) * rowBytes);
    // The caller empties one of these while the workers fill the other.
    const targets = [0, 1].map(() => machine.allocate(8 * padded(batch) * padded(stripe)));
    let filled: Patch | undefined;
    let done = 0;
    const drain = (): void => {
      if (!filled) return;
      take(filled);
      done += filled.rows * filled.columns;
      if (done < total) onProgress?.(done, total);
    };
    for (let firstColumn = 0; firstColumn < far.rows; firstColumn += stripe) {
      const columns = Math.min(stripe, far.rows - firstColumn);
      const stride = padded(columns);
      const blockSize = Math.min(padded(BLOCK_NANOSECONDS / (columns * pairCost(formula))), 128);
      const nearEnd = upperOnly ? firstColumn + columns - 1 : near.rows;
      far.load(machine, firstColumn, firstColumn + columns, farRows);
      kernel.setFarRows(farRows, columns, panels);
      for (let firstRow = 0; firstRow < nearEnd; firstRow += batch) {
        const rows = Math.min(batch, nearEnd - firstRow);
        near.load(machine, firstRow, firstRow + rows, nearRows);
        kernel.setBatch(nearRows, targets[0], rows, blockSize);
        kernel.setDiagonal(upperOnly ? firstRow + 1 - firstColumn : -rows);
        runJob(machine, { task: Task.Pairs, blocks: Math.ceil(rows / blockSize), threads, meanwhile: drain });
        filled = { values: machine.floatsAt(targets[0], rows * stride), stride, firstRow, rows, firstColumn, columns };
        targets.reverse();
      }
    }
    drain();
  });
  onProgress?.(total, total);
}

/** The distance between the two rows of `pair`. */
export function measurePair(formula: Formula, pair: Side): number {
  return withMachine((machine) => {
    const { kernel } = machine;
    const rowBytes = 8 * formula.storedColumns;
    installFormula(machine, formula);
    const rows = machine.allocate(2 * rowBytes);
    const target = machine.allocate(8 * PANEL_ROWS);
    pair.load(machine, 0, 2, rows);
    kernel.setFarRows(rows + rowBytes, 1, machine.allocate(PANEL_ROWS * rowBytes));
    kernel.setBatch(rows, target, 1, 1);
    kernel.setDiagonal(0);
    kernel.runTask(Task.Pairs, 0, 0);
    return machine.floats[target / 8];
  });
}

/** Copies a patch to its place in a full matrix. */
export function placePatch(patch: Patch, data: Float64Array, width: number): void {
  const { values, stride, firstRow, rows, firstColumn, columns } = patch;
  for (let row = 0; row < rows; row++) {
    copyRun(values, row * stride, columns, data, (firstRow + row) * width + firstColumn);
  }
}

/** A view costs more than a short loop. */
export function copyRun<Values extends Float64Array | Int32Array>(
  from: Values,
  start: number,
  count: number,
  to: Values,
  at: number,
): void {
  if (count > 48) to.set(from.subarray(start, start + count), at);
  else for (let i = 0; i < count; i++) to[at + i] = from[start + i];
}
