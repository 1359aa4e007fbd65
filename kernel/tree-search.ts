// Depth-first search of a tree of points, nearer side first.
// A box's total is the metric's own, taken to the box's point nearest the query. Every term that uses a tree
// grows as a value moves away from the query's, so no point in the box has a smaller total.
// Where a row has a gap its box is NaN, which bounds nothing. A mean over shared columns is then bounded too: the box
// counts every column that the query has.

import { measureRange } from "./measure";
import { Shortlist } from "./shortlist";
import { metric } from "./state";
import { sums } from "./terms";
import { MOST_DEPTH, Node, nodeAt } from "./tree";

/** A side put off for later: its box's total, and its node's address plus the side. */
const PENDING_BYTES: usize = 16;
export const STACK_BYTES: usize = PENDING_BYTES * (MOST_DEPTH + 1);

/** By this thread, so far: a global, unlike memory, is each thread's own. */
let measuredRows: i64 = 0;

/** For planning. */
export function rowsMeasuredInTrees(): f64 {
  return <f64>measuredRows;
}

// @inline
function boxTotals<T>(node: Node, query: usize): v128 {
  const bytes = metric.measuredBytes;
  let totals = f64x2.splat(0);
  let counts = totals;
  let box = node.boxes;
  let at: usize = 0;
  do {
    const value = v128.load64_splat(query + at);
    const nearest = f64x2.pmin(f64x2.pmax(value, v128.load(box)), v128.load(box, 16));
    totals = sums.add<T>(totals, value, nearest, at);
    counts = sums.count<T>(counts, value, nearest, at);
    box += 32;
    at += 8;
  } while (at < bytes);
  return sums.total<T>(totals, counts);
}

export function searchTree<T>(shortlist: Shortlist, stack: usize): void {
  const query = shortlist.query;
  let top = stack;
  let node = nodeAt(1);
  while (true) {
    const totals = boxTotals<T>(node, query);
    const left = f64x2.extract_lane(totals, 0);
    const right = f64x2.extract_lane(totals, 1);
    let side = 0;
    let total = left;
    let otherTotal = right;
    // On a tie the right goes first. It holds a split's gaps, which are few and soon give a bound.
    if (right <= left) {
      side = 1;
      total = right;
      otherTotal = left;
    }
    store<f64>(top, otherTotal);
    store<usize>(top, changetype<usize>(node) + (side ^ 1), 8);
    top += PENDING_BYTES * <usize>!(otherTotal > shortlist.bound);
    while (true) {
      if (!(total > shortlist.bound)) {
        if (changetype<usize>(node.child(side))) break;
        measuredRows += node.edge(side + 1) - node.edge(side);
        measureRange<T>(shortlist, node.edge(side), node.edge(side + 1));
      }
      if (top === stack) return;
      top -= PENDING_BYTES;
      total = load<f64>(top);
      node = changetype<Node>(load<usize>(top, 8) & ~1);
      side = <i32>(load<usize>(top, 8) & 1);
    }
    node = node.child(side);
  }
}
