// Column statistics and narrow matrix products, for scaling. The host passes rows through in pieces that stay in cache.
// A vector may reach past the end of a row. What lands in such a lane is padding that the host never reads.

/**
 * Writes each value × factor − center to the target, and adds the rows to each column's running statistics, skipping NaN.
 * `record` holds seven rows of `stride` bytes: factors, centers, minima, maxima, counts, sums and squares.
 */
export function centerColumns(
  rows: usize,
  count: i32,
  columns: i32,
  target: usize,
  stride: usize,
  record: usize,
): void {
  const rowBytes = (<usize>columns) << 3;
  for (let column: usize = 0; column < rowBytes; column += 16) {
    const at = record + column;
    const factor = v128.load(at);
    const center = v128.load(at + stride);
    let minimum = v128.load(at + 2 * stride);
    let maximum = v128.load(at + 3 * stride);
    let present = i64x2.splat(0);
    let sum = f64x2.splat(0);
    let square = sum;
    let to = target + column;
    for (let from = rows + column, end = from + <usize>count * rowBytes; from < end; from += rowBytes) {
      const value = v128.load(from);
      const isNumber = f64x2.eq(value, value);
      const centered = f64x2.sub(f64x2.mul(value, factor), center);
      const term = v128.and(centered, isNumber);
      v128.store(to, centered);
      to += stride;
      minimum = f64x2.pmin(minimum, value);
      maximum = f64x2.pmax(maximum, value);
      present = i64x2.sub(present, isNumber);
      sum = f64x2.add(sum, term);
      square = f64x2.add(square, f64x2.mul(term, term));
    }
    v128.store(at + 2 * stride, minimum);
    v128.store(at + 3 * stride, maximum);
    put(at + 4 * stride, f64x2.convert_low_i32x4_s(i32x4.shuffle(present, present, 0, 2, 0, 2)), true);
    put(at + 5 * stride, sum, true);
    put(at + 6 * stride, square, true);
  }
}

// @inline
function put(at: usize, value: v128, adds: bool): void {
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

/** target = rows · square, where `square` and `rows` have rows of `stride` bytes and the target's have no padding. */
export function multiplyRows(rows: usize, count: i32, columns: i32, stride: usize, square: usize, target: usize): void {
  const rowBytes = (<usize>columns) << 3;
  for (let row: usize = 0; row < <usize>count; row += 4) {
    // From the right, so that the padding that spills into the next row is then overwritten.
    for (let j = stride; j > 0; ) {
      j -= 32;
      tile(rows + row * stride, stride, 8, square + j, stride, columns, target + row * rowBytes + j, rowBytes, false);
    }
  }
}
