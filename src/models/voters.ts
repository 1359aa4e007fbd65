import { type Float64Matrix, sliceRows, takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import { groupRows } from "../features/groups.js";
import type { Metric } from "../metrics/types.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import type { Ties } from "./types.js";

/** About how many neighbours are held at once, however many queries there are. */
const NEIGHBORS_A_BLOCK = 2 ** 21;

/** One query's nearest voters: positions `start` up to `end` of the two lists, nearest first. */
export interface Neighborhood {
  indices: Int32Array;
  distances: Float64Array;
  start: number;
  end: number;
  /** For leave-one-out: the voter that is one row short, or −1, and that row's target. */
  absentVoter: number;
  absentTarget: number;
}

/**
 * The training rows, indexed. Identical rows always tie, so when ties are shared they form one voter, and a million
 * copies of a point cost a search no more than one. Under the "first" rule each row is its own voter.
 */
export class Voters {
  /** One row a voter. */
  readonly points: Float64Matrix;
  readonly ties: Ties;
  /** Voter v owns positions `starts[v]` up to `starts[v + 1]` of `rows` and of `targets`. */
  readonly starts: Int32Array;
  /** Training rows, ascending within a voter. */
  readonly rows: Int32Array;
  /** Values or class numbers, ascending within a voter, and so not in step with `rows`. */
  readonly targets: Float64Array;
  readonly #index: NeighborIndex;

  constructor(matrix: Float64Matrix, targets: Float64Array, metric: Metric, ties: Ties, threads?: number) {
    const distinct = ties === "share" ? groupRows(matrix) : undefined;
    if (distinct === undefined || distinct.first.length === matrix.rows) {
      this.points = matrix;
      this.starts = sequence(matrix.rows + 1);
      this.rows = this.starts.subarray(0, matrix.rows);
      this.targets = targets;
    } else {
      this.points = takeRows(matrix, distinct.first);
      this.starts = distinct.starts;
      this.rows = distinct.members;
      this.targets = sortedWithin(this.starts, this.rows, targets);
    }
    this.ties = ties;
    this.#index = new NeighborIndex(this.points, { metric, threads });
  }

  /** Finds enough voters for each query to hold k rows and all that tie. `visit` must not keep its argument. */
  visit(
    queries: Float64Matrix,
    k: number,
    { threads, onProgress }: WorkOptions,
    visit: (near: Neighborhood, query: number) => void,
  ): void {
    const wanted = Math.min(k, this.points.rows);
    this.#index.expect(queries.rows);
    // Any number of voters may tie, so the first block is small and the later ones are sized by what was found.
    let size = this.ties === "share" ? Math.ceil(NEIGHBORS_A_BLOCK / this.points.rows) : NEIGHBORS_A_BLOCK / wanted;
    for (let done = 0; done < queries.rows; ) {
      const block = sliceRows(queries, done, done + Math.ceil(size));
      const before = done;
      const options = {
        k: wanted,
        threads,
        onProgress:
          onProgress && ((part: number, all: number) => onProgress(before + (block.rows * part) / all, queries.rows)),
      };
      const found = this.ties === "share" ? this.#index.searchWithTies(block, options) : undefined;
      const { indices, distances } = found ?? this.#index.search(block, options);
      const near = { indices, distances, start: 0, end: 0, absentVoter: -1, absentTarget: 0 };
      for (let query = 0; query < block.rows; query++) {
        near.start = near.end;
        near.end = found ? found.offsets[query + 1] : near.start + wanted;
        visit(near, done++);
      }
      size = (NEIGHBORS_A_BLOCK * block.rows) / indices.length;
      onProgress?.(done, queries.rows);
    }
  }
}

function sortedWithin(starts: Int32Array, rows: Int32Array, targets: Float64Array): Float64Array {
  const sorted = takeValues(targets, rows);
  for (let voter = 1; voter < starts.length; voter++) {
    if (starts[voter] - starts[voter - 1] > 1) sorted.subarray(starts[voter - 1], starts[voter]).sort();
  }
  return sorted;
}

export function takeValues(values: Float64Array, rows: ArrayLike<number>): Float64Array {
  return takeRows({ data: values, rows: values.length, columns: 1 }, rows).data;
}

/** The first position from `start` up to `end` of an ascending list whose value is above `value`. */
export function firstAbove(values: Float64Array, value: number, start: number, end: number, orEqual = false): number {
  let low = start;
  let high = end;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] > value || (orEqual && values[middle] === value)) high = middle;
    else low = middle + 1;
  }
  return low;
}
