// Column statistics, for scaling. The host passes rows through in pieces that stay in cache.
// A vector may reach past the end of a row. What lands in such a lane is padding that the host never reads.
import { put } from "./products";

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
