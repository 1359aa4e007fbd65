import { Tally } from "./tally.js";
import type { Voters } from "./voters.js";

/** Counts votes for the weighted mean of the targets. */
export class MeanTally extends Tally {
  /** By voter: the sum of its targets, and the sum of their squared deviations if any voter has several. */
  readonly #sums: Float64Array;
  readonly #scatter: Float64Array | undefined;
  #sum = 0;
  #weight = 0;
  #openSum = 0;
  #openWeight = 0;
  /** What rounding took from `#openSum`. Adding it back makes the order of tied rows immaterial. */
  #lost = 0;

  constructor(voters: Voters) {
    super(voters);
    const { starts, targets, points } = voters;
    this.#sums = targets;
    if (points.rows === targets.length) return;
    this.#sums = new Float64Array(points.rows);
    this.#scatter = new Float64Array(points.rows);
    for (let voter = 0; voter < points.rows; voter++) {
      const start = starts[voter];
      const end = starts[voter + 1];
      for (let i = start; i < end; i++) this.#sums[voter] += targets[i];
      const mean = this.#sums[voter] / (end - start);
      for (let i = start; i < end; i++) this.#scatter[voter] += (targets[i] - mean) ** 2;
    }
  }

  over(voters: Voters): Tally {
    return new MeanTally(voters);
  }

  /** The root mean square of the voting targets' differences from `center`. */
  spreadAbout(center: number): number {
    let squares = 0;
    for (let position = this.near.start; position < this.shellEnd; position++) {
      const voter = this.near.indices[position];
      const rows = this.rowsOf(voter);
      const vote = this.voteAt(position);
      const offset = this.#sums[voter] / rows - center;
      squares += vote * (rows * offset * offset + (this.#scatter?.[voter] ?? 0));
    }
    return Math.sqrt(squares / this.totalVotes());
  }

  protected clear(): void {
    this.#sum = this.#weight = this.#openSum = this.#openWeight = this.#lost = 0;
  }

  protected add(voter: number, rows: number, position: number): void {
    const weight = this.weightAt(position);
    const term = weight * (this.#sums[voter] - (voter === this.near.absentVoter ? this.near.absentTarget : 0));
    const sum = this.#openSum + term;
    const added = sum - this.#openSum;
    this.#lost += this.#openSum - (sum - added) + (term - added);
    this.#openSum = sum;
    this.#openWeight += weight * rows;
  }

  protected closeShell(): void {
    this.#sum += this.#openSum + this.#lost;
    this.#weight += this.#openWeight;
    this.#openSum = this.#openWeight = this.#lost = 0;
  }

  protected decide(): number {
    const { shellRows, places } = this;
    const sum = this.#sum * shellRows + (this.#openSum + this.#lost) * places;
    return sum / this.totalVotes();
  }

  protected totalVotes(): number {
    return this.#weight * this.shellRows + this.#openWeight * this.places;
  }
}
