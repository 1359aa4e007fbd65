import type { WorkOptions } from "../core/options.js";
import { ClassTally } from "./class-tally.js";
import type { ScoreAtK } from "./evaluation-types.js";
import { type Electorate, leaveOut, mostVoters } from "./leave-one-out.js";
import { exceeds, type Tally } from "./tally.js";
import type { Weights } from "./types.js";
import type { Neighborhood } from "./voters.js";

export const WEIGHTS = ["uniform", "distance"] as const;

/** The largest k that is tried. */
export const MOST_K = 30;

export interface Choice {
  k: number;
  weights: Weights;
  /** The leave-one-out loss a row: the share of mistakes, or the mean squared error. */
  loss: number;
}

/** Adds up, for each weighting and each k, the mistakes or squared errors on held-out rows. */
export class LossTable {
  readonly #weights: readonly Weights[];
  readonly #firstK: number;
  readonly #lastK: number;
  readonly #losses: Float64Array[];
  #rows = 0;

  constructor(weights: readonly Weights[], firstK: number, lastK: number) {
    this.#weights = weights;
    this.#firstK = firstK;
    this.#lastK = lastK;
    this.#losses = weights.map(() => new Float64Array(lastK + 1));
  }

  add(tally: Tally, near: Neighborhood, actual: number): void {
    const classifying = tally instanceof ClassTally;
    for (let i = 0; i < this.#weights.length; i++) {
      tally.count(near, this.#weights[i], this.#lastK, this.#firstK);
      const { answers } = tally;
      const losses = this.#losses[i];
      for (let k = this.#firstK; k <= this.#lastK; k++) losses[k] += lossOf(answers[k], actual, classifying);
    }
    this.#rows++;
  }

  /** By weights and then k. */
  choices(): Choice[] {
    return this.#weights.flatMap((weights, i) =>
      Array.from(this.#losses[i], (loss, k) => ({ k, weights, loss: loss / this.#rows })).slice(this.#firstK),
    );
  }
}

export function lossOf(predicted: number, actual: number, classifying: boolean): number {
  const error = predicted - actual;
  return classifying ? Number(error !== 0) : error * error;
}

/** A loss as people quote it: accuracy, or RMSE. */
export function scoreOf({ k, weights, loss }: Choice, classifying: boolean): ScoreAtK {
  return { k, weights, score: classifying ? 1 - loss : Math.sqrt(loss) };
}

/** The k and weights with the least loss on rows that are left out, from one search. What is given is kept. */
export function chooseK(electorate: Electorate, given: { k?: number; weights?: Weights }, work: WorkOptions): Choice {
  const candidates = given.weights ? [given.weights] : WEIGHTS.slice(0, given.k ? 1 : 2);
  const lastK = Math.min(given.k ?? MOST_K, mostVoters(electorate));
  if (lastK === 0) return { k: 1, weights: candidates[0], loss: 0 };
  const table = new LossTable(candidates, given.k ? lastK : 1, lastK);
  leaveOut(electorate, lastK, work, (tally, near, actual) => table.add(tally, near, actual));
  const choices = table.choices();
  const least = Math.min(...choices.map(({ loss }) => loss));
  const best = choices.filter(({ loss }) => !exceeds(loss, least));
  // Small tables often score several k alike. The middle one is furthest from those that do worse.
  const simplest = best.filter(({ weights }) => weights === best[0].weights);
  const choice = simplest[simplest.length >> 1] ?? choices[0];
  return { ...choice, k: given.k ?? choice.k };
}
