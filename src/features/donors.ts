import { type Float64Matrix, takeRows } from "../core/matrix.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import type { NeighborLists } from "../search/types.js";
import { groupRows } from "./groups.js";
import { keepRows, takeCells } from "./space.js";
import { Tally } from "./tally.js";

/** The training rows that gaps are filled from. */
export interface Supply {
  values: Float64Matrix;
  /** The same rows as coordinates, with NaN for a gap. */
  points: Float64Matrix;
  /** For each feature, whether it takes the commonest value instead of the mean. */
  voted: readonly boolean[];
}

/** Some of the training rows, indexed. An item of the index stands for all the rows that it cannot tell apart. */
export class Donors {
  readonly index: NeighborIndex;
  /** Brings this index's distances to the scale of all the coordinates. */
  readonly factor: number;
  private readonly supply: Supply;
  private readonly shared: Int32Array | undefined;
  private readonly members: Int32Array;
  private readonly starts: Int32Array | undefined;
  private readonly tallies = new Map<number, Tally>();

  /** With `shared`, the rows and their queries all have those coordinates, and are compared on them alone. */
  constructor(supply: Supply, rows: Int32Array, shared?: Int32Array) {
    this.supply = supply;
    this.shared = shared;
    if (shared) {
      const points = takeCells(supply.points, rows, shared);
      const { first, starts, members } = groupRows(points);
      this.index = new NeighborIndex(keepRows(points, first));
      this.factor = Math.sqrt(supply.points.columns / shared.length);
      this.members = members.map((i) => rows[i]);
      this.starts = starts;
    } else {
      this.index = new NeighborIndex(keepRows(supply.points, rows), { metric: "nan_euclidean" });
      this.factor = 1;
      this.members = rows;
    }
  }

  /** The nearest items to the listed rows of `points`, ties included. */
  search(points: Float64Matrix, rows: Int32Array, k: number, threads?: number): NeighborLists {
    const queries = this.shared ? takeCells(points, rows, this.shared) : takeRows(points, rows);
    return this.index.searchWithTies(queries, { k: Math.min(k, this.index.rows), threads });
  }

  /** Those of these rows that have the feature. */
  having(feature: number): Int32Array {
    return this.members.filter((_, member) => !Number.isNaN(this.value(member, feature)));
  }

  /** How many of the item's rows have the feature: all or none. */
  count(item: number, feature: number): number {
    const { starts } = this;
    if (Number.isNaN(this.value(starts ? starts[item] : item, feature))) return 0;
    return starts ? starts[item + 1] - starts[item] : 1;
  }

  /** Adds the item's rows to a tally. */
  give(item: number, feature: number, to: Tally): void {
    const start = this.starts ? this.starts[item] : item;
    const end = this.starts ? this.starts[item + 1] : item + 1;
    if (end - start === 1) {
      to.add(this.value(start, feature), 1);
      return;
    }
    const key = item * this.supply.values.columns + feature;
    let tally = this.tallies.get(key);
    if (!tally) {
      tally = new Tally(this.supply.voted[feature]);
      for (let member = start; member < end; member++) tally.add(this.value(member, feature), 1);
      this.tallies.set(key, tally);
    }
    to.addAll(tally, 1);
  }

  private value(member: number, feature: number): number {
    const { data, columns } = this.supply.values;
    return data[this.members[member] * columns + feature];
  }
}
