// What the host calls. The `set` functions fill the records of state.ts; `runTask` does a block of work on any thread.
import { SKETCH_BLOCK, Structure, Task } from "./codes";
import { columnsBlock } from "./columns";
import { normWithin, totalWithin } from "./endings";
import { pairsBlock } from "./pairs";
import { packPanels } from "./panels";
import { assignBlock } from "./partition";
import { prepareBlock, touchBlock } from "./prepare";
import { locateBlock, searchBlock } from "./search";
import { ranksNeeded } from "./shortlist";
import { sketchAt, sketchRows, thresholdOf } from "./sketch";
import { AbsoluteNorm, SquaredNorm, sketchDistance } from "./sketch-norms";
import { batch, blockEnd, indexed, levelAt, metric, pairs, search, sketch, tree } from "./state";
import { packTiles } from "./tiles";
import { fillTopBoxes, growBlock, Node, poolAt } from "./tree";

export { orthonormalise } from "./axes";
export { setColumnPass } from "./columns";
export { packPanels } from "./panels";
export { orderQueries, searchScratchBytes } from "./search";
export { sketchScratchBytes } from "./sketch";
export { rowsMeasuredInTrees } from "./tree-search";

export function runTask(task: Task, block: i32, thread: i32): void {
  const scratch = batch.scratch + <usize>thread * batch.scratchBytes;
  if (task === Task.Search) searchBlock(block, scratch);
  else if (task === Task.Locate) locateBlock(block, scratch);
  else if (task === Task.Assign) assignBlock(block, scratch);
  else if (task === Task.Prepare) prepareBlock(block);
  else if (task === Task.Touch) touchBlock(block);
  else if (task === Task.Pairs) pairsBlock(block);
  else if (task === Task.Columns) columnsBlock(block);
  else if (task === Task.SketchRows) {
    for (let first = block * batch.blockSize; first < blockEnd(block); first += SKETCH_BLOCK) {
      sketchRows(batch.source, first, min(SKETCH_BLOCK, blockEnd(block) - first), false, scratch);
    }
  } else if (indexed.structure === Structure.Tree) growBlock<f64>(block);
  else growBlock<i16>(block);
}

export function setMetric(
  term: i32,
  ending: i32,
  parameter: f64,
  normFactor: f64,
  weights: usize,
  scales: usize,
): void {
  metric.term = term;
  metric.ending = ending;
  metric.parameter = parameter;
  metric.normFactor = normFactor;
  metric.weights = weights;
  metric.scales = scales;
}

export function setRowFormat(preparation: i32, givenColumns: i32, measuredColumns: i32, storedColumns: i32): void {
  metric.preparation = preparation;
  metric.givenColumns = givenColumns;
  metric.measuredBytes = measuredColumns << 3;
  metric.rowBytes = storedColumns << 3;
}

export function setIndexed(points: usize, slots: i32, rows: usize, twins: usize, structure: i32): void {
  indexed.points = points;
  indexed.slots = slots;
  indexed.rows = rows;
  indexed.twins = twins;
  indexed.structure = structure;
}

export function setBatch(source: usize, target: usize, count: i32, blockSize: i32): void {
  batch.source = source;
  batch.target = target;
  batch.count = count;
  batch.blockSize = blockSize;
  batch.refused = count;
}

/** Where the compiler's constant tables end, which must be below STATE_START. */
export function tablesEnd(): usize {
  return __data_end;
}

export function firstRefused(): i32 {
  return batch.refused;
}

export function setScratch(scratch: usize, bytesPerThread: usize): void {
  batch.scratch = scratch;
  batch.scratchBytes = bytesPerThread;
}

export function setFarRows(rows: usize, count: i32, panels: usize): void {
  pairs.rows = rows;
  pairs.count = count;
  pairs.panels = panels;
  packPanels(rows, count, metric.rowBytes, metric.measuredBytes, panels);
}

export function setDiagonal(diagonal: i32): void {
  pairs.diagonal = diagonal;
}

/** A `tieFactor` of 0 asks for exactly k rows. */
export function setGoal(k: i32, radius: f64, tieFactor: f64, allowed: usize): void {
  search.k = k;
  search.radius = radius;
  search.keepsTies = tieFactor > 0;
  search.tieFactor = max(tieFactor, 1);
  search.allowed = allowed;
}

export function setResults(
  capacity: i32,
  distances: usize,
  rows: usize,
  sizes: usize,
  excluded: usize,
  homes: usize,
): void {
  search.capacity = capacity;
  search.distances = distances;
  search.rows = rows;
  search.sizes = sizes;
  search.excluded = excluded;
  search.homes = homes;
  search.order = 0;
  search.ranks = ranksNeeded();
}

/** Returns the bytes that the nodes need. */
export function setTree(items: usize, itemBytes: usize, labels: usize, axes: i32, leafSize: i32, subtrees: i32): f64 {
  tree.items = items;
  tree.itemBytes = itemBytes;
  tree.labels = labels;
  tree.axes = axes;
  tree.leafSize = leafSize;
  tree.subtrees = subtrees;
  tree.nodeBytes = offsetof<Node>() + axes * 4 * (indexed.structure === Structure.Tree ? 8 : 2);
  return <f64>poolAt(indexed.slots) * <f64>tree.nodeBytes;
}

export function setGrowth(nodes: usize, firstGrown: i32): void {
  tree.nodes = nodes;
  tree.firstGrown = firstGrown;
}

export function finishTree(): void {
  if (indexed.structure === Structure.Tree) fillTopBoxes<f64>();
  else {
    fillTopBoxes<i16>();
    if (sketch.norm === 2) packTiles<SquaredNorm>(batch.scratch);
    else packTiles<AbsoluteNorm>(batch.scratch);
  }
}

export function setSketch(
  norm: i32,
  levels: i32,
  center: usize,
  clamp: f64,
  axes: usize,
  axisCount: i32,
  selves: usize,
): void {
  sketch.norm = norm;
  sketch.levels = levels;
  sketch.center = center;
  sketch.clamp = clamp;
  sketch.axes = axes;
  sketch.axisCount = axisCount;
  sketch.selfProducts = selves;
}

export function setLevel(depth: i32, width: i32, group: i32, steps: f64, margin: f64, rows: usize): void {
  const level = levelAt(depth);
  level.width = width;
  level.group = group;
  level.steps = steps;
  level.margin = margin;
  level.rows = rows;
}

export function setLevelQueries(depth: i32, queries: usize): void {
  levelAt(depth).queries = queries;
}

/** For planning: how many other rows of the batch, from `first`, pass a level for one of them as a query with this limit. */
export function countPassing(depth: i32, probe: i32, distance: f64, first: i32): i32 {
  const level = levelAt(depth);
  const query = batch.source + <usize>probe * metric.rowBytes;
  const threshold = thresholdOf(level, normWithin(totalWithin(distance, query), query));
  const own = sketchAt(level, level.rows, probe);
  const bytes = (<usize>level.width) << 1;
  let passing = 0;
  for (let i = first; i < batch.count; i++) {
    const other = sketchAt(level, level.rows, i);
    const apart =
      sketch.norm === 2
        ? sketchDistance<SquaredNorm>(own, other, bytes)
        : sketchDistance<AbsoluteNorm>(own, other, bytes);
    passing += <i32>(apart <= threshold && i !== probe);
  }
  return passing;
}
