import type { Matrix } from "../core/matrix.js";

/** Weighted values, and the one that stands for them: their mean, or the commonest if they are `voted` on. */
export class Tally {
  weight = 0;
  private readonly votes: Map<number, number> | undefined;
  private mean = 0;

  constructor(voted: boolean) {
    this.votes = voted ? new Map() : undefined;
  }

  add(value: number, weight: number): void {
    this.weight += weight;
    if (this.votes) this.votes.set(value, (this.votes.get(value) ?? 0) + weight);
    // A running mean of equal values is that value exactly, which their sum over their count need not be.
    else this.mean += (value - this.mean) * (weight / this.weight);
  }

  /** Gaps are skipped. */
  addColumn({ data, columns }: Matrix, column: number): this {
    for (let at = column; at < data.length; at += columns) if (!Number.isNaN(data[at])) this.add(data[at], 1);
    return this;
  }

  /** Adds all that another tally holds, each weight multiplied by `share`. */
  addAll(other: Tally, share: number): void {
    if (!other.votes) this.add(other.mean, other.weight * share);
    else for (const [value, weight] of other.votes) this.add(value, weight * share);
  }

  /** A tied vote goes to the value that is commoner in `overall`, and then to the least. */
  result(overall: () => Tally): number {
    if (!this.votes) return this.mean;
    let most = 0;
    for (const weight of this.votes.values()) most = Math.max(most, weight);
    const leaders = [...this.votes].filter(([, weight]) => weight >= most * (1 - 1e-9)).map(([value]) => value);
    const commonness = (value: number): number => overall().votes?.get(value) ?? 0;
    return leaders.sort((a, b) => commonness(b) - commonness(a) || a - b)[0] ?? 0;
  }
}
