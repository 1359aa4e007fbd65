// Passes queries through a shard's machine in batches, so that a search needs little memory beside its results.
import { MOST_ROWS } from "../core/limits.js";
import { PANEL_ROWS, Structure, Task } from "../engine/codes.generated.js";
import type { Side } from "../engine/formula.js";
import { aligned, type Machine } from "../engine/machine.js";
import { padded } from "../engine/pairs.js";
import { runJob, threadsFor } from "../engine/threads.js";

/** What a search is after. A radius search has no limit on k. */
export interface Goal {
  k: number;
  radius: number;
  /** Rows within this factor of the k-th distance are wanted too; 0 for exactly k. */
  tieFactor: number;
  /** 1 for each row that may be found. */
  allowed?: Uint8Array;
}

/** What the searches of a shard need to know of its structure. */
export interface Layout {
  structure: Structure;
  rowBytes: number;
  slots: number;
  /** Of each level of sketch. */
  widths: readonly number[];
  /** Rough nanoseconds for a query, before the cost of collecting its neighbours. */
  queryCost: number;
}

export interface Pass {
  machine: Machine;
  layout: Layout;
  queries: Side;
  /** When the queries are the indexed rows: the row that query 0 is, in this shard's numbering. */
  firstOwnRow?: number;
  goal: Goal;
  threads: number | undefined;
  onQueriesDone?: (queries: number) => void;
}

/** A batch's results, as addresses in the machine. Query i has `capacity` entries from `i * capacity`. */
export interface Found {
  first: number;
  count: number;
  capacity: number;
  sizes: number;
  rows: number;
  distances: number;
}

const LEAST_BATCH_BYTES = 2 ** 22;
const MOST_BATCH_BYTES = 2 ** 25;
/** Fewer queries than this share no cache lines, however they are ordered. */
const LEAST_ORDERED = 64;
const BLOCK_SIZES: Record<Structure, number> = { [Structure.None]: 32, [Structure.Tree]: 256, [Structure.Filter]: 160 };
/** Progress is reported between blocks, and a worker that finishes none for long is taken for dead. */
const MOST_BLOCK_NANOSECONDS = 1e9;
const LOCATED_PER_BLOCK = 256;
const NANOSECONDS_PER_NEIGHBOR = 50;

/** Searches all the queries, or those listed, giving each room for `capacity` neighbours. */
export function searchBatches(
  pass: Pass,
  capacity: number,
  listed: Int32Array | undefined,
  take: (found: Found) => void,
): void {
  const { machine, layout, queries, firstOwnRow, goal, onQueriesDone } = pass;
  const { kernel } = machine;
  const { structure, rowBytes, widths } = layout;
  const total = listed ? listed.length : queries.rows;
  const threads = threadsFor(
    total * (layout.queryCost + NANOSECONDS_PER_NEIGHBOR * Math.min(capacity, goal.k)),
    // A distance that the host computes exists on the calling thread alone.
    machine.hostDistance ? 1 : pass.threads,
  );
  // This room stays with the shard, so it is a small share of it.
  const budget = Math.min(Math.max(layout.slots * (8 + rowBytes / 8), LEAST_BATCH_BYTES), MOST_BATCH_BYTES);
  const batch = Math.min(total, Math.max(threads, Math.floor(budget / (1.5 * rowBytes + 24 * capacity + 24))));
  const share = batch / (threads === 1 ? 1 : 3 * threads);
  const wanted = Math.ceil(Math.min(BLOCK_SIZES[structure], share, MOST_BLOCK_NANOSECONDS / layout.queryCost));
  const blockSize = wanted > PANEL_ROWS / 2 ? padded(wanted) : wanted;

  const top = machine.top;
  kernel.setGoal(
    Math.min(goal.k, MOST_ROWS),
    goal.radius,
    goal.tieFactor,
    goal.allowed ? machine.put(goal.allowed) : 0,
  );
  const scratchBytes = aligned(kernel.searchScratchBytes(blockSize));
  kernel.setScratch(machine.allocate(threads * scratchBytes), scratchBytes);
  for (let depth = 0; depth < widths.length; depth++)
    kernel.setLevelQueries(depth, machine.allocate(2 * batch * widths[depth]));
  const source = machine.allocate(batch * rowBytes);
  const homes = machine.allocate(8 * batch);
  const order = machine.allocate(4 * batch);
  const excluded = firstOwnRow === undefined ? 0 : machine.allocate(4 * batch);
  // The caller empties one set of results while the workers fill the other.
  let filling = allocateResults(machine, batch, capacity);
  let filled = batch < total ? allocateResults(machine, batch, capacity) : filling;
  const drain = (): void => take(filled);

  for (let first = 0; first < total; first += batch) {
    const count = Math.min(batch, total - first);
    if (!listed) queries.load(machine, first, first + count, source);
    else
      for (let i = 0; i < count; i++)
        queries.load(machine, listed[first + i], listed[first + i] + 1, source + i * rowBytes);
    for (let i = 0; excluded && i < count; i++) {
      machine.ints[excluded / 4 + i] = (firstOwnRow as number) + (listed ? listed[first + i] : first + i);
    }
    kernel.setResults(capacity, filling.distances, filling.rows, filling.sizes, excluded, homes);
    if (structure === Structure.Filter || (structure === Structure.Tree && count >= LEAST_ORDERED)) {
      kernel.setBatch(source, 0, count, LOCATED_PER_BLOCK);
      runJob(machine, { task: Task.Locate, blocks: Math.ceil(count / LOCATED_PER_BLOCK), threads });
      kernel.orderQueries(order);
    }
    kernel.setBatch(source, 0, count, blockSize);
    runJob(machine, {
      task: Task.Search,
      blocks: Math.ceil(count / blockSize),
      threads,
      meanwhile: first > 0 ? drain : undefined,
      onBlocksDone: onQueriesDone && ((blocks) => onQueriesDone(first + Math.min(blocks * blockSize, count))),
    });
    const emptied = filled;
    filled = filling;
    filled.first = first;
    filled.count = count;
    filling = emptied;
  }
  if (total > 0) drain();
  machine.top = top;
}

function allocateResults(machine: Machine, batch: number, capacity: number): Found {
  const sizes = machine.allocate(4 * batch);
  const rows = machine.allocate(4 * batch * capacity);
  return { first: 0, count: 0, capacity, sizes, rows, distances: machine.allocate(8 * batch * capacity) };
}
