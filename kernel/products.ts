// Matrix products, all on one tile of four rows by four columns. Rows are taken four at a time, so every
// operand has room up to a multiple of four; what lands in that padding is never read.
import { PANEL_ROWS } from "./codes";

// @inline
export function put(at: usize, value: v128, adds: bool): void {
  v128.store(at, adds ? f64x2.add(v128.load(at), value) : value);
}

/** Four rows of A · B, four columns wide. A's values lie `down` bytes apart from row to row, and `along` within one. */
// @inline
function tile(
  a: usize,
  down: usize,
  along: usize,
  b: usize,
  step: usize,
  depth: i32,
  to: usize,
  toStep: usize,
  adds: bool,
): void {
  let front0 = f64x2.splat(0);
  let front1 = front0;
  let front2 = front0;
  let front3 = front0;
  let back0 = front0;
  let back1 = front0;
  let back2 = front0;
  let back3 = front0;
  const end = b + <usize>depth * step;
  do {
    const front = v128.load(b);
    const back = v128.load(b, 16);
    let value = v128.load64_splat(a);
    front0 = f64x2.add(front0, f64x2.mul(value, front));
    back0 = f64x2.add(back0, f64x2.mul(value, back));
    value = v128.load64_splat(a + down);
    front1 = f64x2.add(front1, f64x2.mul(value, front));
    back1 = f64x2.add(back1, f64x2.mul(value, back));
    value = v128.load64_splat(a + 2 * down);
    front2 = f64x2.add(front2, f64x2.mul(value, front));
    back2 = f64x2.add(back2, f64x2.mul(value, back));
    value = v128.load64_splat(a + 3 * down);
    front3 = f64x2.add(front3, f64x2.mul(value, front));
    back3 = f64x2.add(back3, f64x2.mul(value, back));
    a += along;
    b += step;
  } while (b < end);
  put(to, front0, adds);
  put(to + 16, back0, adds);
  put(to + toStep, front1, adds);
  put(to + toStep + 16, back1, adds);
  put(to + 2 * toStep, front2, adds);
  put(to + 2 * toStep + 16, back2, adds);
  put(to + 3 * toStep, front3, adds);
  put(to + 3 * toStep + 16, back3, adds);
}

/** Adds rowsᵀ · rows to the lower triangle of `products`. Both have rows of `stride` bytes, a multiple of 32. */
export function addCrossProducts(rows: usize, count: i32, stride: usize, products: usize): void {
  for (let i: usize = 0; i < stride; i += 32) {
    for (let j: usize = 0; j <= i; j += 32) {
      tile(rows + i, 8, stride, rows + j, stride, count, products + (i >> 3) * stride + j, stride, true);
    }
  }
}

/** target = rows · factor. The factor's rows are the target's `rowBytes` padded to 32; the target's have no padding. */
export function multiplyRows(
  rows: usize,
  count: i32,
  columns: i32,
  stride: usize,
  factor: usize,
  target: usize,
  rowBytes: usize,
): void {
  const step = (rowBytes + 31) & ~31;
  for (let row: usize = 0; row < <usize>count; row += 4) {
    // From the right, so that the padding that spills into the next row is then overwritten.
    for (let j = step; j > 0; ) {
      j -= 32;
      tile(rows + row * stride, stride, 8, factor + j, step, columns, target + row * rowBytes + j, rowBytes, false);
    }
  }
}

/** Each row's dot products with the eight rows of a panel (see pairs.ts). Row i's go to `target + i * targetBytes`. */
export function panelProducts(
  rows: usize,
  count: i32,
  rowBytes: usize,
  panel: usize,
  columns: i32,
  target: usize,
  targetBytes: usize,
): void {
  for (let row: usize = 0; row < <usize>count; row += 4) {
    for (let half: usize = 0; half < 64; half += 32) {
      tile(
        rows + row * rowBytes,
        rowBytes,
        8,
        panel + half,
        PANEL_ROWS * 8,
        columns,
        target + row * targetBytes + half,
        targetBytes,
        false,
      );
    }
  }
}
