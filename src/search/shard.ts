// Rows in one WebAssembly memory, and the planner that decides how to search them. A shard starts as a plain
// scan. Once the scanning done and asked for would have paid for a structure, it builds one.
import { type Float64Matrix, takeRows } from "../core/matrix.js";
import { sampleRows, seededRandom } from "../core/random.js";
import { Arena } from "../engine/arena.js";
import { Structure, Term } from "../engine/codes.generated.js";
import { connectHost, installFormula, pairCost, type Side, sideOf } from "../engine/formula.js";
import type { Machine } from "../engine/machine.js";
import { copyRun } from "../engine/pairs.js";
import type { Space } from "../metrics/space.js";
import type { Layout, Pass } from "./batches.js";
import { buildFilter, buildTree, treeCost } from "./build.js";
import { distinctRows } from "./distinct.js";
import { type FilterPlan, planFilter } from "./filter-plan.js";
import { collectNearest } from "./results.js";

/** Leaves room, below WebAssembly's 4 GiB, for a batch of queries. */
const MOST_BYTES = 3.7 * 2 ** 30;
const LEAST_TREE_ROWS = 48;
const LEAST_FILTER_ROWS = 400;
/** Up to this many columns a tree beats the filter, and beyond the second number it seldom beats a scan. */
const TREE_COLUMNS = 6;
const MOST_TREE_COLUMNS = 32;
const SAMPLE_ROWS = 1000;
const PROBES = 16;
/** A filter planned for few queries is planned again after this many times more. */
const REPLAN_FACTOR = 16;
const MOST_PLANNED_QUERIES = 4000;

export type Request = Omit<Pass, "machine" | "layout">;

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
  /** The number of queries seen at which to plan next. */
  private planAt: number;

  constructor(space: Space, parts: readonly Side[]) {
    const rowBytes = 8 * space.storedColumns;
    const rows = parts.reduce((sum, part) => sum + part.rows, 0);
    this.rows = rows;
    this.space = space;
    this.layout = this.scanLayout(rows);
    this.planAt = rows < LEAST_TREE_ROWS ? Number.POSITIVE_INFINITY : this.planningCost() / this.layout.queryCost;
    this.arena = new Arena(rows * (rowBytes + 4));
    this.arena.use((machine) => {
      installFormula(machine, space);
      this.points = machine.allocate(rows * rowBytes);
      this.firstRows = machine.allocate(4 * rows);
      let target = this.points;
      for (const part of parts) {
        part.load(machine, 0, part.rows, target);
        target += part.rows * rowBytes;
      }
      const { ints } = machine;
      for (let row = 0, at = this.firstRows / 4; row < rows; row++) ints[at++] = row;
      this.describe(machine, Structure.None);
      this.arena.keep(machine);
    });
  }

  /** Runs `collect` with the shard's machine ready for the request. */
  search<Result>(request: Request, collect: (pass: Pass) => Result): Result {
    const { queries, firstOwnRow, goal, threads, onQueriesDone } = request;
    return this.arena.use((machine) => {
      connectHost(machine, this.space);
      this.queriesSeen += queries.rows;
      if (this.queriesSeen >= this.planAt)
        this.plan(machine, this.queriesSeen, goal.k < this.rows ? goal.k : 10, threads);
      return collect({ machine, layout: this.layout, queries, firstOwnRow, goal, threads, onQueriesDone });
    });
  }

  load(machine: Machine, start: number, end: number, target: number): void {
    this.copyRows(start, end, machine.floats, target / 8);
  }

  copyRows(start: number, end: number, to: Float64Array, at: number): void {
    const columns = this.space.storedColumns;
    this.arena.read((machine) => {
      this.slotOfRow ??= this.findSlots(machine);
      const { slotOfRow } = this;
      const first = this.points / 8;
      for (let row = start; row < end; row++) {
        copyRun(machine.floats, first + slotOfRow[row] * columns, columns, to, at + (row - start) * columns);
      }
    });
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

  private scanLayout(slots: number): Layout {
    const rowBytes = 8 * this.space.storedColumns;
    return { structure: Structure.None, rowBytes, slots, widths: [], queryCost: slots * pairCost(this.space) };
  }

  private describe(machine: Machine, structure: Structure): void {
    machine.kernel.setIndexed(this.points, this.layout.slots, this.firstRows, this.twins, structure);
  }

  private prefersFilter(): boolean {
    const { norm, hasBoxes, measuredColumns, term } = this.space;
    const isNarrow = measuredColumns <= (term === Term.Bits ? 1 : TREE_COLUMNS);
    return norm > 0 && this.layout.slots >= LEAST_FILTER_ROWS && !(isNarrow && (hasBoxes || term === Term.Bits));
  }

  /** Rough nanoseconds for the least that planning and building can take. */
  private planningCost(): number {
    const { rows, layout } = this;
    if (!this.prefersFilter()) return 1.5 * treeCost(rows, layout.rowBytes);
    const sampling = Math.min(rows, SAMPLE_ROWS) * (2000 + 8 * layout.rowBytes);
    return sampling + PROBES * layout.queryCost + rows * layout.rowBytes * 0.3 + treeCost(rows, layout.rowBytes / 4);
  }

  private plan(machine: Machine, queries: number, k: number, threads: number | undefined): void {
    const { space } = this;
    if (this.structureStart === 0) {
      this.shareSlots(machine);
      this.structureStart = machine.top;
    }
    // From here until the build is done, and if it fails, the shard is a scan.
    const scan = this.scanLayout(this.layout.slots);
    this.layout = scan;
    this.slotOfRow = undefined;
    this.planAt = Number.POSITIVE_INFINITY;
    machine.top = this.structureStart;
    this.describe(machine, Structure.None);
    this.arena.keep(machine);

    const { slots, rowBytes } = scan;
    const points = { address: this.points, count: slots, rowBytes };
    const filter = this.prefersFilter() ? this.tryFilter(machine, queries, k, threads) : undefined;
    if (filter && queries < MOST_PLANNED_QUERIES) this.planAt = REPLAN_FACTOR * queries;
    try {
      if (filter && filter.queryCost < 0.6 * scan.queryCost) {
        this.describe(machine, Structure.Filter);
        buildFilter(machine, points, filter, threads);
        const widths = filter.levels.map(({ width }) => width);
        this.layout = { ...scan, structure: Structure.Filter, widths, queryCost: filter.queryCost };
      } else if (space.hasBoxes && slots >= LEAST_TREE_ROWS && space.measuredColumns <= MOST_TREE_COLUMNS) {
        this.describe(machine, Structure.Tree);
        buildTree(machine, points, this.firstRows, space.measuredColumns, threads);
        const queryCost = Math.min(slots, 24 * 1.6 ** space.measuredColumns) * pairCost(space) + 200;
        this.layout = { ...scan, structure: Structure.Tree, queryCost };
      }
    } finally {
      this.describe(machine, this.layout.structure);
      this.arena.keep(machine);
    }
  }

  private pointsIn(machine: Machine): Float64Matrix {
    const { slots } = this.layout;
    const columns = this.space.storedColumns;
    return { data: machine.floatsAt(this.points, slots * columns), rows: slots, columns };
  }

  private tryFilter(machine: Machine, queries: number, k: number, threads: number | undefined): FilterPlan | undefined {
    const { space, layout } = this;
    const random = seededRandom(1);
    const sampled = Math.max(100, Math.min(SAMPLE_ROWS, 2 ** 24 / layout.rowBytes, layout.slots / 4));
    const sample = takeRows(this.pointsIn(machine), sampleRows(layout.slots, Math.floor(sampled), random));
    const rows = sampleRows(sample.rows, PROBES, random);
    // Each probe finds itself too.
    const goal = { k: k + 1, radius: Number.POSITIVE_INFINITY, tieFactor: 0 };
    const found = { k: goal.k, indices: new Int32Array(PROBES * goal.k), distances: new Float64Array(PROBES * goal.k) };
    collectNearest(
      { machine, layout, queries: sideOf(space, { matrix: takeRows(sample, rows) }), goal, threads },
      found,
    );
    const probes = Array.from(rows, (row, i) => ({ row, distance: found.distances[i * goal.k + k] }));
    return planFilter({ space, sample, probes, slots: layout.slots, k, queries, threads });
  }

  /** Where identical rows are common, they share a slot, so that each is measured once. */
  private shareSlots(machine: Machine): void {
    const { rows } = this;
    // A sample of 4√n rows holds about 8 identical pairs for each twin that the average row has.
    // They are drawn freely, not spread out, since twins often lie side by side.
    const random = seededRandom(1);
    const drawn = new Set(Array.from({ length: 4 * Math.sqrt(rows) }, () => Math.floor(random() * rows)));
    const sample = takeRows(this.pointsIn(machine), [...drawn]);
    if (sample.rows - distinctRows(sample).first.length < 6) return;
    this.twins = machine.allocate(4 * rows);
    const { data, columns } = this.pointsIn(machine);
    const { first, groupOf } = distinctRows({ data, rows, columns });
    const firstRows = machine.intsAt(this.firstRows, first.length).fill(-1);
    const twins = machine.intsAt(this.twins, rows);
    for (let row = rows - 1; row >= 0; row--) {
      twins[row] = firstRows[groupOf[row]];
      firstRows[groupOf[row]] = row;
    }
    for (let slot = 0; slot < first.length; slot++) copyRun(data, first[slot] * columns, columns, data, slot * columns);
    this.layout = this.scanLayout(first.length);
  }
}
