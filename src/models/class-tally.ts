import { exceeds, Tally } from "./tally.js";
import { firstAbove, type Neighborhood, type Voters } from "./voters.js";

/** Counts votes for classes, which are numbered in label order. */
export class ClassTally extends Tally {
  /** Whether the winner had no more votes than another class. */
  tied = false;
  /** By voter: the class of all its rows, or −1 if they have several. */
  readonly #soleClass: Int32Array;
  /** By class: how many training rows it has. */
  readonly #sizes: Int32Array;
  /** By class: votes and summed distances, of the closed shells and of the open one. */
  readonly #votes: Float64Array;
  readonly #openVotes: Float64Array;
  readonly #distances: Float64Array;
  readonly #openDistances: Float64Array;
  /** The classes met so far, and those of the open shell, so that the cost does not grow with the number of classes. */
  readonly #met: Int32Array;
  readonly #opened: Int32Array;
  #metCount = 0;
  #openedCount = 0;
  /** The winner of the closed shells alone, and whether it tied there; and with the open shell in full. −1 if unknown. */
  #leader = -1;
  #leaderTied = false;
  #nextLeader = -1;
  /** All the votes, or 0 until they are first added up. */
  #total = 0;

  constructor(voters: Voters, classes: number) {
    super(voters);
    this.#sizes = new Int32Array(classes);
    const { starts, targets } = voters;
    for (let i = 0; i < targets.length; i++) this.#sizes[targets[i]]++;
    this.#soleClass = new Int32Array(voters.points.rows);
    for (let voter = 0; voter < voters.points.rows; voter++) {
      const label = targets[starts[voter]];
      this.#soleClass[voter] = label === targets[starts[voter + 1] - 1] ? label : -1;
    }
    this.#votes = new Float64Array(classes);
    this.#openVotes = new Float64Array(classes);
    this.#distances = new Float64Array(classes);
    this.#openDistances = new Float64Array(classes);
    this.#met = new Int32Array(classes);
    this.#opened = new Int32Array(classes);
  }

  over(voters: Voters): Tally {
    return new ClassTally(voters, this.#sizes.length);
  }

  /** The classes that got votes. The view is good until the next count. */
  get voted(): Int32Array {
    return this.#met.subarray(0, this.#metCount);
  }

  classNumbers(): Iterable<number> {
    return this.#sizes.keys();
  }

  shareOf(label: number): number {
    if (this.#total === 0) for (let i = 0; i < this.#metCount; i++) this.#total += this.#votesFor(this.#met[i]);
    return this.#votesFor(label) / this.#total;
  }

  /** Away from the borders between classes, which is most places, the neighbours all agree. */
  protected override foregone({ indices, start, end }: Neighborhood): number | undefined {
    const soleClass = this.#soleClass;
    const label = soleClass[indices[start]];
    if (label < 0) return undefined;
    for (let position = start + 1; position < end; position++) {
      if (soleClass[indices[position]] !== label) return undefined;
    }
    this.clear();
    this.#open(label, 1, 0);
    this.places = 1;
    this.tied = false;
    return label;
  }

  protected clear(): void {
    for (let i = 0; i < this.#metCount; i++) {
      const label = this.#met[i];
      this.#votes[label] = this.#openVotes[label] = this.#distances[label] = this.#openDistances[label] = 0;
    }
    this.#metCount = this.#openedCount = this.#total = 0;
    this.#leader = this.#nextLeader = -1;
  }

  protected add(voter: number, rows: number, position: number): void {
    const weight = this.weightAt(position);
    const distance = this.near.distances[position];
    if (weight === 0) return;
    const sole = this.#soleClass[voter];
    if (sole >= 0) this.#open(sole, rows * weight, rows * distance);
    else this.#addMixed(voter, weight, distance);
  }

  #addMixed(voter: number, weight: number, distance: number): void {
    const { starts, targets } = this.voters;
    const absent = voter === this.near.absentVoter ? this.near.absentTarget : -1;
    for (let from = starts[voter], end = starts[voter + 1], to = from; from < end; from = to) {
      const label = targets[from] | 0;
      to = firstAbove(targets, label, from + 1, end);
      const rows = to - from - (label === absent ? 1 : 0);
      if (rows > 0) this.#open(label, rows * weight, rows * distance);
    }
  }

  #open(label: number, votes: number, distance: number): void {
    if (this.#openVotes[label] === 0) {
      this.#opened[this.#openedCount++] = label;
      if (this.#votes[label] === 0) this.#met[this.#metCount++] = label;
    }
    this.#openVotes[label] += votes;
    this.#openDistances[label] += distance;
  }

  protected closeShell(): void {
    const opened = this.#opened;
    const openVotes = this.#openVotes;
    const openDistances = this.#openDistances;
    for (let i = 0, count = this.#openedCount; i < count; i++) {
      const label = opened[i];
      this.#votes[label] += openVotes[label];
      this.#distances[label] += openDistances[label];
      openVotes[label] = openDistances[label] = 0;
    }
    this.#openedCount = 0;
    this.#leader = this.#nextLeader;
    this.#leaderTied = this.tied;
    this.#nextLeader = -1;
  }

  protected decide(): number {
    const leader = this.#leader;
    // Only a class with new votes can pass the leader, unless the leader's own have upset a tie.
    const stands = leader >= 0 && !(this.#leaderTied && this.#openVotes[leader] > 0);
    const rivals = stands ? this.#opened : this.#met;
    const first = stands ? leader : rivals[0];
    let winner = first;
    let most = this.#votesFor(winner);
    this.tied = stands && this.#leaderTied;
    for (let i = 0, count = stands ? this.#openedCount : this.#metCount; i < count; i++) {
      const label = rivals[i];
      if (label === first) continue;
      const votes = this.#votesFor(label);
      if (exceeds(most, votes)) continue;
      this.tied = !exceeds(votes, most);
      if (!this.tied || this.#winsTie(label, winner)) {
        winner = label;
        most = votes;
      }
    }
    if (this.places === this.shellRows) this.#nextLeader = winner;
    return winner;
  }

  #winsTie(label: number, rival: number): boolean {
    if (this.voters.ties === "share") {
      const ours = this.#distanceTo(label);
      const theirs = this.#distanceTo(rival);
      if (exceeds(ours, theirs) || exceeds(theirs, ours)) return ours < theirs;
      const lead = this.#sizeOf(label) - this.#sizeOf(rival);
      if (lead !== 0) return lead > 0;
    }
    return label < rival;
  }

  #votesFor(label: number): number {
    return this.#votes[label] * this.shellRows + this.#openVotes[label] * this.places;
  }

  #distanceTo(label: number): number {
    return this.#distances[label] * this.shellRows + this.#openDistances[label] * this.places;
  }

  #sizeOf(label: number): number {
    return this.#sizes[label] - (this.near.absentVoter >= 0 && label === this.near.absentTarget ? 1 : 0);
  }
}
