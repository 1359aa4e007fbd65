// Everything the kernel knows lies at fixed addresses, where every thread sees it. The host fills these
// records between tasks and hands out all other memory; the kernel allocates nothing.
import { STATE_START } from "./codes";

@unmanaged
class Metric {
  /** The ending's number: a divisor, a power, a radius or a weight. */
  parameter: f64;
  /** The sketched norm is at most this many times the metric's own. */
  normFactor: f64;
  term: i32;
  ending: i32;
  preparation: i32;
  /** Columns of a user's row. */
  givenColumns: i32;
  /** The leading bytes of a stored row that the term reads. */
  measuredBytes: usize;
  rowBytes: usize;
  /** f64 by column, for the terms that have weights. Gower's ranges follow them. */
  weights: usize;
  /** f64 by column: how much a unit of it counts. */
  scales: usize;
}

/** The indexed rows. A slot is a place in `points`; a tree reorders slots, and identical rows may share one. */
@unmanaged
class Indexed {
  points: usize;
  slots: i32;
  /** i32 by slot: its first row. */
  rows: usize;
  /** i32 by row: the next identical row, or −1. 0 when no slot is shared. */
  twins: usize;
  structure: i32;
}

@unmanaged
class Tree {
  /** What the tree reorders: the points or their coarsest sketch, and an i32 label for each. */
  items: usize;
  itemBytes: usize;
  labels: usize;
  /** Columns that splits and boxes use. */
  axes: i32;
  leafSize: i32;
  nodes: usize;
  nodeBytes: usize;
  /** Nodes 1 to 2 × subtrees − 1 are numbered as in a heap, so that threads can grow them apart. */
  subtrees: i32;
  firstGrown: i32;
}

/** One width of sketch. See sketch.ts. */
@unmanaged
export class Level {
  /** Integer steps in one unit of distance. */
  steps: f64;
  /** What rounding can add to a sketched distance, in steps. */
  margin: f64;
  width: i32;
  /** Columns or bits summed into a coordinate, or 0 for coordinates along the principal axes. */
  group: i32;
  /** i16 × width, by slot and by query. */
  rows: usize;
  queries: usize;
}

@unmanaged
class Sketch {
  /** How far from the centre a column is followed. */
  clamp: f64;
  /** 1 or 2. */
  norm: i32;
  levels: i32;
  center: usize;
  /** The principal axes, packed in panels. */
  axes: usize;
  axisCount: i32;
  /** u32 by position in the tree: the coarsest sketch's product with itself. */
  selfProducts: usize;
}

/** A list of rows for a task to work through. */
@unmanaged
export class Batch {
  source: usize;
  target: usize;
  count: i32;
  blockSize: i32;
  /** The first row that preparation refused, or `count`. */
  refused: i32;
  scratch: usize;
  scratchBytes: usize;
}

@unmanaged
class Search {
  radius: f64;
  /** Rows within this factor of the k-th distance are tied with it. */
  tieFactor: f64;
  k: i32;
  /** Whether every row within the limit is wanted, or only the first k. */
  keepsTies: bool;
  /** Entries of `distances` and `rows` that each query may fill. */
  capacity: i32;
  distances: usize;
  rows: usize;
  /** i32 by query: the entries found. More than `capacity` asks for a rerun with that much room. */
  sizes: usize;
  /** i32 by query: a row to leave out. 0 for none. */
  excluded: usize;
  /** u8 by row: whether it may be found. 0 for all. */
  allowed: usize;
  /** Two i32 by query: where its leaf starts and ends. */
  homes: usize;
  /** The queries in the order to search them. 0 for as given. */
  order: usize;
  /** See `ranksNeeded`. */
  ranks: i32;
}

/** The far side of a pairwise task. */
@unmanaged
class Pairs {
  rows: usize;
  panels: usize;
  count: i32;
  /** Source row i needs only the columns from `i + diagonal` on. */
  diagonal: i32;
}

/** See columns.ts. */
@unmanaged
class ColumnPass {
  step: i32;
  columns: i32;
  /** Columns of a row that the step makes. */
  outputs: i32;
  pieceRows: i32;
  /** What the step multiplies or divides by. */
  operand: usize;
}

export const metric = changetype<Metric>(STATE_START);
export const indexed = changetype<Indexed>(STATE_START + 64);
export const tree = changetype<Tree>(STATE_START + 88);
export const sketch = changetype<Sketch>(STATE_START + 128);
export const batch = changetype<Batch>(STATE_START + 192);
export const search = changetype<Search>(STATE_START + 256);
export const pairs = changetype<Pairs>(STATE_START + 320);
export const columnPass = changetype<ColumnPass>(STATE_START + 352);

// @inline
export function levelAt(depth: i32): Level {
  return changetype<Level>(STATE_START + 384 + depth * offsetof<Level>());
}

// @inline
export function pointAt(slot: i32): usize {
  return indexed.points + <usize>slot * metric.rowBytes;
}

export function blockEnd(block: i32): i32 {
  return min((block + 1) * batch.blockSize, batch.count);
}

// @inline
export function intAt(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

// @inline
export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((<usize>index) << 2), value);
}

// @inline
export function floatAt(array: usize, index: i32): f64 {
  return load<f64>(array + ((<usize>index) << 3));
}

// @inline
export function setFloat(array: usize, index: i32, value: f64): void {
  store<f64>(array + ((<usize>index) << 3), value);
}
