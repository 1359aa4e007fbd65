import { rowOf, takeRows } from "../core/matrix.js";
import { checkOptions, WORK_OPTIONS, type WorkOptions } from "../core/options.js";
import { nameOf as metricName } from "../features/space.js";
import type { Data, Encoded } from "../features/types.js";
import { distinctRows } from "../search/distinct.js";
import type { Cell } from "../table/table.js";
import { type ColumnShares, columnShares } from "./column-shares.js";
import type { Learned } from "./learn.js";
import { exceeds } from "./tally.js";
import type { Aggregate, ModelSummary, PredictOptions, Reasons, Ties, Weights } from "./types.js";
import { type Calibration, calibrate, checkCoverage, farDistance, scoreLimit } from "./uncertainty.js";
import type { Neighborhood } from "./voters.js";

/** How many rows beyond k an explanation lists when they tie. */
const MOST_EXTRA_LISTED = 100;

/** What a model holds, and so what a model file holds. */
export interface ModelState extends Learned {
  target: string;
  /** In label order. Empty for regression. */
  classes: readonly Cell[];
  aggregate?: Aggregate;
  notes: string[];
  /** By training row: its row in the data. */
  sourceRows: Int32Array;
  /** A training row's identifier or place in its file, if it has either. */
  nameOf(row: number): string | undefined;
  /** As it was fitted with: the default for later calls. */
  threads?: number;
  /** Each is worked out when it is first needed. */
  farDistance?: number;
  calibration?: Calibration;
}

/** With `coverage`: how many neighbours score an answer, and the worst score that is kept. */
export interface Coverage {
  k: number;
  limit: number;
}

interface Reader {
  /** Called with the row's vote just counted. `query` is its place in the encoded matrix. */
  read(row: number, answer: number, near: Neighborhood, query: number): void;
  /** Called instead for a row that is the same point as one already read. */
  copy(row: number, from: number): void;
}

/** What classifiers and regressors share: the way from rows to neighbourhoods, notes and reasons. */
export abstract class FittedModel<Target, Detail extends { note: string }, Extra> implements ModelSummary {
  readonly target: string;
  readonly features: string[];
  readonly rows: number;
  readonly k: number;
  readonly weights: Weights;
  readonly ties: Ties;
  readonly metric: string;
  readonly scale: string;
  readonly notes: string[];
  readonly #state: ModelState;
  #columnShares?: ColumnShares;

  constructor(state: ModelState) {
    this.#state = state;
    this.target = state.target;
    this.features = state.encoder.features.map(({ name }) => name);
    this.rows = state.targets.length;
    this.k = state.k;
    this.weights = state.weights;
    this.ties = state.tally.voters.ties;
    this.metric = metricName(state.encoder.metric);
    this.scale = state.encoder.scale;
    this.notes = [...state.notes];
  }

  get state(): ModelState {
    return this.#state;
  }

  predict(rows: Data, options: WorkOptions = {}): (Target | null)[] {
    checkOptions(options, WORK_OPTIONS, "predict");
    const encoded = this.encode(rows, options);
    const predictions = new Array(rowCount(rows)).fill(null);
    this.vote(encoded, this.#state.k, options, {
      read: (row, answer) => {
        predictions[row] = this.targetOf(answer);
      },
      copy: (row, from) => {
        predictions[row] = predictions[from];
      },
    });
    return predictions;
  }

  details(rows: Data, options: PredictOptions = {}): Detail[] {
    return this.#describe(rows, options, "details", false);
  }

  explain(row: object, options: PredictOptions = {}): Detail & Extra & Reasons<Target> {
    return this.explainEach([row], options)[0];
  }

  explainEach(rows: Data, options: PredictOptions = {}): (Detail & Extra & Reasons<Target>)[] {
    return this.#describe(rows, options, "explain", true) as (Detail & Extra & Reasons<Target>)[];
  }

  /** Works out what `details` needs beyond the votes, if that has not been done. */
  settle(calibrated: boolean, { threads = this.#state.threads }: WorkOptions): void {
    const state = this.#state;
    state.farDistance ??= farDistance(state.tally.voters, { threads });
    if (calibrated) state.calibration ??= calibrate(state, { threads });
  }

  protected abstract targetOf(answer: number): Target;
  /** The details of the vote just counted, or of no answer. It may count again. */
  protected abstract detailOf(answer: number | undefined, near?: Neighborhood, coverage?: Coverage): Detail;
  /** What an explanation of the vote just counted, or of no answer, has besides its reasons. */
  protected abstract extraOf(answer: number | undefined): Extra;

  protected encode(rows: Data, { threads = this.#state.threads }: WorkOptions): Encoded {
    return this.#state.encoder.encode(rows, { threads });
  }

  /** Finds `reach` neighbours for each row that can be answered, and counts their votes. */
  protected vote({ matrix, rows }: Encoded, reach: number, work: WorkOptions, { read, copy }: Reader): void {
    const { tally, k, weights, targets } = this.#state;
    // Where the training rows repeat, new ones do too, and their ties are long: so each point is answered once.
    const distinct = 2 * tally.voters.points.rows <= targets.length ? distinctRows(matrix) : undefined;
    tally.voters.visit(distinct ? takeRows(matrix, distinct.first) : matrix, reach, work, (near, i) => {
      const query = distinct ? distinct.first[i] : i;
      read(rows[query], tally.count(near, weights, k), near, query);
    });
    for (let query = 0; distinct && query < rows.length; query++) {
      const first = distinct.first[distinct.groupOf[query]];
      if (first !== query) copy(rows[query], rows[first]);
    }
  }

  #describe(rows: Data, options: PredictOptions, call: string, explaining: boolean): Detail[] {
    checkOptions(options, ["coverage", ...WORK_OPTIONS], call);
    if (options.coverage !== undefined) checkCoverage(options.coverage);
    const encoded = this.encode(rows, options);
    this.settle(options.coverage !== undefined, options);
    const { k, calibration, farDistance: far } = this.#state as Required<ModelState>;
    const coverage = options.coverage
      ? { k: calibration.k, limit: scoreLimit(calibration, options.coverage) }
      : undefined;
    const details = new Array<Detail>(rowCount(rows));
    this.vote(encoded, Math.max(k, coverage?.k ?? k), options, {
      read: (row, answer, near, query) => {
        const reasons = explaining && { ...this.extraOf(answer), ...this.#reasons(rowOf(encoded.matrix, query), near) };
        const detail = this.detailOf(answer, near, coverage);
        if (exceeds(near.distances[near.start], far)) detail.note = joined(detail.note, "far from all training rows");
        details[row] = reasons ? Object.assign(detail, reasons) : detail;
      },
      copy: (row, from) => {
        details[row] = { ...details[from] };
      },
    });
    for (const [row, note] of encoded.notes) {
      details[row] ??= {
        ...this.detailOf(undefined),
        ...(explaining && { ...this.extraOf(undefined), neighbors: [], voters: 0, columns: [] }),
      };
      details[row].note = joined(note, details[row].note);
    }
    return details;
  }

  #reasons(query: Float64Array, near: Neighborhood): Reasons<Target> {
    const { tally, encoder, targets, sourceRows, nameOf, k, weights } = this.#state;
    const { starts, rows, points } = tally.voters;
    const ballots = tally.ballots(near, weights, k);
    const total = ballots.reduce((sum, { weight, size }) => sum + weight * size, 0);
    const most = k + MOST_EXTRA_LISTED;
    const listed = ballots.slice(0, most);
    const votes = [];
    for (const { voter, size, distance, weight } of listed) {
      for (let i = 0; i < Math.min(size, most); i++)
        votes.push({ row: rows[starts[voter] + i], distance, vote: weight / total });
    }
    const neighbors = votes
      .sort((a, b) => a.distance - b.distance || a.row - b.row)
      .slice(0, most)
      .map(({ row, distance, vote }) => ({
        row: sourceRows[row],
        name: nameOf(row) ?? String(sourceRows[row] + 1),
        distance,
        target: this.targetOf(targets[row]),
        vote,
      }));
    const voted = listed.map(({ voter, weight, size }) => ({ point: rowOf(points, voter), vote: weight * size }));
    this.#columnShares ??= columnShares(encoder);
    return {
      neighbors,
      voters: ballots.reduce((sum, { size }) => sum + size, 0),
      columns: this.#columnShares(query, voted),
    };
  }
}

export function rowCount(rows: Data): number {
  return "rows" in rows ? rows.rows : rows.length;
}

function joined(first: string, second: string): string {
  return first && second ? `${first}; ${second}` : first || second;
}
