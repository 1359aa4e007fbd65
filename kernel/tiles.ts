// The coarsest sketches, eight rows to a tile: for each pair of coordinates, rows 0–3 and then rows 4–7.
import { PANEL_ROWS } from "./codes";
import { sketchAt } from "./sketch";
import { selfProduct } from "./sketch-norms";
import { indexed, levelAt, setInt, sketch } from "./state";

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

/** What a tile needs of a query. Its coarsest sketch follows in memory. */
@unmanaged
export class TileQuery {
  threshold: u32;
  selfProduct: u32;
}

const SKETCH_OFFSET: usize = 16;

// @inline
export function sketchOf(query: TileQuery): usize {
  return changetype<usize>(query) + SKETCH_OFFSET;
}

export function tileQueryBytes(): usize {
  return SKETCH_OFFSET + ((<usize>levelAt(0).width) << 1);
}

/** Eight 16-bit lanes: all ones for each row of the tile that is within the query's threshold. */
// @inline
function passing<N>(front: v128, back: v128, selves: usize, query: usize): v128 {
  const norm = changetype<N>(0);
  const own = v128.load32_splat(query, offsetof<TileQuery>("selfProduct"));
  const threshold = v128.load32_splat(query, offsetof<TileQuery>("threshold"));
  return i16x8.narrow_i32x4_s(
    i32x4.le_u(norm.distances(front, i32x4.add(v128.load(selves), own)), threshold),
    i32x4.le_u(norm.distances(back, i32x4.add(v128.load(selves, 16), own)), threshold),
  );
}

/**
 * Tests `count` tiles from position `first` against four queries, or against `a` alone.
 * Query i gets a byte for each tile, at `masks + 32 i`, with a bit for each row that may be within its threshold.
 */
// @inline
function testTiles<N>(first: i32, count: i32, a: usize, b: usize, c: usize, d: usize, four: bool, masks: usize): void {
  const norm = changetype<N>(0);
  const level = levelAt(0);
  const bytes = (<usize>level.width) << 1;
  let column = sketchAt(level, level.rows, first);
  let selves = sketch.selfProducts + ((<usize>first) << 2);
  for (let mask = masks; mask < masks + count; mask++, selves += PANEL_ROWS * 4) {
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
    store<u8>(mask, i16x8.bitmask(passing<N>(a0, a1, selves, a)));
    if (four) {
      store<u8>(mask, i16x8.bitmask(passing<N>(b0, b1, selves, b)), 32);
      store<u8>(mask, i16x8.bitmask(passing<N>(c0, c1, selves, c)), 64);
      store<u8>(mask, i16x8.bitmask(passing<N>(d0, d1, selves, d)), 96);
    }
  }
}

export const MOST_TILES = 32;

export function testFour<N>(first: i32, count: i32, a: usize, b: usize, c: usize, d: usize, masks: usize): void {
  testTiles<N>(first, count, a, b, c, d, true, masks);
}

export function testOne<N>(first: i32, count: i32, a: usize, masks: usize): void {
  testTiles<N>(first, count, a, 0, 0, 0, false, masks);
}
