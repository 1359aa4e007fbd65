import { takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { sampleRows, seededRandom, sequence } from "../core/random.js";
import type { Encoder } from "../features/encoder.js";
import { columnMoments, columnRanges } from "../scaling/moments.js";
import { type Dealt, splitByFold } from "./folds.js";
import type { Tally } from "./tally.js";
import { type Neighborhood, takeValues, Voters } from "./voters.js";

/** Every row is left out in turn up to this many. Beyond it, fewer are, so that the work stops growing. */
const ALL_ROWS_UP_TO = 50_000;
const FEWEST_TRIALS = 2000;

/** How many of a model's rows are left out in turn. */
export function trialCount(rows: number): number {
  return Math.min(rows, Math.max(FEWEST_TRIALS, Math.round(ALL_ROWS_UP_TO ** 2 / rows)));
}

/** The training rows, ready to vote. With groups, `folds` keeps each of them together. */
export interface Electorate {
  encoder: Encoder;
  /** By row of the encoder's training matrix. */
  targets: Float64Array;
  tally: Tally;
  folds?: Dealt;
}

/** Visits training rows as if they were new: the tally and the neighbourhood lack the row, or its whole group. */
export function leaveOut(
  { encoder, targets, tally, folds }: Electorate,
  k: number,
  work: WorkOptions,
  visit: (tally: Tally, near: Neighborhood, actual: number) => void,
): void {
  const { voters } = tally;
  const count = trialCount(targets.length);
  if (!folds) {
    leaveOneOut(voters, count, k, work, (near) => visit(tally, near, near.absentTarget));
    return;
  }
  const { matrix } = encoder.training;
  const trials = chooseTrials(voters, count).map((position) => voters.rows[position]);
  for (let fold = 0; fold < folds.count; fold++) {
    const kept = splitByFold(sequence(targets.length), folds.foldOf, fold).outside;
    const asked = trials.filter((row) => folds.foldOf[row] === fold);
    const others = tally.over(
      new Voters(takeRows(matrix, kept), takeValues(targets, kept), encoder.metric, voters.ties, work.threads),
    );
    others.voters.visit(takeRows(matrix, asked), k, stage(work, fold, folds.count), (near, i) =>
      visit(others, near, targets[asked[i]]),
    );
  }
}

/** The largest k for which every row that is left out still has voters enough. */
export function mostVoters({ targets, folds }: Electorate): number {
  const sizes = new Int32Array(folds?.count ?? 0);
  for (const fold of folds?.foldOf ?? []) sizes[fold]++;
  return targets.length - Math.max(1, ...sizes);
}

/** The options for one of several equal steps, whose progress counts towards the whole. */
export function stage({ threads, onProgress }: WorkOptions, step: number, steps: number): WorkOptions {
  return { threads, onProgress: onProgress && ((done, total) => onProgress(step + done / total, steps)) };
}

/** Visits the neighbourhood of about `count` training rows, each without itself and large enough for k. */
export function leaveOneOut(
  voters: Voters,
  count: number,
  k: number,
  work: WorkOptions,
  visit: (near: Neighborhood) => void,
): void {
  const { points, starts, targets } = voters;
  const trials = chooseTrials(voters, count);
  const owners = new Int32Array(trials.length);
  for (let trial = 0, voter = 0; trial < trials.length; trial++) {
    while (starts[voter + 1] <= trials[trial]) voter++;
    owners[trial] = voter;
  }
  voters.visit(takeRows(points, owners), k + 1, work, (near, trial) => {
    near.absentVoter = owners[trial];
    near.absentTarget = targets[trials[trial]];
    visit(near);
  });
}

/**
 * Positions in `voters.targets`, ascending. Each is drawn by chance seeded from its point's fingerprint, so the same
 * rows are drawn whatever the order of rows and columns, and in any unit.
 */
function chooseTrials(voters: Voters, count: number): Int32Array {
  const { starts, targets } = voters;
  if (count >= targets.length) return sequence(targets.length);
  const seeds = new Int32Array(fingerprints(voters).buffer);
  const chance = count / targets.length;
  const trials: number[] = [];
  for (let voter = 0; voter < seeds.length; voter++) {
    const random = seededRandom(seeds[voter]);
    for (let position = starts[voter]; position < starts[voter + 1]; position++) {
      if (random() < chance) trials.push(position);
    }
  }
  // Rows with one fingerprint are drawn together or not at all: copies under the "first" rule, or a symmetric design.
  const usable = trials.length > count / 2 && trials.length < count * 2;
  return usable ? Int32Array.from(trials) : sampleRows(targets.length, count, seededRandom(0));
}

/**
 * Each point's squared distance, in standard units, from a spot that is off centre towards the high targets, so that a
 * regular grid has few equal values. Float32 rounds away what the order of summing changes.
 */
function fingerprints({ points, starts, targets }: Voters): Float32Array {
  const { data, rows, columns } = points;
  const { means, deviations } = columnMoments(points);
  const { minima, maxima } = columnRanges({ data: targets, rows: targets.length, columns: 1 });
  const pullOfOne = 1 / rows / (maxima[0] - minima[0] || 1);
  const spot = means.slice();
  for (let row = 0, at = 0; row < rows; row++) {
    const pull = (targets[starts[row]] - minima[0]) * pullOfOne;
    for (let column = 0; column < columns; column++) spot[column] += (data[at++] - means[column]) * pull || 0;
  }
  const factors = deviations.map((deviation) => (deviation > 0 ? 1 / deviation : 0));
  const prints = new Float32Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    let sum = 0;
    for (let column = 0; column < columns; column++) {
      const offset = (data[at++] - spot[column]) * factors[column] || 0;
      sum += offset * offset;
    }
    prints[row] = sum;
  }
  return prints;
}
