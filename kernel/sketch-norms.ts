// The two norms of sketches. A tile holds two coordinates of a row in each 32-bit lane, and finds a distance
// as self(a) + self(b) − 2 cross(a, b), so that its inner loop is two instructions.

/** |a − b|² = a·a + b·b − 2 a·b. Tiles hold −2a, which fits since coordinates stay within ±SKETCH_LIMIT. */
@unmanaged
export class SquaredNorm {
  /** Adds eight coordinates of a difference to four partial sums. */
  @inline addGaps(sums: v128, gaps: v128): v128 {
    return i32x4.add(sums, i32x4.dot_i16x8_s(gaps, gaps));
  }
  @inline addSelf(sums: v128, values: v128): v128 {
    return this.addGaps(sums, values);
  }
  @inline tiled(values: v128): v128 {
    return i16x8.mul(values, i16x8.splat(-2));
  }
  @inline addCross(sums: v128, tiled: v128, query: v128): v128 {
    return i32x4.add(sums, i32x4.dot_i16x8_s(tiled, query));
  }
  @inline distances(cross: v128, selves: v128): v128 {
    return i32x4.add(cross, selves);
  }
}

/** Σ|a − b| = Σa + Σb − 2 Σmin(a, b). Tiles sum in 16 bits, so their distances are modulo 2¹⁶. */
@unmanaged
export class AbsoluteNorm {
  @inline addGaps(sums: v128, gaps: v128): v128 {
    return this.addSelf(sums, i16x8.abs(gaps));
  }
  @inline addSelf(sums: v128, values: v128): v128 {
    return i32x4.add(sums, i32x4.dot_i16x8_s(values, i16x8.splat(1)));
  }
  @inline tiled(values: v128): v128 {
    return values;
  }
  @inline addCross(sums: v128, tiled: v128, query: v128): v128 {
    return i16x8.add(sums, i16x8.min_s(tiled, query));
  }
  @inline distances(cross: v128, selves: v128): v128 {
    return v128.and(i32x4.add(i32x4.dot_i16x8_s(cross, i16x8.splat(-2)), selves), i32x4.splat(0xffff));
  }
}

// @inline
export function laneSum(sums: v128): u32 {
  const halves = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

export function selfProduct<N>(sketch: usize, bytes: usize): u32 {
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) sums = changetype<N>(0).addSelf(sums, v128.load(sketch + at));
  return laneSum(sums);
}

// @inline
export function sketchDistance<N>(a: usize, b: usize, bytes: usize): u32 {
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    sums = changetype<N>(0).addGaps(sums, i16x8.sub(v128.load(a + at), v128.load(b + at)));
  }
  return laneSum(sums);
}
