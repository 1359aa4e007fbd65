// What each metric adds up. The two lanes of a vector are two different pairs of rows, never two columns,
// so every pair is summed from its first column to its last, exactly as a plain loop would.
//
//   add(sum, a, b, at)     the sum after one more column, which is at byte `at` of the row
//   count(sum, a, b, at)   optional: a second sum, for ratios
//   total(sum, count)      optional: the total, where it is not the sum itself
//
// A term with no `total` never decreases, so measuring may stop once it passes the bound.
import { anyPower, logarithm, timesPlus } from "./logarithm";
import { metric } from "./state";

// @inline
function gap(a: v128, b: v128): v128 {
  return f64x2.abs(f64x2.sub(a, b));
}

// @inline
function squaredGap(a: v128, b: v128): v128 {
  const difference = f64x2.sub(a, b);
  return f64x2.mul(difference, difference);
}

// @inline
function weightAt(at: usize): v128 {
  return v128.load64_splat(metric.weights + at);
}

/** 1 and 0 from a comparison. */
// @inline
function ones(mask: v128): v128 {
  return v128.and(mask, f64x2.splat(1));
}

/** Zero where the value is NaN. */
// @inline
function orZero(value: v128): v128 {
  return v128.and(value, f64x2.eq(value, value));
}

// @inline
function bothPresent(a: v128, b: v128): v128 {
  return v128.and(f64x2.eq(a, a), f64x2.eq(b, b));
}

// @inline
function power(base: v128, p: f64): v128 {
  const halves = <i32>(p * 2);
  if (<f64>halves !== p * 2) return anyPower(base, p);
  let result = halves & 1 ? f64x2.sqrt(base) : f64x2.splat(1);
  let square = base;
  for (let whole = halves >> 1; whole; whole >>= 1) {
    if (whole & 1) result = f64x2.mul(result, square);
    square = f64x2.mul(square, square);
  }
  return result;
}

/** (a ln(a/m) + b ln(b/m)) / 2 with m = (a + b) / 2. */
function divergence(a: v128, b: v128): v128 {
  const sum = f64x2.add(a, b);
  const logA = logarithm(f64x2.div(f64x2.add(a, a), sum));
  const logB = logarithm(f64x2.div(f64x2.add(b, b), sum));
  const direct = f64x2.add(f64x2.mul(a, logA), f64x2.mul(b, logB));
  // The logarithms cancel when a is near b; their series does not.
  const t = f64x2.div(f64x2.sub(a, b), sum);
  const u = f64x2.mul(t, t);
  const tail = timesPlus(timesPlus(timesPlus(f64x2.splat(1 / 132.0), u, 1 / 90.0), u, 1 / 56.0), u, 1 / 30.0);
  const series = f64x2.mul(f64x2.mul(sum, u), timesPlus(timesPlus(tail, u, 1 / 12.0), u, 0.5));
  return f64x2.mul(orZero(v128.bitselect(direct, series, f64x2.gt(u, f64x2.splat(0.0025)))), f64x2.splat(0.5));
}

@unmanaged
export class Squares {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.add(sum, squaredGap(a, b));
  }
}

@unmanaged
export class WeightedSquares {
  @inline add(sum: v128, a: v128, b: v128, at: usize): v128 {
    return f64x2.add(sum, f64x2.mul(weightAt(at), squaredGap(a, b)));
  }
}

/** Squares over the columns that both rows have, scaled up to all columns. Those are counted in integers. */
@unmanaged
export class SharedSquares {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.add(sum, f64x2.pmax(f64x2.splat(0), squaredGap(a, b)));
  }
  @inline count(sum: v128, a: v128, b: v128, _at: usize): v128 {
    const difference = f64x2.sub(a, b);
    return i32x4.sub(sum, f64x2.eq(difference, difference));
  }
  @inline total(sum: v128, count: v128): v128 {
    const shared = f64x2.convert_low_i32x4_s(i32x4.shuffle(count, count, 0, 2, 0, 2));
    const scaled = f64x2.mul(f64x2.div(sum, shared), f64x2.splat(<f64>metric.givenColumns));
    return f64x2.pmin(f64x2.splat(Infinity), scaled);
  }
}

@unmanaged
export class Absolute {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.add(sum, gap(a, b));
  }
}

@unmanaged
export class WeightedAbsolute {
  @inline add(sum: v128, a: v128, b: v128, at: usize): v128 {
    return f64x2.add(sum, f64x2.mul(weightAt(at), gap(a, b)));
  }
}

@unmanaged
export class Largest {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.pmax(sum, gap(a, b));
  }
}

@unmanaged
export class Powers {
  @inline add(sum: v128, a: v128, b: v128, at: usize): v128 {
    return f64x2.add(sum, f64x2.mul(weightAt(at), power(gap(a, b), metric.parameter)));
  }
}

@unmanaged
export class Canberra {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.add(sum, orZero(f64x2.div(gap(a, b), f64x2.add(f64x2.abs(a), f64x2.abs(b)))));
  }
}

@unmanaged
export class BrayCurtis {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.add(sum, gap(a, b));
  }
  @inline count(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.add(sum, f64x2.abs(f64x2.add(a, b)));
  }
  @inline total(sum: v128, count: v128): v128 {
    return orZero(f64x2.div(sum, count));
  }
}

@unmanaged
export class JensenShannon {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.add(sum, divergence(a, b));
  }
}

@unmanaged
export class Unequal {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    return f64x2.add(sum, ones(f64x2.ne(a, b)));
  }
}

/** A column with range 0, as a category has, counts 1 when the values differ. Rows that share no column are at 1. */
@unmanaged
export class Gower {
  @inline add(sum: v128, a: v128, b: v128, at: usize): v128 {
    const range = load<f64>(metric.weights + metric.measuredBytes + at);
    const share = range > 0 ? f64x2.div(gap(a, b), f64x2.splat(range)) : ones(f64x2.gt(gap(a, b), f64x2.splat(0)));
    return f64x2.add(sum, orZero(f64x2.mul(weightAt(at), share)));
  }
  @inline count(sum: v128, a: v128, b: v128, at: usize): v128 {
    return f64x2.add(sum, v128.and(bothPresent(a, b), weightAt(at)));
  }
  @inline total(sum: v128, count: v128): v128 {
    return v128.bitselect(f64x2.div(sum, count), f64x2.splat(1), f64x2.gt(count, f64x2.splat(0)));
  }
}

/** The bits that differ. The sum is kept as integers, two to a pair. */
@unmanaged
export class Bits {
  @inline add(sum: v128, a: v128, b: v128, _at: usize): v128 {
    const counts = i16x8.extadd_pairwise_i8x16_u(i8x16.popcnt(v128.xor(a, b)));
    return i32x4.add(sum, i32x4.extadd_pairwise_i16x8_s(counts));
  }
  @inline total(sum: v128, _count: v128): v128 {
    const joined = i32x4.add(sum, i64x2.shr_u(sum, 32));
    return f64x2.convert_low_i32x4_s(i32x4.shuffle(joined, joined, 0, 2, 0, 2));
  }
}

/** Two pairs' running sums under the term T. */
export namespace sums {
  // @inline
  export function add<T>(sum: v128, a: v128, b: v128, at: usize): v128 {
    return changetype<T>(0).add(sum, a, b, at);
  }

  // @inline
  export function count<T>(sum: v128, a: v128, b: v128, at: usize): v128 {
    const term = changetype<T>(0);
    if (isDefined(term.count)) return term.count(sum, a, b, at);
    return sum;
  }

  // @inline
  export function total<T>(sum: v128, count: v128): v128 {
    const term = changetype<T>(0);
    if (isDefined(term.total)) return term.total(sum, count);
    return sum;
  }

  // @inline
  export function onlyGrow<T>(): bool {
    const term = changetype<T>(0);
    return !isDefined(term.total);
  }
}
