// A query on its way through the filter, and the rows that have passed its coarsest test.
//
// Finer tests are costly, and early on the thresholds are loose. So only rows that are among the k nearest by
// coarse distance are followed up at once, which is what tightens the thresholds. The rest wait, and by the end
// most are ruled out by the coarse distance that they were put down with. For a large k, or where some rows are
// not allowed, all wait, and are followed up in rounds, nearest first.
import { MOST_LEVELS } from "./codes";
import { measureSlots } from "./dispatch";
import { normWithin } from "./endings";
import { clearRanks, insertRanks, MOST_RANKS, RANKS_BYTES, rankAt } from "./ranks";
import { Shortlist } from "./shortlist";
import { sketchAt, thresholdOf } from "./sketch";
import { selfProduct, sketchDistance } from "./sketch-norms";
import { intAt, levelAt, search, setInt, sketch, tree } from "./state";

/** A waiting row is its position in the tree and its coarse distance. */
const WAITING_BYTES: usize = 8;
const MOST_WAITING: usize = 8192;
/** Rows followed up together, level by level, so that their cache misses overlap. */
const MOST_CHOSEN = 31;
const PREFETCHED_BYTES: usize = 1024;
/** The walker's own coarse sketch lies this far into it. */
export const SKETCH_OFFSET: usize = 48;
const STORAGE_BYTES: usize = RANKS_BYTES + 4 * (MOST_CHOSEN + 1) + (MOST_WAITING + 256) * WAITING_BYTES;

@unmanaged
export class Walker {
  /** By level. The finer levels' thresholds follow this one, which tiles and boxes use. */
  threshold: u32;
  secondThreshold: u32;
  thirdThreshold: u32;
  selfProduct: u32;
  /** The shortlist's bound when the thresholds were last set. */
  bound: f64;
  shortlist: Shortlist;
  /** Where the leaf that it searched first starts. */
  home: i32;
  /** The k-th smallest coarse distance so far. */
  promising: u32;
  /** The smallest coarse distances, then the slots being followed up, then the waiting rows. */
  storage: usize;
  waitingEnd: usize;

  @inline get sketch(): usize {
    return changetype<usize>(this) + SKETCH_OFFSET;
  }
  @inline get chosen(): usize {
    return this.storage + RANKS_BYTES;
  }
  @inline get waiting(): usize {
    return this.chosen + 4 * (MOST_CHOSEN + 1);
  }
}

export function walkerBytes(): usize {
  return SKETCH_OFFSET + ((<usize>levelAt(0).width) << 1);
}

/** An odd number of cache lines, so that the walkers' lists do not all fall in the same cache set. */
export const WALKER_STORAGE_BYTES: usize = STORAGE_BYTES | 64;

/** How many of the nearest by coarse distance are sure to make a bound, or 0 where that is unknown or too many. */
// @inline
function coarseRanks(): i32 {
  return search.k < MOST_RANKS && !search.allowed ? search.k + <i32>(search.excluded !== 0) : 0;
}

function setThresholds(walker: Walker): void {
  walker.bound = walker.shortlist.bound;
  const reach = normWithin(walker.bound, walker.shortlist.query);
  for (let depth = 0; depth < min(sketch.levels, MOST_LEVELS); depth++) {
    setInt(changetype<usize>(walker), depth, thresholdOf(levelAt(depth), reach));
  }
}

export function startWalker<N>(walker: Walker, shortlist: Shortlist, storage: usize): void {
  const level = levelAt(0);
  const bytes = (<usize>level.width) << 1;
  const source = sketchAt(level, level.queries, shortlist.number);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(walker.sketch + at, v128.load(source + at));
  walker.selfProduct = selfProduct<N>(walker.sketch, bytes);
  walker.shortlist = shortlist;
  walker.promising = u32.MAX_VALUE;
  walker.storage = storage;
  walker.waitingEnd = walker.waiting;
  clearRanks(storage, coarseRanks());
  setThresholds(walker);
}

/** WebAssembly has no prefetch. Reading a word of each cache line, with nothing waiting on it, does as well. */
function prefetch(rows: usize, rowBytes: usize, slots: usize, count: i32): void {
  let sink: u32 = 0;
  for (let at: usize = 0; at < min(rowBytes, PREFETCHED_BYTES); at += 64) {
    for (let i = 0; i < count; i++) sink ^= load<u32>(rows + <usize>intAt(slots, i) * rowBytes + at);
  }
  // Stored past the slots, so that the reads are not optimised away.
  setInt(slots, count, sink);
}

/** Takes the chosen slots through the finer levels, and measures those that pass. */
function followUp<N>(walker: Walker, chosen: i32): void {
  const slots = walker.chosen;
  let count = chosen;
  for (let depth = 1; depth < sketch.levels; depth++) {
    const level = levelAt(depth);
    const own = sketchAt(level, level.queries, walker.shortlist.number);
    const threshold = <u32>intAt(changetype<usize>(walker), depth);
    let kept = 0;
    prefetch(level.rows, (<usize>level.width) << 1, slots, count);
    for (let i = 0; i < count; i++) {
      const slot = intAt(slots, i);
      setInt(slots, kept, slot);
      kept += <i32>(sketchDistance<N>(own, sketchAt(level, level.rows, slot), (<usize>level.width) << 1) <= threshold);
    }
    count = kept;
  }
  if (count === 0) return;
  measureSlots(walker.shortlist, slots, count);
  if (walker.shortlist.bound < walker.bound) setThresholds(walker);
}

/** Goes through the waiting rows from `start`: follows up those within `urgent`, and drops those past the threshold. */
function sweep<N>(walker: Walker, start: usize, urgent: u32): void {
  const slots = walker.chosen;
  const end = walker.waitingEnd;
  let kept = start;
  for (let entry = start; entry < end; ) {
    const threshold = walker.threshold;
    const limit = min(urgent, threshold);
    let chosen = 0;
    for (; entry < end && chosen < MOST_CHOSEN; entry += WAITING_BYTES) {
      const distance = load<u32>(entry, 4);
      setInt(slots, chosen, load<i32>(entry));
      chosen += <i32>(distance <= limit);
      store<u64>(kept, load<u64>(entry));
      kept += WAITING_BYTES * (<usize>(distance > limit) & <usize>(distance <= threshold));
    }
    for (let i = 0; i < chosen; i++) setInt(slots, i, intAt(tree.labels, intAt(slots, i)));
    if (chosen > 0) followUp<N>(walker, chosen);
  }
  walker.waitingEnd = kept;
}

/** Takes in a tile test's result for the positions from `start` up to `end`: a bit and a distance for each. */
// @inline
export function receive<N>(walker: Walker, masks: usize, distances: usize, start: i32, end: i32): void {
  const from = walker.waitingEnd;
  let next = from;
  let nearest = u32.MAX_VALUE;
  for (let first = start; first < end; first += 64) {
    let mask = load<u64>(masks + ((first - start) >> 3)) & (u64.MAX_VALUE >> (64 - min(end - first, 64)));
    for (; mask; mask &= mask - 1, next += WAITING_BYTES) {
      const position = first + <i32>ctz(mask);
      const distance = <u32>intAt(distances, position - start);
      store<i32>(next, position);
      store<u32>(next, distance, 4);
      nearest = min(nearest, distance);
    }
  }
  walker.waitingEnd = next;
  if (coarseRanks() === 0) {
    // With finer levels a follow-up costs more than the boxes that it would rule out, once there is any bound.
    const isUrgent = sketch.levels === 1 || walker.bound === Infinity;
    if (isUrgent && waitingCount(walker) >> 2 > search.k) followNearest<N>(walker, 3 * search.k);
  } else if (next !== from && nearest <= walker.promising) followPromising<N>(walker, from);
  if (waitingCount(walker) > <i32>MOST_WAITING) followNearest<N>(walker, <i32>MOST_WAITING / 2);
}

function followPromising<N>(walker: Walker, from: usize): void {
  const ranks = coarseRanks();
  insertRanks(walker.storage, ranks, from + 4, walker.waitingEnd, WAITING_BYTES, 0, 0);
  walker.promising = rankAt(walker.storage, ranks - 1);
  sweep<N>(walker, from, walker.promising);
}

// @inline
function waitingCount(walker: Walker): i32 {
  return <i32>((walker.waitingEnd - walker.waiting) / WAITING_BYTES);
}

/** Follows up the waiting rows until at most `left` remain. The nearer go first, since they will need it anyway. */
export function followNearest<N>(walker: Walker, left: i32): void {
  sweep<N>(walker, walker.waiting, 0);
  while (waitingCount(walker) > left) {
    // The 32nd smallest of every n-th distance has about 32 n rows within it. The chosen slots' room is free for this.
    const every = min(max(search.k / 24, waitingCount(walker) / 256), <i32>MOST_WAITING) + 1;
    clearRanks(walker.chosen, MOST_CHOSEN + 1);
    insertRanks(
      walker.chosen,
      MOST_CHOSEN + 1,
      walker.waiting + 4,
      walker.waitingEnd,
      <usize>every * WAITING_BYTES,
      0,
      0,
    );
    sweep<N>(walker, walker.waiting, rankAt(walker.chosen, MOST_CHOSEN));
  }
}
