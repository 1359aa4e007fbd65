// A panel is eight rows packed column by column, so that a column of it is four vectors.
import { PANEL_ROWS } from "./codes";
import { metric } from "./state";
import { sums } from "./terms";

/** The last panel is filled out with copies of the last row. */
export function packPanels(rows: usize, count: i32, rowBytes: usize, bytes: usize, panels: usize): void {
  for (let row = 0; row < ((count + PANEL_ROWS - 1) & -PANEL_ROWS); row++) {
    const from = rows + <usize>min(row, count - 1) * rowBytes;
    const to = panels + <usize>(row & -PANEL_ROWS) * bytes + ((<usize>(row & (PANEL_ROWS - 1))) << 3);
    for (let at: usize = 0; at < bytes; at += 8) store<u64>(to + at * PANEL_ROWS, load<u64>(from + at));
  }
}

/** The totals of rows `a` and `b` against half a panel (four rows), each written as two vectors. */
// @inline
function tile<T>(a: usize, b: usize, panel: usize, bytes: usize, toA: usize, toB: usize): void {
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let countA0 = a0;
  let countA1 = a0;
  let countB0 = a0;
  let countB1 = a0;
  let column = panel;
  let at: usize = 0;
  do {
    const front = v128.load(column);
    const back = v128.load(column, 16);
    const valueA = v128.load64_splat(a + at);
    a0 = sums.add<T>(a0, valueA, front, at);
    a1 = sums.add<T>(a1, valueA, back, at);
    countA0 = sums.count<T>(countA0, valueA, front, at);
    countA1 = sums.count<T>(countA1, valueA, back, at);
    const valueB = v128.load64_splat(b + at);
    b0 = sums.add<T>(b0, valueB, front, at);
    b1 = sums.add<T>(b1, valueB, back, at);
    countB0 = sums.count<T>(countB0, valueB, front, at);
    countB1 = sums.count<T>(countB1, valueB, back, at);
    column += PANEL_ROWS * 8;
    at += 8;
  } while (at < bytes);
  v128.store(toA, sums.total<T>(a0, countA0));
  v128.store(toA, sums.total<T>(a1, countA1), 16);
  v128.store(toB, sums.total<T>(b0, countB0));
  v128.store(toB, sums.total<T>(b1, countB1), 16);
}

export function panelTotals<T>(rows: usize, count: i32, panel: usize, target: usize, targetBytes: usize): void {
  const rowBytes = metric.rowBytes;
  const bytes = metric.measuredBytes;
  for (let row = 0; row < count; row += 2) {
    const a = rows + <usize>row * rowBytes;
    const toA = target + <usize>row * targetBytes;
    const next = <usize>(row + 1 < count);
    for (let half: usize = 0; half < 64; half += 32) {
      tile<T>(a, a + next * rowBytes, panel + half, bytes, toA + half, toA + next * targetBytes + half);
    }
  }
}
