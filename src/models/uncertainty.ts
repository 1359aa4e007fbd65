/*
 * Coverage is conformal. Each training row is left out in turn, with its group if it has one, and scored by how badly
 * its neighbours foresee its target. A new row's score is about as likely to fall at any rank among those, so the
 * answers that score no worse than the matching quantile hold the truth about as often as was asked.
 */
import { NearkinError } from "../core/errors.js";
import type { WorkOptions } from "../core/options.js";
import { counted, shown } from "../core/words.js";
import { ClassTally } from "./class-tally.js";
import type { Learned } from "./learn.js";
import { leaveOneOut, leaveOut, mostVoters } from "./leave-one-out.js";
import { exceeds } from "./tally.js";
import type { Neighborhood, Voters } from "./voters.js";

/** Classes are scored by this many neighbours at least, since the few votes of a small k rule out too little. */
const CLASS_SCORE_K = 30;

export interface Calibration {
  /** How many neighbours score a row. */
  k: number;
  /** Ascending: absolute errors, or the share of distance-weighted votes that the true class missed. */
  scores: Float64Array;
}

export function calibrate(learned: Learned, work: WorkOptions): Calibration {
  const most = mostVoters(learned);
  if (most === 0) return { k: 1, scores: new Float64Array(0) };
  const k = Math.min(Math.max(learned.k, learned.tally instanceof ClassTally ? CLASS_SCORE_K : 1), most);
  const scores: number[] = [];
  leaveOut(learned, k, work, (tally, near, actual) => {
    const classifying = tally instanceof ClassTally;
    const answer = tally.count(near, classifying ? "distance" : learned.weights, k);
    scores.push(classifying ? 1 - tally.shareOf(actual) : Math.abs(answer - actual));
  });
  return { k, scores: Float64Array.from(scores).sort() };
}

export function checkCoverage(coverage: unknown): void {
  if (typeof coverage === "number" && coverage > 0 && coverage < 1) return;
  throw new NearkinError("BAD_OPTION", `coverage must be between 0 and 1, such as 0.9, not ${shown(coverage)}.`);
}

/** The worst score that an answer may have and still be kept. */
export function scoreLimit({ scores }: Calibration, coverage: number): number {
  const roundUp = (value: number): number => Math.ceil(value * (1 - 1e-12));
  const rank = roundUp((scores.length + 1) * coverage);
  if (rank <= scores.length) return scores[rank - 1];
  throw new NearkinError(
    "BAD_OPTION",
    `Coverage ${coverage} takes ${counted(roundUp(coverage / (1 - coverage)), "row")} to calibrate, but the model has ${scores.length}. Ask for less coverage.`,
  );
}

/** The winner, and then the other classes that score within the limit, likeliest first. */
export function plausibleClasses(
  tally: ClassTally,
  near: Neighborhood,
  winner: number,
  { k, limit }: { k: number; limit: number },
): number[] {
  tally.count(near, "distance", k);
  const candidates = exceeds(1, limit) ? tally.voted : tally.classNumbers();
  const others = Array.from(candidates, (label) => ({ label, share: tally.shareOf(label) }))
    .filter(({ label, share }) => label !== winner && !exceeds(1 - share, limit))
    .sort((a, b) => b.share - a.share || a.label - b.label);
  return [winner, ...others.map(({ label }) => label)];
}

/**
 * A row is far when its nearest training row is beyond this: twice the distance within which 99% of the training rows
 * have another, different one. A small sample finds that well enough, and keeps the cost to a few searches.
 */
export function farDistance(voters: Voters, { threads }: WorkOptions): number {
  const gaps: number[] = [];
  const count = Math.round(Math.min(1000, Math.max(100, 1e8 / voters.points.data.length)));
  // Under the "first" rule copies are separate voters, so look past a few.
  leaveOneOut(voters, count, voters.ties === "share" ? 1 : 10, { threads }, (near) => {
    let position = near.start;
    while (position < near.end && (near.distances[position] === 0 || near.indices[position] === near.absentVoter)) {
      position++;
    }
    if (position < near.end) gaps.push(near.distances[position]);
  });
  return 2 * (Float64Array.from(gaps).sort()[Math.ceil(0.99 * gaps.length) - 1] ?? Number.POSITIVE_INFINITY);
}
