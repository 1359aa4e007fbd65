// The float64 measurement that every search ends in: one query against four rows at a time.
import { Collector } from "./collector";
import { metric, pointAt } from "./state";
import { sums } from "./terms";

/** Between looks at whether all four rows are already out of reach. */
const STRETCH_BYTES: usize = 32 * 8;

// @inline
function lanes(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** Measures four slots and offers those within the bound. `live` has a bit for each that is not a filler. */
// @inline
export function measureFour<T>(collector: Collector, s0: i32, s1: i32, s2: i32, s3: i32, live: i32): void {
  const query = collector.query;
  const p0 = pointAt(s0);
  const p1 = pointAt(s1);
  const p2 = pointAt(s2);
  const p3 = pointAt(s3);
  const bytes = metric.measuredBytes;
  const bound = f64x2.splat(collector.bound);
  let front = f64x2.splat(0);
  let back = front;
  let frontCount = front;
  let backCount = front;
  let at: usize = 0;
  while (true) {
    const end = sums.onlyGrow<T>() ? min(at + STRETCH_BYTES, bytes) : bytes;
    do {
      const value = v128.load64_splat(query + at);
      const first = lanes(p0 + at, p1 + at);
      const second = lanes(p2 + at, p3 + at);
      front = sums.add<T>(front, value, first, at);
      back = sums.add<T>(back, value, second, at);
      frontCount = sums.count<T>(frontCount, value, first, at);
      backCount = sums.count<T>(backCount, value, second, at);
      at += 8;
    } while (at < end);
    if (at >= bytes) break;
    if (i64x2.all_true(f64x2.gt(f64x2.pmin(front, back), bound))) return;
  }
  front = sums.total<T>(front, frontCount);
  back = sums.total<T>(back, backCount);
  // A NaN total, from a weight of 0 times an overflow, is not beyond the bound: its ending measures it again.
  const within = live & ~(i64x2.bitmask(f64x2.gt(front, bound)) | (i64x2.bitmask(f64x2.gt(back, bound)) << 2));
  if (!within) return;
  if (within & 1) collector.offer(f64x2.extract_lane(front, 0), s0);
  if (within & 2) collector.offer(f64x2.extract_lane(front, 1), s1);
  if (within & 4) collector.offer(f64x2.extract_lane(back, 0), s2);
  if (within & 8) collector.offer(f64x2.extract_lane(back, 1), s3);
}

export function measureRange<T>(collector: Collector, start: i32, end: i32): void {
  const last = end - 1;
  for (let slot = start; slot < end; slot += 4) {
    const live = (1 << min(end - slot, 4)) - 1;
    measureFour<T>(collector, slot, min(slot + 1, last), min(slot + 2, last), min(slot + 3, last), live);
  }
}
