// A batch of queries: find each one's leaf, order them by it so that neighbours in the list touch the same
// memory, and search them a block at a time by whichever structure the index has.
import { SKETCH_BLOCK, Structure } from "./codes";
import { walkTree } from "./dispatch";
import { filterScratchBytes, searchFilter } from "./filter";
import { scan, scanScratchBytes } from "./scan";
import { SHORTLIST_BYTES, Shortlist } from "./shortlist";
import { sketchAt, sketchRows, sketchScratchBytes } from "./sketch";
import { AbsoluteNorm, SquaredNorm } from "./sketch-norms";
import { batch, blockEnd, indexed, intAt, levelAt, metric, search, setInt, sketch } from "./state";
import { findLeaves } from "./tree";
import { STACK_BYTES } from "./tree-search";

export function searchScratchBytes(blockSize: i32): usize {
  if (indexed.structure === Structure.Tree) return SHORTLIST_BYTES + STACK_BYTES;
  const shortlists = <usize>blockSize * SHORTLIST_BYTES;
  if (indexed.structure === Structure.None) return shortlists + scanScratchBytes(blockSize);
  return max(shortlists + filterScratchBytes(blockSize), sketchScratchBytes());
}

export function locateBlock(block: i32, scratch: usize): void {
  const end = blockEnd(block);
  const level = levelAt(0);
  for (let first = block * batch.blockSize; first < end; first += SKETCH_BLOCK) {
    const count = min(SKETCH_BLOCK, end - first);
    const homes = search.homes + ((<usize>first) << 3);
    if (indexed.structure === Structure.Tree)
      findLeaves<f64>(batch.source + <usize>first * metric.rowBytes, count, homes);
    else {
      sketchRows(batch.source, first, count, true, scratch);
      findLeaves<i16>(sketchAt(level, level.queries, first), count, homes);
    }
  }
}

/** A counting sort by where each query's leaf starts. It borrows `sizes`, which the search has yet to fill. */
export function orderQueries(order: usize): void {
  const count = batch.count;
  const starts = search.sizes;
  let shift = 0;
  while ((indexed.slots - 1) >> shift >= count) shift++;
  for (let i = 0; i < count; i++) setInt(starts, i, 0);
  for (let i = 0; i < count; i++) {
    const bucket = intAt(search.homes, 2 * i) >> shift;
    setInt(starts, bucket, intAt(starts, bucket) + 1);
  }
  for (let i = 0, start = 0; i < count; i++) {
    const size = intAt(starts, i);
    setInt(starts, i, start);
    start += size;
  }
  for (let i = 0; i < count; i++) {
    const bucket = intAt(search.homes, 2 * i) >> shift;
    setInt(order, intAt(starts, bucket), i);
    setInt(starts, bucket, intAt(starts, bucket) + 1);
  }
  search.order = order;
}

function queryAt(position: i32): i32 {
  return search.order ? intAt(search.order, position) : position;
}

export function searchBlock(block: i32, scratch: usize): void {
  const first = block * batch.blockSize;
  const count = blockEnd(block) - first;
  if (indexed.structure === Structure.Tree) {
    const shortlist = Shortlist.at(scratch, 0);
    for (let i = 0; i < count; i++) {
      shortlist.start(queryAt(first + i));
      walkTree(shortlist, scratch + SHORTLIST_BYTES);
      shortlist.finish();
    }
    return;
  }
  const rest = scratch + <usize>count * SHORTLIST_BYTES;
  for (let i = 0; i < count; i++) Shortlist.at(scratch, i).start(queryAt(first + i));
  if (indexed.structure === Structure.None) scan(scratch, count, rest);
  else if (sketch.norm === 2) searchFilter<SquaredNorm>(scratch, count, rest);
  else searchFilter<AbsoluteNorm>(scratch, count, rest);
  for (let i = 0; i < count; i++) Shortlist.at(scratch, i).finish();
}
