// Gathers batches into results. The kernel allocates nothing, so where a list's length is unknown each query gets
// a likely amount of room, and those that needed more are searched again.
import { checkResultSize, MOST_RESULT_VALUES } from "../core/limits.js";
import { sampleRows, seededRandom } from "../core/random.js";
import { SORTED_CAPACITY } from "../engine/codes.generated.js";
import { copyRun } from "../engine/pairs.js";
import { type Pass, searchBatches } from "./batches.js";
import type { NeighborLists, Neighbors } from "./types.js";

const PILOT_QUERIES = 48;
const LEAST_PILOTED = 1000;
const NO_ROWS = new Int32Array();
const NO_DISTANCES = new Float64Array();

/** A collector that no longer keeps its entries sorted needs spare room between trims. */
function roomFor(entries: number, k: number): number {
  return entries <= SORTED_CAPACITY || k > entries ? entries : Math.max(entries, 2 * k);
}

/** Exactly k rows for each query. */
export function collectNearest(pass: Pass, { k, indices, distances }: Neighbors): void {
  const { machine } = pass;
  searchBatches(pass, roomFor(k, k), undefined, (found) => {
    const { count, capacity } = found;
    const runs = capacity === k ? 1 : count;
    const length = (k * count) / runs;
    for (let run = 0; run < runs; run++) {
      const at = (found.first + run) * k;
      copyRun(machine.ints, found.rows / 4 + run * capacity, length, indices, at);
      copyRun(machine.floats, found.distances / 8 + run * capacity, length, distances, at);
    }
  });
}

export function collectLists(pass: Pass, rows: number): NeighborLists {
  return listsOf(pass, rows, roomFor(firstCapacity(pass, rows), pass.goal.k), undefined);
}

/** The lists of all the queries, or of those listed. */
function listsOf(pass: Pass, rows: number, capacity: number, listed: Int32Array | undefined): NeighborLists {
  const { machine, goal } = pass;
  const queries = listed ? listed.length : pass.queries.rows;
  let lists: NeighborLists = { offsets: new Int32Array(queries + 1), indices: NO_ROWS, distances: NO_DISTANCES };
  const overflowed: number[] = [];
  let needed = 0;
  let awaited = 0;
  searchBatches(pass, capacity, listed, (found) => {
    const { first, count } = found;
    const { ints, floats } = machine;
    const { offsets } = lists;
    let end = offsets[first];
    for (let i = 0; i < count; i++) {
      const size = ints[found.sizes / 4 + i];
      if (size <= capacity) end += size;
      else {
        overflowed.push(first + i);
        needed = Math.max(needed, size);
        // A radius search counts exactly what it missed, so a hopeless one is refused before it is run again.
        if (goal.k > rows) awaited += size;
      }
      offsets[first + i + 1] = end;
    }
    checkSize(end + awaited);
    // Spare room costs nothing until it is written to.
    const isLast = first + count === queries && overflowed.length === 0;
    lists = withRoom(lists, offsets[first], end, isLast ? end : (1.3 * end * queries) / (first + count) + awaited);
    const { indices, distances } = lists;
    for (let i = 0; i < count; i++) {
      const at = offsets[first + i];
      copyRun(ints, found.rows / 4 + i * capacity, offsets[first + i + 1] - at, indices, at);
      copyRun(floats, found.distances / 8 + i * capacity, offsets[first + i + 1] - at, distances, at);
    }
  });
  if (overflowed.length > 0) {
    const again = Int32Array.from(overflowed, (place) => (listed ? listed[place] : place));
    const room = roomFor(Math.min(needed + (needed >> 2), rows), goal.k);
    lists = spliced(lists, overflowed, listsOf({ ...pass, onQueriesDone: undefined }, rows, room, again));
  }
  const { offsets, indices, distances } = lists;
  const total = offsets[queries];
  return total === indices.length
    ? lists
    : { offsets, indices: indices.subarray(0, total), distances: distances.subarray(0, total) };
}

function checkSize(entries: number): void {
  checkResultSize(entries, "This search", "Use a smaller radius, or fewer queries at a time.");
}

/** Lists that can hold `needed` entries, and keep their first `used`. */
function withRoom(lists: NeighborLists, used: number, needed: number, likely: number): NeighborLists {
  if (needed <= lists.indices.length) return lists;
  const room = Math.ceil(Math.min(likely, MOST_RESULT_VALUES));
  const [indices, distances] = [new Int32Array(room), new Float64Array(room)];
  copyRun(lists.indices, 0, used, indices, 0);
  copyRun(lists.distances, 0, used, distances, 0);
  return { offsets: lists.offsets, indices, distances };
}

/** Puts the late lists in their places, which were left empty. Working from the end, nothing is moved twice. */
function spliced(early: NeighborLists, places: number[], late: NeighborLists): NeighborLists {
  let query = early.offsets.length - 1;
  let end = early.offsets[query];
  const total = end + late.indices.length;
  checkSize(total);
  const lists = withRoom(early, end, total, total);
  const { offsets, indices, distances } = lists;
  for (let i = places.length - 1; i >= 0; i--) {
    const start = offsets[places[i]];
    const [before, shift] = [late.offsets[i], late.offsets[i + 1]];
    indices.copyWithin(start + shift, start, end);
    distances.copyWithin(start + shift, start, end);
    copyRun(late.indices, before, shift - before, indices, start + before);
    copyRun(late.distances, before, shift - before, distances, start + before);
    for (; query > places[i]; query--) offsets[query] += shift;
    end = start;
  }
  return lists;
}

/** Room for nearly every query's list, judged from a few of them when there are many. */
function firstCapacity(pass: Pass, rows: number): number {
  const { machine, goal, queries } = pass;
  if (goal.tieFactor === 0) return Math.min(goal.k, rows);
  const modest = Math.min(goal.k > rows ? 8 : goal.k + 4, rows);
  if (queries.rows < LEAST_PILOTED)
    return Math.min(Math.max(2 * modest, goal.k > rows ? 4096 / (queries.rows + 1) : 0) | 0, rows);
  const sizes = new Int32Array(PILOT_QUERIES);
  const pilots = sampleRows(queries.rows, PILOT_QUERIES, seededRandom(1));
  const room = roomFor(Math.min(Math.max(4 * modest, SORTED_CAPACITY), rows), goal.k);
  searchBatches({ ...pass, onQueriesDone: undefined }, room, pilots, (found) => {
    sizes.set(machine.intsAt(found.sizes, found.count), found.first);
  });
  const large = sizes.sort()[PILOT_QUERIES - 2];
  return Math.min(Math.max(modest, Math.ceil(1.25 * large)), rows);
}
