import type { Matrix } from "../core/matrix.js";
import { Ending, Preparation, Task, Term } from "./codes.generated.js";
import type { Machine } from "./machine.js";
import { runJob, threadsFor } from "./threads.js";

/** A metric as the kernel sees it. The fields are those of `Metric` in kernel/state.ts. */
export interface Formula {
  term: Term;
  ending: Ending;
  parameter: number;
  normFactor: number;
  preparation: Preparation;
  givenColumns: number;
  measuredColumns: number;
  storedColumns: number;
  weights?: Float64Array;
  scales?: Float64Array;
  /** Finishes `Ending.Host` from two stored rows. */
  hostDistance?: (a: Float64Array, b: Float64Array) => number;
}

/** Rows on their way into a machine. */
interface RowSource {
  matrix: Matrix;
  /** The error for a row that preparation refuses. Absent when the rows are already in their stored form. */
  refusal?: (row: number) => Error;
}

/** Rows that can be copied into a machine, a stretch at a time. */
export interface Side {
  rows: number;
  /** Writes rows `start` up to `end` at `target`, in their stored form. */
  load(machine: Machine, start: number, end: number, target: number): void;
}

const STAGING_BYTES = 2 ** 21;
const BLOCK_BYTES = 2 ** 16;
const PAGE_BYTES = 4096;
const PAGES_PER_BLOCK = 256;
const LEAST_TOUCHED_PAGES = 1024;
/** Nanoseconds a column, where it is not that of a subtraction and a multiplication. */
const SLOW_TERMS: Partial<Record<Term, number>> = {
  [Term.Powers]: 2,
  [Term.JensenShannon]: 6,
  [Term.Canberra]: 0.8,
  [Term.Gower]: 1,
  [Term.Bits]: 0.6,
};

/** The term's total over rows as they are given, with no further step. */
export function plainFormula(term: Term, columns: number): Formula {
  return {
    term,
    ending: Ending.Divide,
    parameter: 1,
    normFactor: 1,
    preparation: Preparation.Finite,
    givenColumns: columns,
    measuredColumns: columns,
    storedColumns: columns,
  };
}

/** Roughly the nanoseconds that measuring one pair takes. */
export function pairCost({ term, measuredColumns, hostDistance }: Formula): number {
  return hostDistance ? 150 : 0.8 + measuredColumns * (SLOW_TERMS[term] ?? 0.25);
}

export function installFormula(machine: Machine, formula: Formula): void {
  const { term, ending, parameter, normFactor, givenColumns, measuredColumns, storedColumns } = formula;
  const weights = formula.weights ? machine.put(formula.weights) : 0;
  const scales = machine.allocate(8 * measuredColumns);
  if (formula.scales) machine.floats.set(formula.scales, scales / 8);
  else machine.floats.fill(1, scales / 8, scales / 8 + measuredColumns);
  machine.kernel.setMetric(term, ending, parameter, normFactor, weights, scales);
  machine.kernel.setRowFormat(formula.preparation, givenColumns, measuredColumns, storedColumns);
  connectHost(machine, formula);
}

export function connectHost(machine: Machine, { hostDistance, storedColumns }: Formula): void {
  machine.hostDistance =
    hostDistance && ((a, b) => hostDistance(machine.floatsAt(a, storedColumns), machine.floatsAt(b, storedColumns)));
}

/** Copies rows into a machine, checked and in their stored form. */
export function sideOf(
  { givenColumns, storedColumns }: Formula,
  { matrix, refusal }: RowSource,
  threads?: number,
): Side {
  const { data, rows, columns } = matrix;
  const isInPlace = !refusal || givenColumns === storedColumns;
  const blockSize = Math.ceil(BLOCK_BYTES / (8 * columns));
  const load: Side["load"] = (machine, start, end, target) => {
    const chunk = isInPlace ? end - start : Math.min(end - start, Math.ceil(STAGING_BYTES / (8 * columns)));
    const top = machine.top;
    const staging = isInPlace ? target : machine.allocate(8 * columns * chunk);
    const crew = threadsFor(5 * (end - start) * columns, threads);
    for (let first = start; first < end; first += chunk) {
      const count = Math.min(chunk, end - first);
      const values = count === rows ? data : data.subarray(first * columns, (first + count) * columns);
      copyIn(machine, values, staging, crew);
      if (!refusal) break;
      machine.kernel.setBatch(staging, target + (first - start) * 8 * storedColumns, count, blockSize);
      runJob(machine, { task: Task.Prepare, blocks: Math.ceil(count / blockSize), threads: crew });
      const refused = machine.kernel.firstRefused();
      if (refused < count) throw refusal(first + refused);
    }
    machine.top = top;
  };
  return { rows, load };
}

function copyIn(machine: Machine, values: Matrix["data"], target: number, threads: number): void {
  const copy = (): void => machine.floats.set(values, target / 8);
  const pages = Math.floor((8 * values.length) / PAGE_BYTES);
  if (threads === 1 || pages < LEAST_TOUCHED_PAGES) copy();
  else {
    machine.kernel.setBatch(0, target, pages, PAGES_PER_BLOCK);
    runJob(machine, { task: Task.Touch, blocks: Math.ceil(pages / PAGES_PER_BLOCK), threads, meanwhile: copy });
  }
}
