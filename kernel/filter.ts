// Search for many columns. A block of nearby queries walks the tree of sketches together, so that each leaf
// is read once for all who need it. A row must pass its leaf's box, the tile of the coarsest level and each
// finer level, and is then measured in float64. Each test is a lower bound (see sketch.ts) and only discards.
import { MOST_LEVELS, PANEL_ROWS } from "./codes";
import { Collector } from "./collector";
import { measureSlots } from "./dispatch";
import { normWithin } from "./endings";
import { sketchAt, thresholdOf } from "./sketch";
import { laneSum, selfProduct, sketchDistance } from "./sketch-norms";
import { intAt, levelAt, search, setInt, sketch, tree } from "./state";
import { MOST_TILES, sketchOf, TileQuery, testFour, testOne, tileQueryBytes } from "./tiles";
import { leafEdge, MOST_DEPTH, Node, nodeAt } from "./tree";

/** A query on its way through the filter. It lies just before its TileQuery, by whose address it is known. */
@unmanaged
class Walker {
  /** The collector's bound when the thresholds were last set. */
  bound: f64;
  collector: Collector;
  /** Where the leaf that it searched first starts. */
  home: i32;
  waitingCount: i32;

  /** i32 × 4: slots that passed every level, and wait to be measured together. */
  @inline get waiting(): usize {
    return changetype<usize>(this) + 32;
  }
  /** u32 by level. */
  @inline get thresholds(): usize {
    return changetype<usize>(this) + 48;
  }
}

const WALKER_BYTES: usize = 48 + ((MOST_LEVELS * 4 + 15) & ~15);
/** A list's entry: a TileQuery, and its distance to the box in hand. */
const ENTRY_BYTES: usize = 8;
const MASK_BYTES: usize = 4 * MOST_TILES;

// @inline
function walkerOf(query: usize): Walker {
  return changetype<Walker>(query - WALKER_BYTES);
}

export function filterScratchBytes(queries: i32): usize {
  return MASK_BYTES + <usize>queries * (WALKER_BYTES + tileQueryBytes() + 2 * (MOST_DEPTH + 1) * ENTRY_BYTES);
}

function setThresholds(query: usize): void {
  const walker = walkerOf(query);
  walker.bound = walker.collector.bound;
  const reach = normWithin(walker.bound, walker.collector.query);
  for (let depth = 0; depth < sketch.levels; depth++)
    setInt(walker.thresholds, depth, thresholdOf(levelAt(depth), reach));
  changetype<TileQuery>(query).threshold = intAt(walker.thresholds, 0);
}

function measureWaiting(query: usize): void {
  const walker = walkerOf(query);
  if (walker.waitingCount === 0) return;
  measureSlots(walker.collector, walker.waiting, walker.waitingCount);
  walker.waitingCount = 0;
  if (walker.collector.bound < walker.bound) setThresholds(query);
}

// @inline
function refine<N>(query: usize, slot: i32): void {
  const walker = walkerOf(query);
  for (let depth = 1; depth < sketch.levels; depth++) {
    const level = levelAt(depth);
    const own = sketchAt(level, level.queries, walker.collector.number);
    const distance = sketchDistance<N>(own, sketchAt(level, level.rows, slot), (<usize>level.width) << 1);
    if (distance > <u32>intAt(walker.thresholds, depth)) return;
  }
  setInt(walker.waiting, walker.waitingCount++, slot);
  if (walker.waitingCount === 4) measureWaiting(query);
}

function refineMasked<N>(query: usize, masks: usize, start: i32, end: i32): void {
  for (let first = start; first < end; first += 64) {
    const rows = min(end - first, 64);
    let mask = load<u64>(masks + ((first - start) >> 3)) & (u64.MAX_VALUE >> (64 - rows));
    for (; mask; mask &= mask - 1) refine<N>(query, intAt(tree.labels, first + <i32>ctz(mask)));
  }
}

// @inline
function queryAt(list: usize, index: i32): usize {
  return load<usize>(list + <usize>index * ENTRY_BYTES);
}

function searchLeaf<N>(start: i32, end: i32, list: usize, count: i32, masks: usize): void {
  for (let first = start; first < end; first += MOST_TILES * PANEL_ROWS) {
    const last = min(first + MOST_TILES * PANEL_ROWS, end);
    const tiles = (last - first + PANEL_ROWS - 1) / PANEL_ROWS;
    for (let i = 0; i < count; ) {
      const taken = count - i >= 3 ? min(count - i, 4) : 1;
      const a = queryAt(list, i);
      if (taken === 1) testOne<N>(first, tiles, a, masks);
      else
        testFour<N>(first, tiles, a, queryAt(list, i + 1), queryAt(list, i + 2), queryAt(list, i + taken - 1), masks);
      for (let j = 0; j < taken; j++) refineMasked<N>(queryAt(list, i++), masks + j * MOST_TILES, first, last);
    }
  }
}

// @inline
function boxGaps(values: v128, low: usize, bytes: usize): v128 {
  return i16x8.sub(values, i16x8.min_s(i16x8.max_s(values, v128.load(low)), v128.load(low + bytes)));
}

/** Adds the entry to a list, but moves the list's end past it only if it is `kept`, which spares a branch. */
// @inline
function appended(end: usize, query: usize, distance: u32, kept: bool): usize {
  store<usize>(end, query);
  store<u32>(end, distance, 4);
  return end + <usize>kept * ENTRY_BYTES;
}

/** The lists of the two sides are written after this node's own. */
function visit<N>(node: Node, list: usize, count: i32, free: usize, masks: usize): void {
  const norm = changetype<N>(0);
  const bytes = (<usize>tree.axes) << 1;
  const leftList = free;
  const rightList = free + <usize>count * ENTRY_BYTES;
  let leftEnd = leftList;
  let rightEnd = rightList;
  let preferRight = 0;
  for (let i = 0; i < count; i++) {
    const query = queryAt(list, i);
    let leftSums = i32x4.splat(0);
    let rightSums = leftSums;
    for (let at: usize = 0; at < bytes; at += 16) {
      const values = v128.load(sketchOf(changetype<TileQuery>(query)) + at);
      leftSums = norm.addGaps(leftSums, boxGaps(values, node.boxes + at, bytes));
      rightSums = norm.addGaps(rightSums, boxGaps(values, node.boxes + 2 * bytes + at, bytes));
    }
    const left = laneSum(leftSums);
    const right = laneSum(rightSums);
    const threshold = changetype<TileQuery>(query).threshold;
    leftEnd = appended(leftEnd, query, left, left <= threshold);
    rightEnd = appended(rightEnd, query, right, right <= threshold);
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
      const query = load<usize>(entry);
      const isNear = load<u32>(entry, 4) <= changetype<TileQuery>(query).threshold;
      end = appended(end, query, 0, <bool>(<i32>isNear & <i32>(walkerOf(query).home !== start)));
    }
    const remaining = <i32>((end - sideList) / ENTRY_BYTES);
    if (remaining === 0) continue;
    if (start < 0) visit<N>(child, sideList, remaining, below, masks);
    else searchLeaf<N>(start, node.edge(side + 1), sideList, remaining, masks);
  }
}

function startWalker<N>(query: usize, collector: Collector): void {
  const level = levelAt(0);
  const bytes = (<usize>level.width) << 1;
  const own = sketchOf(changetype<TileQuery>(query));
  const source = sketchAt(level, level.queries, collector.number);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(own + at, v128.load(source + at));
  changetype<TileQuery>(query).selfProduct = selfProduct<N>(own, bytes);
  const walker = walkerOf(query);
  walker.collector = collector;
  walker.home = leafEdge(intAt(search.homes, collector.number), 0);
  walker.waitingCount = 0;
  setThresholds(query);
}

export function searchFilter<N>(collectors: usize, count: i32, scratch: usize): void {
  const masks = scratch;
  const queryBytes = WALKER_BYTES + tileQueryBytes();
  const list = masks + MASK_BYTES + <usize>count * queryBytes;
  for (let i = 0; i < count; i++) {
    const query = masks + MASK_BYTES + <usize>i * queryBytes + WALKER_BYTES;
    startWalker<N>(query, Collector.at(collectors, i));
    store<usize>(list + <usize>i * ENTRY_BYTES, query);
  }
  // Home leaves come first, so that the walk starts with good thresholds.
  for (let i = 0, run = 1; i < count; i += run) {
    const walker = walkerOf(queryAt(list, i));
    for (run = 1; i + run < count && walkerOf(queryAt(list, i + run)).home === walker.home; ) run++;
    const end = leafEdge(intAt(search.homes, walker.collector.number), 1);
    searchLeaf<N>(walker.home, end, list + <usize>i * ENTRY_BYTES, run, masks);
  }
  for (let i = 0; i < count; i++) measureWaiting(queryAt(list, i));
  visit<N>(nodeAt(1), list, count, list + <usize>count * ENTRY_BYTES, masks);
  for (let i = 0; i < count; i++) measureWaiting(queryAt(list, i));
}
