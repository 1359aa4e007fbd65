import { NearkinError } from "../core/errors.js";
import { MOST_ROWS } from "../core/limits.js";
import { createMatrix, type Float64Matrix } from "../core/matrix.js";
import type { Side } from "../engine/formula.js";
import type { Machine } from "../engine/machine.js";
import type { Space } from "../metrics/space.js";
import { mostShardRows, Shard } from "./shard.js";

/** Each shard is kept this many times larger than the next, so there are few, and a row is copied few times. */
const SIZE_RATIO = 4;

/** An index's rows, in order, over as many shards as they need. Added rows start a new shard. */
export class Shards implements Side {
  readonly space: Space;
  list: readonly Shard[] = [];
  rows = 0;

  constructor(space: Space) {
    this.space = space;
  }

  add(added: Side): void {
    if (this.rows + added.rows > MOST_ROWS) {
      throw new NearkinError("TOO_LARGE", `An index holds at most ${MOST_ROWS} rows. Split the table, or use --spark.`);
    }
    const most = mostShardRows(this.space);
    const list = [...this.list];
    for (let first = 0; first < added.rows; first += most) {
      let rows = Math.min(most, added.rows - first);
      const parts: Side[] = [
        { rows, load: (machine, start, end, target) => added.load(machine, first + start, first + end, target) },
      ];
      for (
        let last = list.at(-1);
        last && last.rows < SIZE_RATIO * rows && last.rows + rows <= most;
        last = list.at(-1)
      ) {
        parts.unshift(list.pop() as Shard);
        rows += last.rows;
      }
      list.push(new Shard(this.space, parts));
    }
    this.list = list;
    this.rows += added.rows;
  }

  load(machine: Machine, start: number, end: number, target: number): void {
    this.copyRows(start, end, machine.floats, target / 8);
  }

  /** The rows in their stored form. */
  toMatrix(): Float64Matrix {
    const matrix = createMatrix(this.rows, this.space.storedColumns);
    this.copyRows(0, this.rows, matrix.data, 0);
    return matrix;
  }

  private copyRows(start: number, end: number, to: Float64Array, at: number): void {
    let firstRow = 0;
    for (const shard of this.list) {
      const from = Math.max(start, firstRow);
      const until = Math.min(end, firstRow + shard.rows);
      if (from < until)
        shard.copyRows(from - firstRow, until - firstRow, to, at + (from - start) * this.space.storedColumns);
      firstRow += shard.rows;
    }
  }
}
