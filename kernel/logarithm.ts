// Logarithms and powers of two numbers at once. The standard library takes them one at a time, at half the speed.

/** atanh(s) / s = 1 + s²/3 + s⁴/5 + …, highest term first. */
const ATANH_SERIES = memory.data<f64>([
  1 / 23.0,
  1 / 21.0,
  1 / 19.0,
  1 / 17.0,
  1 / 15.0,
  1 / 13.0,
  1 / 11.0,
  1 / 9.0,
  1 / 7.0,
  1 / 5.0,
  1 / 3.0,
  1,
]);
/** A float this large keeps a whole number in its low bits. */
const WHOLE: f64 = 6755399441055744.0;
/** e to this power, and to its negative, is a normal number. */
const LARGEST_EXPONENT: f64 = 700;

/** a · b + c */
// @inline
export function timesPlus(a: v128, b: v128, c: f64): v128 {
  return f64x2.add(f64x2.mul(a, b), f64x2.splat(c));
}

/** Right to a few units in the last place. For 0 and subnormal numbers it gives about −709. */
// @inline
export function logarithm(x: v128): v128 {
  // x = m · 2ᵉ with m between √½ and √2, and ln m = 2 atanh((m − 1) / (m + 1)).
  const carry = reinterpret<i64>(1.0) - reinterpret<i64>(Math.SQRT1_2);
  const biased = i64x2.shr_u(i64x2.add(x, i64x2.splat(carry)), 52);
  const one = f64x2.splat(1);
  const m = i64x2.add(i64x2.sub(x, i64x2.shl(biased, 52)), one);
  const e = f64x2.sub(v128.or(biased, f64x2.splat(WHOLE)), f64x2.splat(WHOLE + 1023));
  const s = f64x2.div(f64x2.sub(m, one), f64x2.add(m, one));
  const square = f64x2.mul(s, s);
  const fourth = f64x2.mul(square, square);
  // Odd and even terms apart, so that neither waits on the other.
  let odd = v128.load64_splat(ATANH_SERIES);
  let even = v128.load64_splat(ATANH_SERIES, 8);
  for (let at: usize = 16; at < 96; at += 16) {
    odd = f64x2.add(f64x2.mul(odd, fourth), v128.load64_splat(at, ATANH_SERIES));
    even = f64x2.add(f64x2.mul(even, fourth), v128.load64_splat(at, ATANH_SERIES + 8));
  }
  const series = f64x2.add(f64x2.mul(odd, square), even);
  return f64x2.add(f64x2.mul(e, f64x2.splat(Math.LN2)), f64x2.mul(f64x2.add(s, s), series));
}

// @inline
function exponential(y: v128): v128 {
  // eʸ = 2ⁿ · eᶠ with |f| ≤ ½ ln 2, and eᶠ is Padé's ratio of degree 6: (even + odd) / (even − odd).
  const shifted = timesPlus(y, f64x2.splat(Math.LOG2E), WHOLE);
  const f = f64x2.sub(y, f64x2.mul(f64x2.sub(shifted, f64x2.splat(WHOLE)), f64x2.splat(Math.LN2)));
  const square = f64x2.mul(f, f);
  const even = timesPlus(timesPlus(f64x2.add(square, f64x2.splat(840)), square, 75600), square, 665280);
  const odd = f64x2.mul(f, timesPlus(timesPlus(f64x2.splat(42), square, 10080), square, 332640));
  return i64x2.add(f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd)), i64x2.shl(shifted, 52));
}

/** baseᵖ for a base of 0 or more, to about 2⁻⁵² · (1 + |p ln base|) of its size. */
export function anyPower(base: v128, p: f64): v128 {
  const isPositive = f64x2.gt(base, f64x2.splat(0));
  const log = v128.and(logarithm(base), isPositive);
  const power = v128.and(exponential(f64x2.mul(log, f64x2.splat(p))), isPositive);
  const isExtreme = f64x2.gt(f64x2.abs(log), f64x2.splat(p > 1 ? LARGEST_EXPONENT / p : LARGEST_EXPONENT));
  if (!v128.any_true(isExtreme)) return power;
  // Lane by lane, so that a pair's distance does not depend on the pair beside it.
  return v128.bitselect(f64x2(f64x2.extract_lane(base, 0) ** p, f64x2.extract_lane(base, 1) ** p), power, isExtreme);
}
