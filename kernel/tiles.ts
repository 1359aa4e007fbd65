// The coarsest sketches, eight rows to a tile: for each pair of coordinates, rows 0–3 and then rows 4–7.
import { PANEL_ROWS } from "./codes";
import { sketchAt } from "./sketch";
import { selfProduct } from "./sketch-norms";
import { indexed, levelAt, setInt, sketch } from "./state";
import { SKETCH_OFFSET, Walker } from "./walker";

/** Rewrites the sketches as tiles, in place, once the tree has ordered them. */
export function packTiles<N>(scratch: usize): void {
  const level = levelAt(0);
  const bytes = (<usize>level.width) << 1;
  for (let first = 0; first < indexed.slots; first += PANEL_ROWS) {
    const tile = sketchAt(level, level.rows, first);
    for (let at: usize = 0; at < bytes * PANEL_ROWS; at += 16) {
      v128.store(scratch + at, changetype<N>(0).tiled(v128.load(tile + at)));
    }
    for (let row: usize = 0; row < <usize>PANEL_ROWS; row++) {
      setInt(sketch.selfProducts, first + <i32>row, selfProduct<N>(tile + row * bytes, bytes));
    }
    for (let row: usize = 0; row < <usize>PANEL_ROWS; row++) {
      const from = scratch + row * bytes;
      for (let at: usize = 0; at < bytes; at += 4)
        store<u32>(tile + at * PANEL_ROWS + (row << 2), load<u32>(from + at));
    }
  }
}

export const MOST_TILES = 32;
/** A query's result: a byte of bits for each tile, then a u32 distance for each row. */
export const RESULT_BYTES: usize = MOST_TILES + MOST_TILES * PANEL_ROWS * 4;

/** Writes a tile's distances, and a bit for each row that is within the walker's threshold. */
// @inline
function report<N>(front: v128, back: v128, selves: usize, walker: usize, result: usize, tile: usize): void {
  const norm = changetype<N>(0);
  const own = v128.load32_splat(walker, offsetof<Walker>("selfProduct"));
  const threshold = v128.load32_splat(walker, offsetof<Walker>("threshold"));
  const first = norm.distances(front, i32x4.add(v128.load(selves), own));
  const second = norm.distances(back, i32x4.add(v128.load(selves, 16), own));
  v128.store(result + (tile << 5), first, MOST_TILES);
  v128.store(result + (tile << 5), second, MOST_TILES + 16);
  store<u8>(
    result + tile,
    i16x8.bitmask(i16x8.narrow_i32x4_s(i32x4.le_u(first, threshold), i32x4.le_u(second, threshold))),
  );
}

/** Tests `count` tiles from position `first` against four walkers, or against `a` alone. */
// @inline
function testTiles<N>(
  first: i32,
  count: i32,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  four: bool,
  results: usize,
): void {
  const norm = changetype<N>(0);
  const level = levelAt(0);
  const bytes = (<usize>level.width) << 1;
  let column = sketchAt(level, level.rows, first);
  let selves = sketch.selfProducts + ((<usize>first) << 2);
  for (let tile: usize = 0; tile < <usize>count; tile++, selves += PANEL_ROWS * 4) {
    let a0 = i32x4.splat(0);
    let a1 = a0;
    let b0 = a0;
    let b1 = a0;
    let c0 = a0;
    let c1 = a0;
    let d0 = a0;
    let d1 = a0;
    let at: usize = 0;
    do {
      const front = v128.load(column);
      const back = v128.load(column, 16);
      let pair = v128.load32_splat(a + at, SKETCH_OFFSET);
      a0 = norm.addCross(a0, front, pair);
      a1 = norm.addCross(a1, back, pair);
      if (four) {
        pair = v128.load32_splat(b + at, SKETCH_OFFSET);
        b0 = norm.addCross(b0, front, pair);
        b1 = norm.addCross(b1, back, pair);
        pair = v128.load32_splat(c + at, SKETCH_OFFSET);
        c0 = norm.addCross(c0, front, pair);
        c1 = norm.addCross(c1, back, pair);
        pair = v128.load32_splat(d + at, SKETCH_OFFSET);
        d0 = norm.addCross(d0, front, pair);
        d1 = norm.addCross(d1, back, pair);
      }
      column += PANEL_ROWS * 4;
      at += 4;
    } while (at < bytes);
    report<N>(a0, a1, selves, a, results, tile);
    if (four) {
      report<N>(b0, b1, selves, b, results + RESULT_BYTES, tile);
      report<N>(c0, c1, selves, c, results + 2 * RESULT_BYTES, tile);
      report<N>(d0, d1, selves, d, results + 3 * RESULT_BYTES, tile);
    }
  }
}

export function testFour<N>(first: i32, count: i32, a: usize, b: usize, c: usize, d: usize, results: usize): void {
  testTiles<N>(first, count, a, b, c, d, true, results);
}

export function testOne<N>(first: i32, count: i32, a: usize, results: usize): void {
  testTiles<N>(first, count, a, 0, 0, 0, false, results);
}
