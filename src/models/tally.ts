/*
 * Votes are counted shell by shell, a shell being the voters at one distance. For a given k the nearer shells vote in
 * full, and the shell that holds the k-th place shares the places that are left. Moving from k to k + 1 adds at most
 * one shell, so every k up to 30 costs little more than k = 30 alone. Prediction, explanation and the choice of k all
 * count through this one walk.
 */
import { TIE_TOLERANCE } from "../search/ties.js";
import type { Weights } from "./types.js";
import type { Neighborhood, Voters } from "./voters.js";

/** A voter, how many rows it has, and the weight of each. */
interface Ballot {
  voter: number;
  size: number;
  distance: number;
  weight: number;
}

export abstract class Tally {
  /** The answer for each k of the last count: a value or a class number. */
  answers = new Float64Array(0);
  readonly voters: Voters;
  /** The neighbourhood of the last count. */
  protected near!: Neighborhood;
  /** The open shell's positions in `near`, how many rows it holds, and how many places they share. */
  protected shellStart = 0;
  protected shellEnd = 0;
  protected shellRows = 0;
  protected places = 0;
  /** The distance whose weight is 1, or NaN if every distance's is. */
  #nearest = 0;

  constructor(voters: Voters) {
    this.voters = voters;
  }

  /** A tally of the same kind for other voters. */
  abstract over(voters: Voters): Tally;

  /** Fills `answers` for each k from `firstK` to `k`, and returns the last. Other methods then describe that vote. */
  count(near: Neighborhood, weights: Weights, k: number, firstK = k): number {
    if (this.answers.length <= k) this.answers = new Float64Array(k + 1);
    const foregone = this.foregone(near);
    if (foregone === undefined) return this.#walk(near, weights, k, firstK);
    for (let place = firstK; place <= k; place++) this.answers[place] = foregone;
    return foregone;
  }

  #walk(near: Neighborhood, weights: Weights, k: number, firstK: number): number {
    const { indices, distances, end } = near;
    const sharing = this.voters.ties === "share";
    this.near = near;
    this.clear();
    let position = this.rowsOf(indices[near.start]) === 0 ? near.start + 1 : near.start;
    this.#nearest = weights === "distance" ? distances[position] : Number.NaN;
    for (let taken = 0; ; ) {
      const edge = sharing ? distances[position] * (1 + TIE_TOLERANCE) : -1;
      let rows = 0;
      this.shellStart = position;
      do {
        const voter = indices[position];
        const size = this.rowsOf(voter);
        if (size > 0) this.add(voter, size, position);
        rows += size;
      } while (++position < end && distances[position] <= edge);
      this.shellEnd = position;
      this.shellRows = rows;
      const first = Math.max(taken + 1, firstK);
      for (let place = first, last = Math.min(taken + rows, k); place <= last; place++) {
        this.places = place - taken;
        // Within the nearest shell every k gives each row the same share.
        this.answers[place] = taken === 0 && place > first ? this.answers[first] : this.decide();
      }
      taken += rows;
      if (taken >= k || position === end) return this.answers[k];
      this.closeShell();
    }
  }

  /** The voters that had a say in the last count, nearest first. */
  ballots(near: Neighborhood, weights: Weights, k: number): Ballot[] {
    this.#walk(near, weights, k, k);
    const { indices, distances, start } = near;
    const ballots = [];
    for (let position = start; position < this.shellEnd; position++) {
      const weight = this.voteAt(position);
      const voter = indices[position];
      if (weight > 0) ballots.push({ voter, size: this.rowsOf(voter), distance: distances[position], weight });
    }
    return ballots;
  }

  protected rowsOf(voter: number): number {
    const { starts } = this.voters;
    return starts[voter + 1] - starts[voter] - (voter === this.near.absentVoter ? 1 : 0);
  }

  /** One row's vote. Votes are scaled by the open shell's size, which keeps uniform ones whole numbers. */
  protected voteAt(position: number): number {
    return this.weightAt(position) * (position < this.shellStart ? this.shellRows : this.places);
  }

  /** 1 / distance, relative to the nearest: it cannot overflow, and exact matches leave the rest no say. */
  protected weightAt(position: number): number {
    const distance = this.near.distances[position];
    return distance > this.#nearest ? this.#nearest / distance : 1;
  }

  /** The answer, where it is plain without counting. */
  protected foregone(_near: Neighborhood): number | undefined {
    return undefined;
  }

  protected abstract clear(): void;
  /** Puts the voter at this position of `near`, with its `rows` rows, in the open shell. */
  protected abstract add(voter: number, rows: number, position: number): void;
  /** From now on the open shell's rows vote in full. */
  protected abstract closeShell(): void;
  protected abstract decide(): number;
}

/** Whether `a` is above `b` by more than rounding could explain. Neither is negative. */
export function exceeds(a: number, b: number): boolean {
  return a > b * (1 + TIE_TOLERANCE);
}
