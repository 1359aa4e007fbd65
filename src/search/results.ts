// Gathers batches into results. The kernel allocates nothing, so where a list's length is unknown each query gets
// a likely amount of room, and those that needed more are searched again.
import { checkResultSize } from "../core/limits.js";
import { sampleRows, seededRandom } from "../core/random.js";
import { SORTED_CAPACITY } from "../engine/codes.generated.js";
import { copyRun } from "../engine/pairs.js";
import { type Found, type Pass, searchBatches } from "./batches.js";
import type { NeighborLists, Neighbors } from "./types.js";

const PILOT_QUERIES = 48;
const LEAST_PILOTED = 1000;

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

/** The lists of one batch, end to end, less those that overflowed. */
interface Piece {
  queries: ArrayLike<number> | undefined;
  first: number;
  sizes: Int32Array;
  indices: Int32Array;
  distances: Float64Array;
}

export function collectLists(pass: Pass, rows: number): NeighborLists {
  const { machine, goal, queries } = pass;
  const offsets = new Int32Array(queries.rows + 1);
  const pieces: Piece[] = [];
  let total = 0;
  let capacity = roomFor(firstCapacity(pass, rows), goal.k);
  let listed: Int32Array | undefined;
  do {
    const overflowed: number[] = [];
    let needed = 0;
    let awaited = 0;
    const take = (found: Found): void => {
      const sizes = machine.ints.slice(found.sizes / 4, found.sizes / 4 + found.count);
      let kept = 0;
      for (let i = 0; i < found.count; i++) {
        const query = listed ? listed[found.first + i] : found.first + i;
        if (sizes[i] > capacity) {
          overflowed.push(query);
          needed = Math.max(needed, sizes[i]);
          // A radius search counts exactly what it missed, so a hopeless one is refused before it is run again.
          if (goal.k > rows) awaited += sizes[i];
          sizes[i] = 0;
        }
        offsets[query + 1] = sizes[i];
        kept += sizes[i];
      }
      total += kept;
      checkResultSize(total + awaited, "This search", "Use a smaller radius, or fewer queries at a time.");
      const piece = {
        queries: listed,
        first: found.first,
        sizes,
        indices: new Int32Array(kept),
        distances: new Float64Array(kept),
      };
      for (let i = 0, at = 0; i < found.count; at += sizes[i++]) {
        copyRun(machine.ints, found.rows / 4 + i * capacity, sizes[i], piece.indices, at);
        copyRun(machine.floats, found.distances / 8 + i * capacity, sizes[i], piece.distances, at);
      }
      pieces.push(piece);
    };
    searchBatches(listed ? { ...pass, onQueriesDone: undefined } : pass, capacity, listed, take);
    listed = overflowed.length > 0 ? Int32Array.from(overflowed) : undefined;
    capacity = roomFor(Math.min(needed + (needed >> 2), rows), goal.k);
  } while (listed);
  for (let query = 0; query < queries.rows; query++) offsets[query + 1] += offsets[query];
  return pieces.length === 1
    ? { offsets, indices: pieces[0].indices, distances: pieces[0].distances }
    : joined(pieces, offsets);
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

function joined(pieces: Piece[], offsets: Int32Array): NeighborLists {
  const indices = new Int32Array(offsets[offsets.length - 1]);
  const distances = new Float64Array(indices.length);
  for (const piece of pieces) {
    const { queries, first, sizes } = piece;
    for (let i = 0, from = 0; i < sizes.length; from += sizes[i++]) {
      const at = offsets[queries ? queries[first + i] : first + i];
      copyRun(piece.indices, from, sizes[i], indices, at);
      copyRun(piece.distances, from, sizes[i], distances, at);
    }
  }
  return { offsets, indices, distances };
}
