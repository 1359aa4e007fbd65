// The host's side of kernel/partition.ts: weighted rows that stay in a machine through the rounds of k-means.
import { createMatrix, type Float64Matrix } from "../core/matrix.js";
import { ASSIGNED_TOGETHER, PANEL_ROWS, Task, Term } from "./codes.generated.js";
import { installFormula, pairCost, plainFormula, type Side, sideOf } from "./formula.js";
import { aligned, type Machine } from "./machine.js";
import { runJob, threadsFor } from "./threads.js";

/** Rows that take more than this pass through the machine in pieces, in every round. */
const MOST_HELD_BYTES = 2 ** 31;
const MOST_BLOCKS = 32;
const LEAST_BLOCK_ROWS = 1024;
const PAIRED_ROWS = 256;

/** Each cluster's weight, which is 0 if it has no row, and its mean. */
export interface Means {
  sizes: Float64Array;
  means: Float64Matrix;
}

export class Partition {
  readonly rows: number;
  private readonly machine: Machine;
  private readonly threads: number | undefined;
  private readonly side: Side;
  private readonly cost: number;
  private readonly held: number;
  /** Addresses. See `Round` in the kernel. */
  private readonly at: Record<"rows" | "weights" | "margins" | "costs" | "clusters" | "end", number>;

  constructor(machine: Machine, matrix: Float64Matrix, weights: Float64Array, threads?: number) {
    const { rows, columns } = matrix;
    const formula = plainFormula(Term.Squares, columns);
    installFormula(machine, formula);
    this.rows = rows;
    this.machine = machine;
    this.threads = threads;
    this.side = sideOf(formula, { matrix }, threads);
    this.cost = pairCost(formula);
    this.held = Math.min(rows, Math.floor(MOST_HELD_BYTES / (8 * columns)));
    this.at = {
      rows: machine.allocate(8 * columns * this.held),
      weights: machine.put(weights),
      margins: machine.allocate(8 * rows),
      costs: machine.allocate(8 * rows),
      clusters: machine.allocate(4 * rows),
      end: machine.top,
    };
    if (this.held === rows) this.side.load(machine, 0, rows, this.at.rows);
  }

  /** A view of each row's cluster. */
  get clusters(): Int32Array {
    return this.machine.intsAt(this.at.clusters, this.rows);
  }

  /** A view of each row's weight times its squared distance from its centre, as last measured. */
  get costs(): Float64Array {
    return this.machine.floatsAt(this.at.costs, this.rows);
  }

  /**
   * Starts afresh, and gives the function for a round. That takes each cluster's loss off its rows' margins, and puts the
   * rows that have none left, or without losses all the rows, with their nearest centres.
   */
  start(origins: Float64Matrix): (centers: Float64Matrix, losses?: Float64Array) => Means {
    const { machine, at, rows, held } = this;
    const { rows: k, columns } = origins;
    const blockSize = Math.max(LEAST_BLOCK_ROWS, 8 * k, Math.ceil(held / MOST_BLOCKS));
    const sumCount = Math.ceil(held / blockSize) * k * (columns + 2);
    const scratchBytes = aligned(ASSIGNED_TOGETHER * (4 + 8 * (columns + k + PANEL_ROWS)));
    machine.top = at.end;
    const [originsAt, sums] = [machine.put(origins.data), machine.allocate(8 * sumCount)];
    const top = machine.top;
    machine.floatsAt(sums, sumCount).fill(0);
    this.clusters.fill(-1);
    return (centers, losses) => {
      machine.top = top;
      // Between full rounds, about one row in ten is measured.
      const threads = threadsFor(rows * (2 + (losses ? 0.1 : 1) * (10 + k * this.cost)), this.threads);
      const lossesAt = machine.put(losses ?? new Float64Array(k).fill(Number.POSITIVE_INFINITY));
      machine.kernel.setScratch(machine.allocate(threads * scratchBytes), scratchBytes);
      this.run(Task.Assign, centers, blockSize, threads, (first) => {
        const byRow = [at.weights, at.margins, at.costs].map((address) => address + 8 * first);
        return machine.put(Int32Array.of(...byRow, at.clusters + 4 * first, lossesAt, originsAt, sums));
      });
      return meansOf(machine.floatsAt(sums, sumCount), origins);
    };
  }

  /** A view of each row's squared distances from up to PANEL_ROWS others, with that many places a row. It ends any start. */
  squaresFrom(others: Float64Matrix): Float64Array {
    const { machine, rows } = this;
    machine.top = this.at.end;
    const target = machine.allocate(8 * PANEL_ROWS * rows);
    machine.kernel.setDiagonal(-rows);
    const threads = threadsFor(rows * PANEL_ROWS * this.cost, this.threads);
    this.run(Task.Pairs, others, PAIRED_ROWS, threads, (first) => target + 8 * PANEL_ROWS * first);
    return machine.floatsAt(target, PANEL_ROWS * rows);
  }

  private run(task: Task, far: Float64Matrix, size: number, threads: number, targetOf: (row: number) => number): void {
    const { machine, at, rows, held } = this;
    const { kernel } = machine;
    kernel.setFarRows(machine.put(far.data), far.rows, machine.allocate(8 * far.columns * (far.rows + PANEL_ROWS)));
    for (let first = 0; first < rows; first += held) {
      const count = Math.min(held, rows - first);
      if (held < rows) this.side.load(machine, first, first + count, at.rows);
      kernel.setBatch(at.rows, targetOf(first), count, size);
      runJob(machine, { task, blocks: Math.ceil(count / size), threads });
    }
  }
}

function meansOf(sums: Float64Array, { data: origins, rows: k, columns }: Float64Matrix): Means {
  const width = columns + 2;
  const totals = sums.slice(0, k * width);
  for (let at = totals.length; at < sums.length; ) for (let i = 0; i < totals.length; i++) totals[i] += sums[at++];
  const sizes = new Float64Array(k);
  const means = createMatrix(k, columns);
  for (let cluster = 0, at = 0; cluster < k; cluster++) {
    const first = cluster * width;
    // The count is exact, where weights that came and went may leave a trace.
    sizes[cluster] = totals[first + columns + 1] > 0 ? totals[first + columns] : 0;
    for (let j = 0; j < columns; j++, at++) means.data[at] = origins[at] + totals[first + j] / sizes[cluster];
  }
  return { sizes, means };
}
