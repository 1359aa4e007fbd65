import { MeanTally } from "./mean-tally.js";
import { exceeds, type Tally } from "./tally.js";
import { firstAbove, type Voters } from "./voters.js";

/** Up to this many voting rows are kept in order as they come, which serves every k. More call for a selection. */
const MOST_LISTED = 128;

/** Counts votes for the weighted median. Where the votes split in half, it is the midpoint of the two sides. */
export class MedianTally extends MeanTally {
  /** For each voter still in play: its position in `near`, and the stretch of its targets that may hold the median. */
  readonly #positions: number[] = [];
  readonly #froms: number[] = [];
  readonly #tos: number[] = [];
  readonly #cuts: number[] = [];
  /** Whether the last selection found exactly half of the votes at or below its answer. */
  #split = false;

  /** The voting rows' targets, ascending, with their positions in `near`; and how many vote. */
  readonly #listedTargets = new Float64Array(MOST_LISTED);
  readonly #listedPositions = new Int32Array(MOST_LISTED);
  #listed = 0;

  override over(voters: Voters): Tally {
    return new MedianTally(voters);
  }

  protected override clear(): void {
    super.clear();
    this.#listed = 0;
  }

  protected override add(voter: number, rows: number, position: number): void {
    super.add(voter, rows, position);
    const end = this.#listed + rows;
    const { starts, targets } = this.voters;
    const listedTargets = this.#listedTargets;
    const listedPositions = this.#listedPositions;
    let absent = voter === this.near.absentVoter;
    for (let i = starts[voter]; end <= MOST_LISTED && this.#listed < end; i++) {
      if (absent && targets[i] === this.near.absentTarget) {
        absent = false;
        continue;
      }
      let at = this.#listed++;
      for (; at > 0 && listedTargets[at - 1] > targets[i]; at--) {
        listedTargets[at] = listedTargets[at - 1];
        listedPositions[at] = listedPositions[at - 1];
      }
      listedTargets[at] = targets[i];
      listedPositions[at] = position;
    }
    this.#listed = end;
  }

  protected override decide(): number {
    const total = this.totalVotes();
    const low = this.#find(total, false);
    const high = this.#split ? this.#find(total, true) : low;
    return low === high ? low : low / 2 + high / 2;
  }

  /** The least target with half of the votes at or below it, or with more than half. */
  #find(total: number, overHalf: boolean): number {
    if (this.#listed > MOST_LISTED) return this.#select(total, overHalf);
    let i = 0;
    for (let votes = 0; i < this.#listed - 1; i++) {
      votes += this.voteAt(this.#listedPositions[i]);
      if (this.#reaches(votes, total, overHalf)) return this.#listedTargets[i];
    }
    this.#split = false;
    return this.#listedTargets[i];
  }

  #reaches(votes: number, total: number, overHalf: boolean): boolean {
    if (exceeds(total, 2 * votes)) return false;
    const split = !exceeds(2 * votes, total);
    if (split && overHalf) return false;
    this.#split = split;
    return true;
  }

  /** Quickselect over the voters' sorted lists, so that a voter of a million rows costs a few binary searches. */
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
      const enough = this.#reaches(upToPivot, total, overHalf);
      if (enough) answer = pivot;
      else below = upToPivot;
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
