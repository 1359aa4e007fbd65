import { NearkinError } from "../core/errors.js";
import type { WorkOptions } from "../core/options.js";
import { permutation, type Random } from "../core/random.js";
import type { Encoded } from "../features/types.js";
import { matchColumns } from "../table/find.js";
import { subsetColumn, subsetTable } from "../table/subset.js";
import { type Choice, LossTable, lossOf, MOST_K, WEIGHTS } from "./choose-k.js";
import { ClassTally } from "./class-tally.js";
import type { Exam } from "./exam.js";
import { createTally, type Fit } from "./learn.js";
import type { Problem } from "./problem.js";
import type { Tally } from "./tally.js";
import { type Neighborhood, takeValues } from "./voters.js";

/** The score against k goes on to a given k, if that is no larger than this. */
const MOST_K_SCORED = 100;
/** Columns are shuffled again, up to ten times, until this many rows have been scored. */
const SHUFFLED_ROWS = 3000;

/** Collects, fold after fold, what each model makes of the rows that it has not seen. */
export class HoldOut {
  /** By table row. The fold is −1 for a row that was not scored. */
  readonly folds: Int32Array;
  readonly answers: Float64Array;
  readonly confidences: Float64Array;
  /** How many rows their nearest neighbour would misclassify, on average if it is drawn from those that tie. */
  nearestMisses = 0;
  readonly #problem: Problem;
  readonly #exam: Exam;
  readonly #losses: LossTable;
  #lastK: number;
  /** For each shuffle, by table row: the row whose value it gets. */
  readonly #donors: Int32Array[] = [];
  /** By feature: the summed loss with that column shuffled, and over how many rows. */
  readonly #shuffled: { loss: number; rows: number }[];

  /** Given `random`, each column's importance is measured too. */
  constructor(problem: Problem, exam: Exam, random?: Random) {
    const { rows } = exam.table;
    this.folds = new Int32Array(rows).fill(-1);
    this.answers = new Float64Array(rows);
    this.confidences = new Float64Array(rows);
    this.#problem = problem;
    this.#exam = exam;
    this.#lastK = Math.min(Math.max(MOST_K, problem.options.k ?? 1), MOST_K_SCORED);
    this.#losses = new LossTable(WEIGHTS, 1, this.#lastK);
    this.#shuffled = problem.selection.features.map(() => ({ loss: 0, rows: 0 }));
    const { known } = exam;
    while (random && this.#donors.length < Math.min(10, SHUFFLED_ROWS / known.length)) {
      const donors = new Int32Array(rows);
      for (const [i, place] of permutation(known.length, random).entries()) donors[known[i]] = known[place];
      this.#donors.push(donors);
    }
  }

  /** If `pooled`, every other known row votes on each of `rows`, in the space and with the k that `fit` learned. */
  score(fit: Fit, fold: number, rows: Int32Array, pooled: boolean, { threads }: WorkOptions): void {
    const { encoder, selection, k, weights } = fit;
    const { table, targets } = this.#exam;
    const work = { threads };
    const { tally, voterOf } = pooled ? this.#pool(fit, work) : { tally: fit.tally, voterOf: undefined };
    const ask = (
      encoded: Encoded,
      tableRows: Int32Array,
      reach: number,
      read: (near: Neighborhood, row: number) => void,
    ) =>
      tally.voters.visit(encoded.matrix, reach + Number(pooled), work, (near, query) => {
        const row = tableRows[query];
        near.absentVoter = voterOf?.[row] ?? -1;
        near.absentTarget = targets[row];
        read(near, row);
      });

    const encoded =
      table === selection.table ? encoder.encodeRows(selection, rows, work) : this.#encodeTest(fit, rows, work);
    ask(encoded, encoded.rows, Math.max(k, this.#lastK), (near, row) => {
      this.#losses.add(tally, near, targets[row]);
      this.folds[row] = fold;
      this.answers[row] = tally.count(near, weights, k);
      if (!(tally instanceof ClassTally)) return;
      this.confidences[row] = tally.shareOf(this.answers[row]);
      tally.count(near, "uniform", 1);
      // A class that only the test data has gets no vote.
      this.nearestMisses += 1 - (tally.shareOf(targets[row]) || 0);
    });
    this.#lastK = Math.min(this.#lastK, fit.targets.length);

    if (this.#donors.length === 0) return;
    const repeated = Int32Array.from(this.#donors.flatMap(() => Array.from(encoded.rows)));
    const donors = repeated.map((row, i) => this.#donors[Math.floor(i / encoded.rows.length)][row]);
    const names = encoder.features.map(({ name }) => name);
    const whole = { ...table, columns: matchColumns(table, names, [...selection.layouts]), rowNames: undefined };
    const part = subsetTable(whole, repeated);
    this.#shuffled.forEach((sum, feature) => {
      const columns = part.columns.with(feature, subsetColumn(whole.columns[feature], donors));
      const mixed = encoder.encode({ ...part, columns }, work);
      const tableRows = mixed.rows.map((i) => repeated[i]);
      ask(mixed, tableRows, k, (near, row) => {
        sum.loss += lossOf(tally.count(near, weights, k), targets[row], tally instanceof ClassTally);
        sum.rows++;
      });
    });
  }

  /** The table rows that got an answer, ascending. */
  scoredRows(): number[] {
    const rows = Array.from(this.#exam.known).filter((row) => this.folds[row] >= 0);
    if (rows.length > 0) return rows;
    throw new NearkinError("BAD_SHAPE", "No row could be scored. Give rows that have a target and some features.");
  }

  lossByK(): Choice[] {
    return this.#losses.choices().filter(({ k }) => k <= this.#lastK);
  }

  /** By feature: the loss a row with that column shuffled. */
  shuffledLosses(): number[] {
    return this.#shuffled.map(({ loss, rows }) => loss / rows);
  }

  #encodeTest({ encoder }: Fit, rows: Int32Array, work: WorkOptions): Encoded {
    const encoded = encoder.encode(subsetTable(this.#exam.table, rows), work);
    return { ...encoded, rows: encoded.rows.map((i) => rows[i]) };
  }

  #pool({ encoder, selection }: Fit, work: WorkOptions): { tally: Tally; voterOf: Int32Array } {
    const { known, targets, classes, options } = this.#problem;
    const all = encoder.encodeRows(selection, known, work);
    const tally = createTally(all, takeValues(targets, all.rows), encoder, classes.length, options);
    const { starts, rows } = tally.voters;
    const voterOf = new Int32Array(targets.length).fill(-1);
    for (let position = 0, voter = 0; position < rows.length; position++) {
      if (position === starts[voter + 1]) voter++;
      voterOf[all.rows[rows[position]]] = voter;
    }
    return { tally, voterOf };
  }
}
