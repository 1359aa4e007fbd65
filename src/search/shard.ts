// Rows in one WebAssembly memory. A shard starts as a plain scan, and builds a structure once the scanning done
// and asked for would have paid for one.
import { takeRows } from "../core/matrix.js";
import { fillSequence, seededRandom, sequence } from "../core/random.js";
import { Arena } from "../engine/arena.js";
import { SPARE_ROWS, type Structure } from "../engine/codes.generated.js";
import { connectHost, installFormula, type Side } from "../engine/formula.js";
import type { Machine } from "../engine/machine.js";
import { copyRun } from "../engine/pairs.js";
import type { Space } from "../metrics/space.js";
import type { Layout, Pass } from "./batches.js";
import { distinctRows } from "./distinct.js";
import {
  buildBest,
  type Demand,
  firstQueries,
  pointsOf,
  queriesBeforePlanning,
  repaysOwnShard,
  type Site,
  scanLayout,
} from "./planner.js";

/** Leaves room, below WebAssembly's 4 GiB, for a batch of queries. */
const MOST_BYTES = 3.7 * 2 ** 30;
/** The k that a radius search is planned as. */
const USUAL_K = 10;

export type Request = Omit<Pass, "machine" | "layout">;

/** A row takes its float64 values, half as much again in a structure, and a few row numbers. */
export function mostShardRows({ storedColumns }: Space): number {
  return Math.max(1, Math.floor(MOST_BYTES / (12 * storedColumns + 32)));
}

export class Shard implements Side {
  readonly rows: number;
  private readonly space: Space;
  private readonly arena: Arena;
  private layout: Layout;
  // Addresses. See `Indexed` in kernel/state.ts.
  private points = 0;
  private firstRows = 0;
  private twins = 0;
  private structureStart = 0;
  private slotOfRow: Int32Array | undefined;
  private queriesSeen = 0;
  /** Those seen, and those known to be coming. */
  private demand = 0;
  /** The demand at which to plan next. */
  private planAt: number;

  /** `numbers`, ascending, are what results call the rows. A shard that has them can only be searched. */
  constructor(space: Space, parts: readonly Side[], numbers?: Int32Array) {
    const rowBytes = 8 * space.storedColumns;
    const rows = parts.reduce((sum, part) => sum + part.rows, 0);
    this.rows = rows;
    this.space = space;
    this.layout = scanLayout(space, rows);
    this.planAt = queriesBeforePlanning(space, rows);
    this.arena = new Arena(rows * (rowBytes + 4));
    this.arena.use((machine) => {
      installFormula(machine, space);
      this.points = machine.allocate((rows + SPARE_ROWS) * rowBytes);
      machine.floatsAt(this.points + rows * rowBytes, SPARE_ROWS * space.storedColumns).fill(0);
      this.firstRows = machine.allocate(4 * rows);
      let target = this.points;
      for (const part of parts) {
        part.load(machine, 0, part.rows, target);
        target += part.rows * rowBytes;
      }
      if (numbers) machine.ints.set(numbers, this.firstRows / 4);
      else fillSequence(machine.intsAt(this.firstRows, rows));
      this.settle(machine, this.layout);
    });
  }

  expect(queries: number): void {
    this.demand = Math.max(this.demand, this.queriesSeen + queries);
  }

  /** Runs `collect` with the shard's machine ready for the request. */
  search<Result>(request: Request, collect: (pass: Pass) => Result): Result {
    const { queries, firstOwnRow, goal, threads, onQueriesDone } = request;
    const k = goal.k < this.rows ? goal.k : USUAL_K;
    if (goal.allowed && repaysOwnShard(this.space, goal.allowed, queries.rows * k)) {
      return this.onlyAllowed(goal.allowed).search({ ...request, goal: { ...goal, allowed: undefined } }, collect);
    }
    return this.arena.use((machine) => {
      connectHost(machine, this.space);
      this.expect(queries.rows);
      this.queriesSeen += queries.rows;
      if (this.demand >= this.planAt) {
        const examples = firstQueries(machine, this.space, firstOwnRow === undefined ? queries : undefined);
        this.plan(machine, { queries: this.demand, examples, k, threads });
      }
      return collect({ machine, layout: this.layout, queries, firstOwnRow, goal, threads, onQueriesDone });
    });
  }

  load(machine: Machine, start: number, end: number, target: number): void {
    this.copyRows(start, end, machine.floats, target / 8);
  }

  /** Copies rows in their stored form, and their first order. */
  copyRows(start: number, end: number, to: Float64Array, at: number): void {
    const columns = this.space.storedColumns;
    this.arena.read((machine) => {
      const first = this.points / 8;
      if (this.structureStart === 0)
        return copyRun(machine.floats, first + start * columns, (end - start) * columns, to, at);
      this.slotOfRow ??= this.findSlots(machine);
      const { slotOfRow } = this;
      for (let row = start; row < end; row++) {
        copyRun(machine.floats, first + slotOfRow[row] * columns, columns, to, at + (row - start) * columns);
      }
    });
  }

  private onlyAllowed(allowed: Uint8Array): Shard {
    const numbers = sequence(this.rows).filter((row) => allowed[row]);
    const rowBytes = 8 * this.space.storedColumns;
    const load: Side["load"] = (machine, start, end, target) => {
      for (let i = start; i < end; i++) this.load(machine, numbers[i], numbers[i] + 1, target + (i - start) * rowBytes);
    };
    return new Shard(this.space, [{ rows: numbers.length, load }], numbers);
  }

  private findSlots({ ints }: Machine): Int32Array {
    const slots = new Int32Array(this.rows);
    const firstRows = this.firstRows / 4;
    const twins = this.twins / 4;
    for (let slot = 0; slot < this.layout.slots; slot++) {
      for (let row = ints[firstRows + slot]; row >= 0; row = twins ? ints[twins + row] : -1) slots[row] = slot;
    }
    return slots;
  }

  private siteIn(machine: Machine): Site {
    const { space, points, firstRows, twins } = this;
    const { slots } = this.layout;
    const describe = (structure: Structure): void =>
      machine.kernel.setIndexed(points, slots, firstRows, twins, structure);
    return { machine, space, slots, address: points, firstRows, describe };
  }

  private settle(machine: Machine, layout: Layout): void {
    this.layout = layout;
    this.slotOfRow = undefined;
    this.siteIn(machine).describe(layout.structure);
    this.arena.keep(machine);
  }

  private plan(machine: Machine, demand: Demand): void {
    if (this.structureStart === 0) {
      this.shareSlots(machine);
      this.structureStart = machine.top;
    }
    machine.top = this.structureStart;
    // If the build fails, the shard is left as a scan.
    let layout = scanLayout(this.space, this.layout.slots);
    try {
      ({ layout, planAt: this.planAt } = buildBest(this.siteIn(machine), demand));
    } finally {
      this.settle(machine, layout);
    }
  }

  /** Where identical rows are common, they share a slot, so that each is measured once. */
  private shareSlots(machine: Machine): void {
    const { rows } = this;
    // A sample of 4√n rows holds about 8 identical pairs for each twin that the average row has.
    // They are drawn freely, not spread out, since twins often lie side by side.
    const random = seededRandom(1);
    const drawn = new Set(Array.from({ length: 4 * Math.sqrt(rows) }, () => Math.floor(random() * rows)));
    const sample = takeRows(pointsOf(this.siteIn(machine)), [...drawn]);
    if (sample.rows - distinctRows(sample).first.length < 6) return;
    const numbers = machine.intsAt(this.firstRows, rows).slice();
    this.twins = machine.allocate(4 * (numbers[rows - 1] + 1));
    const points = pointsOf(this.siteIn(machine));
    const { data, columns } = points;
    const { first, groupOf } = distinctRows(points);
    const firstRows = machine.intsAt(this.firstRows, first.length).fill(-1);
    for (let row = rows - 1; row >= 0; row--) {
      machine.ints[this.twins / 4 + numbers[row]] = firstRows[groupOf[row]];
      firstRows[groupOf[row]] = numbers[row];
    }
    for (let slot = 0; slot < first.length; slot++) copyRun(data, first[slot] * columns, columns, data, slot * columns);
    this.layout = scanLayout(this.space, first.length);
  }
}
