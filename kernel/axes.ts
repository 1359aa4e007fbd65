// Gram–Schmidt, on which the filter's bound rests: whatever comes in, the axes that go out are orthonormal or zero.

function dot(a: usize, b: usize, bytes: usize): f64 {
  let sums = f64x2.splat(0);
  let at: usize = 0;
  for (; at + 8 < bytes; at += 16) sums = f64x2.add(sums, f64x2.mul(v128.load(a + at), v128.load(b + at)));
  const last = at < bytes ? load<f64>(a + at) * load<f64>(b + at) : 0;
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1) + last;
}

function takeOff(axis: usize, other: usize, bytes: usize): void {
  const share = dot(axis, other, bytes);
  const shares = f64x2.splat(share);
  let at: usize = 0;
  for (; at + 8 < bytes; at += 16) {
    v128.store(axis + at, f64x2.sub(v128.load(axis + at), f64x2.mul(shares, v128.load(other + at))));
  }
  if (at < bytes) store<f64>(axis + at, load<f64>(axis + at) - share * load<f64>(other + at));
}

/** Scales the axis to length 1, or to 0 if it is no longer than `least`. Returns the length it had. */
function normalise(axis: usize, bytes: usize, least: f64): f64 {
  const length = sqrt(dot(axis, axis, bytes));
  const isKept = length > least && length < 1e100;
  for (let at: usize = 0; at < bytes; at += 8) store<f64>(axis + at, isKept ? load<f64>(axis + at) / length : 0);
  return length;
}

export function orthonormalise(axes: usize, count: i32, columns: i32): void {
  const bytes = (<usize>columns) << 3;
  for (let i = 0; i < count; i++) {
    const axis = axes + <usize>i * bytes;
    normalise(axis, bytes, 1e-100);
    // A pass that leaves most of the length has cancelled little, so its result is orthogonal to rounding.
    for (let pass = 0; pass < 3; pass++) {
      for (let other = axes; other < axis; other += bytes) takeOff(axis, other, bytes);
      if (normalise(axis, bytes, pass < 2 ? 1e-100 : 0.1) > 0.1) break;
    }
  }
}
