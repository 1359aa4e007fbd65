// The float64 measurement of one query, against four rows at a time.
import { entered, MOST_ADDED, Shortlist } from "./shortlist";
import { intAt, metric, pointAt } from "./state";
import { sums } from "./terms";

/** Between looks at whether all four rows are already out of reach. */
const STRETCH_BYTES: usize = 32 * 8;

// @inline
function lanes(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** Of four points with their slots, enters at `end` those of the first `count` within the bound. Returns the new end. */
// @inline
function measureFour<T>(
  query: usize,
  bytes: usize,
  bound: v128,
  p0: usize,
  p1: usize,
  p2: usize,
  p3: usize,
  s0: i32,
  s1: i32,
  s2: i32,
  s3: i32,
  count: i32,
  end: usize,
): usize {
  let front = f64x2.splat(0);
  let back = front;
  let frontCount = front;
  let backCount = front;
  let at: usize = 0;
  while (true) {
    const stop = sums.onlyGrow<T>() ? min(at + STRETCH_BYTES, bytes) : bytes;
    do {
      const value = v128.load64_splat(query + at);
      const first = lanes(p0 + at, p1 + at);
      const second = lanes(p2 + at, p3 + at);
      front = sums.add<T>(front, value, first, at);
      back = sums.add<T>(back, value, second, at);
      frontCount = sums.count<T>(frontCount, value, first, at);
      backCount = sums.count<T>(backCount, value, second, at);
      at += 8;
    } while (at < stop);
    if (at >= bytes) break;
    if (i64x2.all_true(f64x2.gt(f64x2.pmin(front, back), bound))) return end;
  }
  front = sums.total<T>(front, frontCount);
  back = sums.total<T>(back, backCount);
  // A NaN total, from a weight of 0 times an overflow, is not beyond the bound: its ending measures it again.
  const beyond = i64x2.bitmask(f64x2.gt(front, bound)) | (i64x2.bitmask(f64x2.gt(back, bound)) << 2);
  const within = ~beyond & ((1 << min(count, 4)) - 1);
  let next = entered(end, f64x2.extract_lane(front, 0), s0, within);
  next = entered(next, f64x2.extract_lane(front, 1), s1, within >> 1);
  next = entered(next, f64x2.extract_lane(back, 0), s2, within >> 2);
  return entered(next, f64x2.extract_lane(back, 1), s3, within >> 3);
}

/** It reads up to SPARE_ROWS rows past the end, which costs less than stopping short. */
export function measureRange<T>(shortlist: Shortlist, start: i32, end: i32): void {
  const query = shortlist.query;
  const bytes = metric.measuredBytes;
  const step = metric.rowBytes;
  let p = pointAt(start);
  for (let s = start; s < end; ) {
    const bound = f64x2.splat(shortlist.bound);
    let next = shortlist.end;
    for (const stop = min(s + MOST_ADDED, end); s < stop; s += 4, p += 4 * step) {
      next = measureFour<T>(
        query,
        bytes,
        bound,
        p,
        p + step,
        p + 2 * step,
        p + 3 * step,
        s,
        s + 1,
        s + 2,
        s + 3,
        end - s,
        next,
      );
    }
    if (next !== shortlist.end) shortlist.absorb(next);
  }
}

export function measureList<T>(shortlist: Shortlist, slots: usize, count: i32): void {
  const last = count - 1;
  for (let i = 0; i < count; i += 4) {
    const s0 = intAt(slots, i);
    const s1 = intAt(slots, min(i + 1, last));
    const s2 = intAt(slots, min(i + 2, last));
    const s3 = intAt(slots, min(i + 3, last));
    const bound = f64x2.splat(shortlist.bound);
    const next = measureFour<T>(
      shortlist.query,
      metric.measuredBytes,
      bound,
      pointAt(s0),
      pointAt(s1),
      pointAt(s2),
      pointAt(s3),
      s0,
      s1,
      s2,
      s3,
      count - i,
      shortlist.end,
    );
    if (next !== shortlist.end) shortlist.absorb(next);
  }
}
