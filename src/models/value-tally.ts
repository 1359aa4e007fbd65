import { exceeds, Tally } from "./tally.js";
import { firstAbove, type Voters } from "./voters.js";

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

  /** The root mean square of the voting targets' differences from `center`. */
  spreadAbout(center: number): number {
    let squares = 0;
    let total = 0;
    for (let position = this.near.start; position < this.shellEnd; position++) {
      const voter = this.near.indices[position];
      const rows = this.rowsOf(voter);
      const vote = this.voteAt(position);
      const offset = this.#sums[voter] / rows - center;
      squares += vote * (rows * offset * offset + (this.#scatter?.[voter] ?? 0));
      total += vote * rows;
    }
    return Math.sqrt(squares / total);
  }

  protected clear(): void {
    this.#sum = this.#weight = this.#openSum = this.#openWeight = this.#lost = 0;
  }

  protected add(voter: number, rows: number, weight: number): void {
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
    return sum / (this.#weight * shellRows + this.#openWeight * places);
  }
}

/** Counts votes for the weighted median. Where the votes split in half, it is the midpoint of the two sides. */
export class MedianTally extends MeanTally {
  /** For each voter still in play: its position in `near`, and the stretch of its targets that may hold the median. */
  readonly #positions: number[] = [];
  readonly #froms: number[] = [];
  readonly #tos: number[] = [];
  readonly #cuts: number[] = [];
  /** Whether the last selection found exactly half of the votes at or below its answer. */
  #split = false;

  protected override decide(): number {
    let total = 0;
    for (let position = this.near.start; position < this.shellEnd; position++) {
      total += this.voteAt(position) * this.rowsOf(this.near.indices[position]);
    }
    const low = this.#select(total, false);
    const high = this.#split ? this.#select(total, true) : low;
    return low === high ? low : low / 2 + high / 2;
  }

  /**
   * The least target with half of the votes at or below it, or with more than half. This is quickselect over the
   * voters' sorted lists, so a voter of a million rows costs a few binary searches.
   */
  #select(total: number, overHalf: boolean): number {
    const { starts, targets } = this.voters;
    const { indices, start, absentVoter, absentTarget } = this.near;
    const positions = this.#positions;
    const froms = this.#froms;
    const tos = this.#tos;
    const cuts = this.#cuts;
    let count = 0;
    for (let position = start; position < this.shellEnd; position++, count++) {
      positions[count] = position;
      froms[count] = starts[indices[position]];
      tos[count] = starts[indices[position] + 1];
    }
    let answer = Number.NaN;
    for (let below = 0, turn = 0; count > 0; turn++) {
      const list = (turn * 7 + (count >> 1)) % count;
      const pivot = targets[(froms[list] + tos[list]) >>> 1];
      let upToPivot = below;
      for (let i = 0; i < count; i++) {
        cuts[i] = firstAbove(targets, pivot, froms[i], tos[i]);
        const absent =
          indices[positions[i]] === absentVoter && absentTarget <= pivot && absentTarget >= targets[froms[i]];
        upToPivot += this.voteAt(positions[i]) * (cuts[i] - froms[i] - (absent ? 1 : 0));
      }
      const over = exceeds(2 * upToPivot, total);
      const enough = over || (!overHalf && !exceeds(total, 2 * upToPivot));
      if (enough) {
        answer = pivot;
        this.#split = !over;
      } else {
        below = upToPivot;
      }
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const from = enough ? froms[i] : cuts[i];
        const to = enough ? firstAbove(targets, pivot, from, cuts[i], true) : tos[i];
        if (from === to) continue;
        positions[kept] = positions[i];
        froms[kept] = from;
        tos[kept++] = to;
      }
      count = kept;
    }
    return answer;
  }
}
