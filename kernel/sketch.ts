// A sketch is a short row of 16-bit integers whose distances never overstate those of the rows themselves.
//
// Claim. Let ‖·‖ be the sketch's norm (1 or 2), with the metric's column scales, and S(x) a level's sketch
// of row x. Then ‖S(x) − S(y)‖ ≤ steps · ‖x − y‖ + margin, for all finite x and y.
//
// Proof. In exact arithmetic S is these maps in turn, and but for the last none lengthens a difference:
//  1. Take off the centre, and scale the columns: differences are those that the norm measures.
//  2. Clamp each column to ±clamp. Two values only come closer by it.
//  3. Under norm 2, keep the coordinates along orthonormal axes (Bessel's inequality). Under norm 1, add up
//     groups of columns (the triangle inequality). A level may also keep the columns as they are.
//  4. Multiply by `steps`, which is the factor in the claim, and clamp to ±SKETCH_LIMIT, as in 2.
//  5. Round, which moves a coordinate by at most 1/2.
// In float64, step 1 errs by 2⁻⁵² of a value that step 2 bounds, and step 3 sums at most d terms, so a
// coordinate errs by less than (d + 4) · 2⁻⁵³ · d · clamp · steps. The host keeps that below 1/20 (see
// filter-plan.ts). So a coordinate of a difference is off by less than 2 · (1/2 + 1/20) = 1.1, and the margin
// is 1.1 · √width or 1.1 · width. The axes are orthonormal to about 1e-13, and the metric's own sum errs by
// d · 2⁻⁵³; the factor ROUNDING in `thresholdOf` covers both. ∎
//
// Packed bits skip all this: a coordinate counts a group's set bits, exactly, and the margin is 0.
//
// Sketch distances are summed in integers that wrap around. Read as unsigned, a wrapped sum is smaller than
// the true one, so overflow can only keep a row, never discard one.
import { PANEL_ROWS, SKETCH_BLOCK, SKETCH_LIMIT, Term } from "./codes";
import { panelProducts } from "./products";
import { floatAt, Level, levelAt, metric, setFloat, sketch } from "./state";

const ROUNDING: f64 = 1 + 1e-6;

/** The largest sketch distance, squared under norm 2, of a row whose difference from the query is within `reach`. */
export function thresholdOf(level: Level, reach: f64): u32 {
  const steps = reach * level.steps * ROUNDING + level.margin;
  const threshold = sketch.norm === 2 ? steps * steps : steps;
  return threshold < <f64>u32.MAX_VALUE ? <u32>threshold : u32.MAX_VALUE;
}

// @inline
export function sketchAt(level: Level, sketches: usize, index: i32): usize {
  return sketches + <usize>index * ((<usize>level.width) << 1);
}

/** A centred row is padded to whole vectors of the sketch. */
function centredBytes(): usize {
  return (metric.measuredBytes + 63) & ~63;
}

export function sketchScratchBytes(): usize {
  return <usize>SKETCH_BLOCK * (centredBytes() + ((<usize>sketch.axisCount) << 3)) + centredBytes();
}

function centre(row: usize, to: usize): void {
  const bytes = metric.measuredBytes;
  const center = sketch.center;
  const scales = metric.scales;
  const high = f64x2.splat(sketch.clamp);
  const low = f64x2.neg(high);
  for (let at: usize = 0; at < bytes; at += 16) {
    const scaled = f64x2.mul(f64x2.sub(v128.load(row + at), v128.load(center + at)), v128.load(scales + at));
    v128.store(to + at, f64x2.pmin(high, f64x2.pmax(low, scaled)));
  }
  for (let at = bytes; at < centredBytes(); at += 8) store<f64>(to + at, 0);
}

// @inline
function roundTwo(coordinates: usize, steps: v128): v128 {
  const limit = f64x2.splat(SKETCH_LIMIT);
  const clamped = f64x2.pmin(limit, f64x2.pmax(f64x2.neg(limit), f64x2.mul(v128.load(coordinates), steps)));
  // Adding 1.5 · 2⁵² leaves the nearest integer in the low bits.
  return f64x2.add(clamped, f64x2.splat(6755399441055744.0));
}

function round(coordinates: usize, level: Level, to: usize): void {
  const steps = f64x2.splat(level.steps);
  for (let i: usize = 0; i < <usize>level.width; i += 4) {
    const front = roundTwo(coordinates + (i << 3), steps);
    const four = i32x4.shuffle(front, roundTwo(coordinates + (i << 3) + 16, steps), 0, 2, 4, 6);
    v128.store64_lane(to + (i << 1), i16x8.narrow_i32x4_s(four, four), 0);
  }
}

function sumGroups(centred: usize, level: Level, to: usize): void {
  const columns = <i32>(metric.measuredBytes >> 3);
  for (let i = 0, column = 0; i < level.width; i++) {
    let sum: f64 = 0;
    for (const end = min(column + level.group, columns); column < end; column++) sum += floatAt(centred, column);
    setFloat(to, i, sum);
  }
}

function countGroups(row: usize, level: Level, to: usize): void {
  const group = level.group;
  for (let i = 0; i < level.width; i++) {
    const at = (<usize>((i * group) >> 6)) << 3;
    const bits: u64 = at < metric.measuredBytes ? load<u64>(row + at) >> ((i * group) & 63) : 0;
    store<i16>(to + ((<usize>i) << 1), <i16>popcnt(bits << (64 - group)));
  }
}

/** Sketches up to SKETCH_BLOCK rows at every level, into the levels' `queries` or `rows` from index `first`. */
export function sketchRows(rows: usize, first: i32, count: i32, areQueries: bool, scratch: usize): void {
  const isPacked = metric.term === Term.Bits;
  const centredRow = centredBytes();
  const rotatedRow = (<usize>sketch.axisCount) << 3;
  const rotated = scratch + <usize>SKETCH_BLOCK * centredRow;
  const grouped = rotated + <usize>SKETCH_BLOCK * rotatedRow;
  for (let i = 0; i < count && !isPacked; i++) {
    centre(rows + <usize>(first + i) * metric.rowBytes, scratch + <usize>i * centredRow);
  }
  for (let axis: usize = 0; axis < <usize>sketch.axisCount; axis += PANEL_ROWS) {
    const bytes = metric.measuredBytes;
    const panel = sketch.axes + axis * bytes;
    panelProducts(scratch, count, centredRow, panel, <i32>(bytes >> 3), rotated + (axis << 3), rotatedRow);
  }
  for (let depth = 0; depth < sketch.levels; depth++) {
    const level = levelAt(depth);
    for (let i = 0; i < count; i++) {
      const to = sketchAt(level, areQueries ? level.queries : level.rows, first + i);
      const centred = scratch + <usize>i * centredRow;
      if (isPacked) countGroups(rows + <usize>(first + i) * metric.rowBytes, level, to);
      else if (level.group === 0) round(rotated + <usize>i * rotatedRow, level, to);
      else if (level.group === 1) round(centred, level, to);
      else {
        sumGroups(centred, level, grouped);
        round(grouped, level, to);
      }
    }
  }
}
