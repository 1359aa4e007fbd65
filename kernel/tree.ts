// A kd-tree whose leaves are runs of reordered items: float64 points, or int16 sketches for the filter.
// Searches rely on the boxes alone, and these are taken from the items that ended up in each run. So any
// split is correct, and the choice of splits only affects speed.
import { PANEL_ROWS, Preparation } from "./codes";
import { floatAt, indexed, intAt, metric, setInt, tree } from "./state";

/** From this depth on runs are halved, which bounds the depth whatever the data. */
const FREE_DEPTH = 44;
export const MOST_DEPTH = FREE_DEPTH + 32;

/** A run of items, cut in two at `middle`. The two sides' boxes follow it in memory. */
@unmanaged
export class Node {
  split: f64;
  axis: i32;
  start: i32;
  middle: i32;
  end: i32;
  /** 0 where that side is a leaf. */
  left: usize;
  right: usize;

  @inline get boxes(): usize {
    return changetype<usize>(this) + offsetof<Node>();
  }

  @inline child(side: i32): Node {
    return changetype<Node>(load<usize>(changetype<usize>(this) + (side << 2), offsetof<Node>("left")));
  }

  /** Side 0 runs from edge 0 to edge 1, and side 1 from edge 1 to edge 2. */
  @inline edge(index: i32): i32 {
    return load<i32>(changetype<usize>(this) + (index << 2), offsetof<Node>("start"));
  }

  @inline adopt(side: i32, child: Node): void {
    store<usize>(changetype<usize>(this) + (side << 2), changetype<usize>(child), offsetof<Node>("left"));
  }
}

// @inline
export function nodeAt(index: i32): Node {
  return changetype<Node>(tree.nodes + <usize>index * tree.nodeBytes);
}

/** Where a subtree that starts at this item keeps its nodes: room for about twice what it will need. */
export function poolAt(item: i32): i32 {
  return 2 * tree.subtrees + item / (tree.leafSize / 3);
}

/**
 * Points: for each axis both sides' lows, then both sides' highs, so a vector holds the two sides.
 * Sketches: for each side all lows, then all highs, so a vector holds eight axes.
 */
// @inline
function boxAt<V>(node: Node, side: i32, axis: i32, high: i32): usize {
  const index = isFloat<V>() ? axis * 4 + high * 2 + side : (side * 2 + high) * tree.axes + axis;
  return node.boxes + <usize>index * sizeof<V>();
}

// @inline
function itemAt(item: i32): usize {
  return tree.items + <usize>item * tree.itemBytes;
}

// @inline
function valueAt<V>(item: usize, axis: i32): f64 {
  return <f64>load<V>(item + <usize>axis * sizeof<V>());
}

/** Splits the axis on which a sample spreads most, at the sample's mean. */
function chooseSplit<V>(node: Node): void {
  const size = node.end - node.start;
  const samples = min(size, size > 512 ? 64 : isFloat<V>() ? 8 : 24);
  const first = itemAt(node.start);
  const step = <usize>(size / samples) * tree.itemBytes;
  let widest: f64 = -1;
  node.axis = 0;
  for (let axis = 0; axis < tree.axes; axis++) {
    let origin = valueAt<V>(first, axis);
    let present = samples;
    let sum: f64 = 0;
    let squares: f64 = 0;
    for (let i = 1; i < samples; i++) {
      const value = valueAt<V>(first + <usize>i * step, axis);
      const offset = value - origin;
      if (isFloat<V>() && Number.isNaN(offset)) {
        if (Number.isNaN(origin)) origin = value;
        present--;
        continue;
      }
      sum += offset;
      squares += offset * offset;
    }
    const scale = isFloat<V>() ? floatAt(metric.scales, axis) : 1;
    let spread = (squares - (sum * sum) / <f64>present) * scale * scale;
    // A search must enter the gaps' side of every split that sets them apart, so an axis with none is preferred.
    if (isFloat<V>() && spread > widest && hasGap(node, axis)) spread /= 4;
    if (spread <= widest) continue;
    widest = spread;
    node.axis = axis;
    node.split = origin + sum / <f64>present;
  }
  // A box bounds nothing on an axis with a gap, so the gaps are split off first.
  if (isFloat<V>() && hasGap(node, node.axis)) node.split = Infinity;
  else if (samples === 64) evenOut<V>(node, first, step, samples);
}

function hasGap(node: Node, axis: i32): bool {
  if (metric.preparation !== Preparation.Gaps) return false;
  for (let item = node.start; item < node.end; item++) {
    const value = valueAt<f64>(itemAt(item), axis);
    if (Number.isNaN(value)) return true;
  }
  return false;
}

/** A heavy tail drags the mean away from the bulk. The mean of the crowded side brings it back. */
function evenOut<V>(node: Node, first: usize, step: usize, samples: i32): void {
  for (let round = 0; round < 8; round++) {
    let below = 0;
    let sumBelow: f64 = 0;
    let sumAbove: f64 = 0;
    for (let i = 0; i < samples; i++) {
      const value = valueAt<V>(first + <usize>i * step, node.axis);
      below += <i32>(value < node.split);
      if (value < node.split) sumBelow += value;
      else sumAbove += value;
    }
    if (min(below, samples - below) * 8 >= samples) return;
    node.split = below * 2 > samples ? sumBelow / <f64>below : sumAbove / <f64>(samples - below);
  }
}

/** Moves the items below the split to the front. It swaps every item, since a branch would be guessed wrong half the time. */
function partition<V>(node: Node): i32 {
  const bytes = tree.itemBytes;
  const labels = tree.labels;
  const axis = node.axis;
  const split = node.split;
  let middle = node.start;
  let front = itemAt(middle);
  for (let i = middle, item = front, end = node.end; i < end; i++, item += bytes) {
    const below = <i32>(valueAt<V>(item, axis) < split);
    let at: usize = 0;
    if (bytes & 8) {
      const word = load<u64>(item);
      store<u64>(item, load<u64>(front));
      store<u64>(front, word);
      at = 8;
    }
    for (; at < bytes; at += 16) {
      const words = v128.load(item + at);
      v128.store(item + at, v128.load(front + at));
      v128.store(front + at, words);
    }
    const label = intAt(labels, i);
    setInt(labels, i, intAt(labels, middle));
    setInt(labels, middle, label);
    middle += below;
    front += bytes & -below;
  }
  return middle;
}

function divide<V>(node: Node, start: i32, end: i32, depth: i32): void {
  node.start = start;
  node.end = end;
  node.left = 0;
  node.right = 0;
  chooseSplit<V>(node);
  let middle = partition<V>(node);
  if (middle === start || middle === end || depth >= FREE_DEPTH) middle = start + ((end - start) >> 1);
  if (!isFloat<V>()) {
    // Leaves of sketches are whole tiles.
    middle = min(max((middle + PANEL_ROWS / 2) & -PANEL_ROWS, start + PANEL_ROWS), (end - 1) & -PANEL_ROWS);
  }
  node.middle = middle;
}

function fillLeafBox<V>(node: Node, side: i32): void {
  const first = itemAt(node.edge(side));
  const end = itemAt(node.edge(side + 1));
  const bytes = tree.itemBytes;
  for (let axis = 0; axis < tree.axes; axis += isFloat<V>() ? 1 : 8) {
    const at = <usize>axis * sizeof<V>();
    let low = isFloat<V>() ? v128.load64_zero(first + at) : v128.load(first + at);
    let high = low;
    for (let item = first + bytes; item < end; item += bytes) {
      const values = isFloat<V>() ? v128.load64_zero(item + at) : v128.load(item + at);
      low = isFloat<V>() ? f64x2.min(low, values) : i16x8.min_s(low, values);
      high = isFloat<V>() ? f64x2.max(high, values) : i16x8.max_s(high, values);
    }
    if (isFloat<V>()) {
      v128.store64_lane(boxAt<V>(node, side, axis, 0), low, 0);
      v128.store64_lane(boxAt<V>(node, side, axis, 1), high, 0);
    } else {
      v128.store(boxAt<V>(node, side, axis, 0), low);
      v128.store(boxAt<V>(node, side, axis, 1), high);
    }
  }
}

function fillBox<V>(node: Node, side: i32): void {
  const child = node.child(side);
  if (!changetype<usize>(child)) {
    fillLeafBox<V>(node, side);
    return;
  }
  for (let axis = 0; axis < tree.axes; axis++) {
    store<V>(
      boxAt<V>(node, side, axis, 0),
      min(load<V>(boxAt<V>(child, 0, axis, 0)), load<V>(boxAt<V>(child, 1, axis, 0))),
    );
    store<V>(
      boxAt<V>(node, side, axis, 1),
      max(load<V>(boxAt<V>(child, 0, axis, 1)), load<V>(boxAt<V>(child, 1, axis, 1))),
    );
  }
}

/** Grows both sides from the pool, and returns its next free node. If the pool runs out, leaves stay large. */
function growBelow<V>(node: Node, depth: i32, firstFree: i32, poolEnd: i32): i32 {
  let free = firstFree;
  for (let side = 0; side < 2; side++) {
    if (node.edge(side + 1) - node.edge(side) > tree.leafSize && free < poolEnd) {
      const child = nodeAt(free);
      divide<V>(child, node.edge(side), node.edge(side + 1), depth + 1);
      node.adopt(side, child);
      free = growBelow<V>(child, depth + 1, free + 1, poolEnd);
    }
    fillBox<V>(node, side);
  }
  return free;
}

/** Divides one of the heap-numbered nodes. Those of the last layer go on to grow their whole subtree. */
export function growBlock<V>(block: i32): void {
  const index = tree.firstGrown + block;
  const node = nodeAt(index);
  const depth = 31 - clz(index);
  if (index === 1) divide<V>(node, 0, indexed.slots, depth);
  else {
    const parent = nodeAt(index >> 1);
    const side = index & 1;
    // An end of 0 marks a node that the tree does not reach.
    node.end = 0;
    if (parent.end === 0 || parent.edge(side + 1) - parent.edge(side) <= tree.leafSize) return;
    divide<V>(node, parent.edge(side), parent.edge(side + 1), depth);
    parent.adopt(side, node);
  }
  if (index >= tree.subtrees) growBelow<V>(node, depth, poolAt(node.start), poolAt(node.end));
}

export function fillTopBoxes<V>(): void {
  for (let index = tree.subtrees - 1; index >= 1; index--) {
    for (let side = 0; side < 2 && nodeAt(index).end !== 0; side++) fillBox<V>(nodeAt(index), side);
  }
}

/**
 * Writes where the leaf that the splits lead each item to starts and ends, as two i32. The items go down a level at a
 * time, together, so that their cache misses overlap.
 */
export function findLeaves<V>(items: usize, count: i32, leaves: usize): void {
  const bytes = tree.itemBytes;
  const end = leaves + ((<usize>count) << 3);
  // On the way down, an item has its node's address, plus its side once that is a leaf.
  for (let at = leaves; at < end; at += 8) store<usize>(at, changetype<usize>(nodeAt(1)));
  for (let descending: usize = 1; descending; ) {
    descending = 0;
    for (let at = leaves, item = items; at < end; at += 8, item += bytes) {
      const node = changetype<Node>(load<usize>(at) & ~1);
      const side = <i32>(valueAt<V>(item, node.axis) >= node.split);
      const child = changetype<usize>(node.child(side));
      store<usize>(at, select<usize>(child, changetype<usize>(node) + side, child));
      descending |= child;
    }
  }
  for (let at = leaves; at < end; at += 8) {
    const node = changetype<Node>(load<usize>(at) & ~1);
    const side = <i32>(load<usize>(at) & 1);
    setInt(at, 0, node.edge(side));
    setInt(at, 1, node.edge(side + 1));
  }
}
