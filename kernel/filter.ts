// Search for many columns. A block of nearby queries walks the tree of sketches together, so that each leaf
// is read once for all who need it. A row must pass its leaf's box, the tile of the coarsest level and each
// finer level, and is then measured in float64. Each test is a lower bound (see sketch.ts) and only discards.
import { PANEL_ROWS, SKETCH_LIMIT } from "./codes";
import { scanSlots } from "./dispatch";
import { Shortlist } from "./shortlist";
import { laneSum } from "./sketch-norms";
import { indexed, intAt, search, sketch, tree } from "./state";
import { MOST_TILES, RESULT_BYTES, testFour, testOne } from "./tiles";
import { MOST_DEPTH, Node, nodeAt } from "./tree";
import { followNearest, receive, startWalker, WALKER_STORAGE_BYTES, Walker, walkerBytes } from "./walker";

/** A list's entry: a walker, and its distance to the box in hand. */
const ENTRY_BYTES: usize = 8;

export function filterScratchBytes(queries: i32): usize {
  return (
    4 * RESULT_BYTES + <usize>queries * (walkerBytes() + WALKER_STORAGE_BYTES + ENTRY_BYTES * 2 * (MOST_DEPTH + 1))
  );
}

// @inline
function addressAt(list: usize, index: i32): usize {
  return load<usize>(list + <usize>index * ENTRY_BYTES);
}

// @inline
function walkerAt(list: usize, index: i32): Walker {
  return changetype<Walker>(addressAt(list, index));
}

function searchLeaf<N>(start: i32, end: i32, list: usize, count: i32, results: usize): void {
  for (let first = start; first < end; first += MOST_TILES * PANEL_ROWS) {
    const last = min(first + MOST_TILES * PANEL_ROWS, end);
    const tiles = (last - first + PANEL_ROWS - 1) / PANEL_ROWS;
    for (let i = 0; i < count; ) {
      const taken = count - i >= 3 ? min(count - i, 4) : 1;
      const a = addressAt(list, i);
      if (taken === 1) testOne<N>(first, tiles, a, results);
      else
        testFour<N>(
          first,
          tiles,
          a,
          addressAt(list, i + 1),
          addressAt(list, i + 2),
          addressAt(list, i + taken - 1),
          results,
        );
      for (let result = results; result < results + <usize>taken * RESULT_BYTES; result += RESULT_BYTES) {
        receive<N>(walkerAt(list, i++), result, result + MOST_TILES, first, last);
      }
    }
  }
}

// @inline
function boxGaps(values: v128, low: usize, bytes: usize): v128 {
  return i16x8.sub(values, i16x8.min_s(i16x8.max_s(values, v128.load(low)), v128.load(low + bytes)));
}

/** Adds the entry to a list, but moves the list's end past it only if it is `kept`, which spares a branch. */
// @inline
function appended(end: usize, walker: Walker, distance: u32, kept: bool): usize {
  store<usize>(end, changetype<usize>(walker));
  store<u32>(end, distance, 4);
  return end + <usize>kept * ENTRY_BYTES;
}

/** The lists of the two sides are written after this node's own. */
function visit<N>(node: Node, list: usize, count: i32, free: usize, results: usize): void {
  const norm = changetype<N>(0);
  const bytes = (<usize>tree.axes) << 1;
  const leftList = free;
  const rightList = free + <usize>count * ENTRY_BYTES;
  let leftEnd = leftList;
  let rightEnd = rightList;
  let preferRight = 0;
  for (let i = 0; i < count; i++) {
    const walker = walkerAt(list, i);
    let leftSums = i32x4.splat(0);
    let rightSums = leftSums;
    for (let at: usize = 0; at < bytes; at += 16) {
      const values = v128.load(walker.sketch + at);
      leftSums = norm.addGaps(leftSums, boxGaps(values, node.boxes + at, bytes));
      rightSums = norm.addGaps(rightSums, boxGaps(values, node.boxes + 2 * bytes + at, bytes));
    }
    const left = laneSum(leftSums);
    const right = laneSum(rightSums);
    const threshold = walker.threshold;
    leftEnd = appended(leftEnd, walker, left, left <= threshold);
    rightEnd = appended(rightEnd, walker, right, right <= threshold);
    preferRight += <i32>(right < left);
  }
  const below = rightList + <usize>count * ENTRY_BYTES;
  for (let turn = 0; turn < 2; turn++) {
    const side = turn ^ <i32>(preferRight * 2 > count);
    const sideList = side ? rightList : leftList;
    const child = node.child(side);
    const start = changetype<usize>(child) ? -1 : node.edge(side);
    // Thresholds may have fallen since the list was made, and a query has already been through its home leaf.
    let end = sideList;
    const sideEnd = side ? rightEnd : leftEnd;
    for (let entry = sideList; entry < sideEnd; entry += ENTRY_BYTES) {
      const walker = walkerAt(entry, 0);
      const isNear = load<u32>(entry, 4) <= walker.threshold;
      end = appended(end, walker, 0, <bool>(<i32>isNear & <i32>(walker.home !== start)));
    }
    const remaining = <i32>((end - sideList) / ENTRY_BYTES);
    if (remaining === 0) continue;
    if (start < 0) visit<N>(child, sideList, remaining, below, results);
    else searchLeaf<N>(start, node.edge(side + 1), sideList, remaining, results);
  }
}

/** Whether the query lies so far out that its sketches would let nearly every row through. */
function isBeyondSketches(walker: Walker): bool {
  const across: u32 = sketch.norm === 2 ? <u32>9 * SKETCH_LIMIT * SKETCH_LIMIT : 4 * SKETCH_LIMIT;
  return walker.bound < Infinity && walker.threshold > across;
}

export function searchFilter<N>(shortlists: usize, count: i32, results: usize): void {
  const walkers = results + 4 * RESULT_BYTES;
  const storage = walkers + <usize>count * walkerBytes();
  const list = storage + <usize>count * WALKER_STORAGE_BYTES;
  for (let i = 0; i < count; i++) {
    store<usize>(list + <usize>i * ENTRY_BYTES, walkers + <usize>i * walkerBytes());
    const shortlist = Shortlist.at(shortlists, i);
    startWalker<N>(walkerAt(list, i), shortlist, storage + <usize>i * WALKER_STORAGE_BYTES);
    walkerAt(list, i).home = intAt(search.homes, 2 * shortlist.number);
  }
  // Home leaves come first, so that the walk starts with good thresholds.
  for (let i = 0, run = 1; i < count; i += run) {
    const walker = walkerAt(list, i);
    for (run = 1; i + run < count && walkerAt(list, i + run).home === walker.home; ) run++;
    const end = intAt(search.homes, 2 * walker.shortlist.number + 1);
    searchLeaf<N>(walker.home, end, list + <usize>i * ENTRY_BYTES, run, results);
  }
  let walking = 0;
  for (let i = 0; i < count; i++) {
    const walker = walkerAt(list, i);
    if (isBeyondSketches(walker)) {
      walker.shortlist.start(walker.shortlist.number);
      scanSlots(walker.shortlist, 0, indexed.slots);
    } else store<usize>(list + ENTRY_BYTES * walking++, changetype<usize>(walker));
  }
  visit<N>(nodeAt(1), list, walking, list + <usize>count * ENTRY_BYTES, results);
  for (let i = 0; i < walking; i++) followNearest<N>(walkerAt(list, i), 0);
}
