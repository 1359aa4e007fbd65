import { NearkinError } from "../core/errors.js";
import type { WorkOptions } from "../core/options.js";
import { counted } from "../core/words.js";
import { type Encoder, fitEncoder } from "../features/encoder.js";
import type { Encoded, Selection } from "../features/types.js";
import { type Choice, chooseK } from "./choose-k.js";
import { ClassTally } from "./class-tally.js";
import { innerFolds } from "./folds.js";
import { type Electorate, stage } from "./leave-one-out.js";
import { MeanTally } from "./mean-tally.js";
import { MedianTally } from "./median-tally.js";
import type { FitOptions } from "./options.js";
import type { Problem } from "./problem.js";
import { exceeds, type Tally } from "./tally.js";
import { tuningCandidates } from "./tune.js";
import type { Weights } from "./types.js";
import { takeValues, Voters } from "./voters.js";

/** All that it takes to answer a row. */
export interface Learned extends Electorate {
  k: number;
  weights: Weights;
}

export interface Fit extends Learned {
  selection: Selection;
  /** With `tune`: every setting that was tried, best first. */
  ranking?: (Choice & { selection: Selection })[];
}

/** Learns from the listed table rows alone: gaps, scaling, k, weights and, with `tune`, the metric. */
export function learn(problem: Problem, rows: Int32Array, work: WorkOptions, where = "the data"): Fit {
  if (!problem.options.tune) return learnWith(problem, problem.selection, rows, work, where);
  const candidates = tuningCandidates(problem);
  const ranking: NonNullable<Fit["ranking"]> = [];
  let best: (Fit & Choice) | undefined;
  candidates.forEach((selection, i) => {
    const fit = learnWith(problem, selection, rows, stage(work, i, candidates.length), where);
    const place = ranking.findIndex(({ loss }) => exceeds(loss, fit.loss));
    ranking.splice(place < 0 ? ranking.length : place, 0, {
      k: fit.k,
      weights: fit.weights,
      loss: fit.loss,
      selection,
    });
    if (ranking[0].selection === selection) best = fit;
  });
  return { ...(best as Fit), ranking };
}

function learnWith(
  problem: Problem,
  selection: Selection,
  rows: Int32Array,
  work: WorkOptions,
  where: string,
): Fit & Choice {
  const { options } = problem;
  const encoder = fitEncoder(selection, rows, { threads: work.threads });
  const targets = takeValues(problem.targets, encoder.training.rows);
  const { k, weights = "uniform", tune } = options;
  if (k !== undefined && k > targets.length) {
    throw new NearkinError(
      "BAD_OPTION",
      `k is ${k}, but ${where} has only ${counted(targets.length, "training row")}. Give a k of at most ${targets.length}.`,
    );
  }
  const tally = createTally(encoder.training, targets, encoder, problem.classes.length, options);
  const electorate = { encoder, targets, tally, folds: innerFolds(problem, encoder.training.rows) };
  const choice = k === undefined || tune ? chooseK(electorate, options, work) : { k, weights, loss: Number.NaN };
  return { ...electorate, selection, ...choice };
}

/** `classes` is 0 for regression. */
export function createTally(
  { matrix }: Encoded,
  targets: Float64Array,
  { metric }: Encoder,
  classes: number,
  { ties = "share", aggregate, threads }: Pick<FitOptions, "ties" | "aggregate" | "threads">,
): Tally {
  const voters = new Voters(matrix, targets, metric, ties, threads);
  if (classes > 0) return new ClassTally(voters, classes);
  return aggregate === "median" ? new MedianTally(voters) : new MeanTally(voters);
}
