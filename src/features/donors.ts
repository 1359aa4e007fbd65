import { type Float64Matrix, takeCells } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import type { NeighborLists } from "../search/types.js";
import { groupRows } from "./groups.js";
import { keepRows, type Space } from "./space.js";
import { Tally } from "./tally.js";

/** The training rows that gaps are filled from. */
export interface Supply {
  values: Float64Matrix;
  /** The same rows as coordinates, with NaN for a gap. */
  points: Float64Matrix;
  space: Space;
  /** There are categories, and each counts as one shared column. */
  wholeCategories: boolean;
  /** For each feature, whether it takes the commonest value instead of the mean. */
  voted: readonly boolean[];
}

/** Some of the training rows, indexed. An item of the index stands for all the rows that it cannot tell apart. */
export class Donors {
  readonly index: NeighborIndex;
  /** Turns this index's distance into the root mean square over the shared columns. */
  readonly factor: number;
  private readonly supply: Supply;
  private readonly compared: Int32Array;
  /** Which of those are a category's, where it has to count once. See `search`. */
  private readonly marked: Int32Array;
  private readonly members: Int32Array;
  private readonly starts: Int32Array;
  private readonly given: Uint8Array;
  private readonly tallies = new Map<number, Tally>();

  /** Rows are `compared` on those coordinates alone. With `fullQueries`, no query has a gap in them. */
  constructor(supply: Supply, rows: Int32Array, compared: Int32Array, fullQueries: boolean, threads?: number) {
    const points = takeCells(supply.points, rows, compared);
    const { first, starts, members } = groupRows(points);
    const isFull = fullQueries && !points.data.includes(Number.NaN);
    const { space, wholeCategories } = supply;
    const featureOf = compared.map((column) => space.featureOf[column]);
    this.marked = sequence(wholeCategories && !isFull ? compared.length : 0).filter(
      (column) => space.features[featureOf[column]].labels,
    );
    const distinct = this.mark(keepRows(points, first), 0);
    this.index = new NeighborIndex(distinct, { metric: isFull ? "euclidean" : "nan_euclidean", threads });
    this.factor = Math.sqrt(1 / (wholeCategories && isFull ? new Set(featureOf).size : compared.length));
    this.supply = supply;
    this.compared = compared;
    this.members = first.length === rows.length ? rows : members.map((i) => rows[i]);
    this.starts = starts;
    this.given = new Uint8Array(first.length);
  }

  /** The nearest items to the listed rows of `points`, ties included. */
  search(points: Float64Matrix, rows: Int32Array, k: number, threads?: number): NeighborLists {
    // With gaps for its zeros, a query shares only its own category's column, which then holds the whole mismatch.
    const queries = this.mark(takeCells(points, rows, this.compared), Number.NaN);
    return this.index.searchWithTies(queries, { k: Math.min(k, this.index.rows), threads });
  }

  private mark(points: Float64Matrix, zero: number): Float64Matrix {
    const { marked } = this;
    const { data, columns } = points;
    for (let start = 0; marked.length > 0 && start < data.length; start += columns) {
      for (let i = 0; i < marked.length; i++) {
        const at = start + marked[i];
        data[at] = data[at] === 0 ? zero : data[at] * Math.SQRT2;
      }
    }
    return points;
  }

  /** Marks the training rows that have been given so far. */
  markGiven(marks: Uint8Array): void {
    const { given, starts, members } = this;
    for (let item = given.indexOf(1); item >= 0; item = given.indexOf(1, item + 1)) {
      for (let member = starts[item]; member < starts[item + 1]; member++) marks[members[member]] = 1;
    }
  }

  /** How many of the item's rows have the feature. */
  count(item: number, feature: number): number {
    const start = this.starts[item];
    if (this.starts[item + 1] > start + 1) return this.tallyOf(item, feature).weight;
    return Number.isNaN(this.value(start, feature)) ? 0 : 1;
  }

  /** Adds the item's rows to a tally. Some of them must have the feature. */
  give(item: number, feature: number, to: Tally): void {
    this.given[item] = 1;
    const start = this.starts[item];
    if (this.starts[item + 1] > start + 1) to.addAll(this.tallyOf(item, feature), 1);
    else to.add(this.value(start, feature), 1);
  }

  private tallyOf(item: number, feature: number): Tally {
    const key = item * this.supply.values.columns + feature;
    let tally = this.tallies.get(key);
    if (!tally) {
      tally = new Tally(this.supply.voted[feature]);
      for (let member = this.starts[item]; member < this.starts[item + 1]; member++) {
        const value = this.value(member, feature);
        if (!Number.isNaN(value)) tally.add(value, 1);
      }
      this.tallies.set(key, tally);
    }
    return tally;
  }

  private value(member: number, feature: number): number {
    const { data, columns } = this.supply.values;
    return data[this.members[member] * columns + feature];
  }
}
