// One query's results so far. Every search path offers it rows and reads `bound` back; it alone knows
// whether the job is k nearest, k nearest with ties, or a radius, which is k = ∞ with a starting limit.
import { SORTED_CAPACITY } from "./codes";
import { distanceOf, totalWithin } from "./endings";
import { comesBefore, insertEntry, selectEntry, sortEntries } from "./entries";
import { batch, floatAt, indexed, intAt, metric, pointAt, search, setFloat, setInt } from "./state";

@unmanaged
export class Collector {
  /** No row with a larger total is wanted. */
  bound: f64;
  /** No row at a larger distance is wanted. */
  limit: f64;
  /** The nearest row that found no room, which matters if it is still within the limit at the end. */
  nearestMissed: f64;
  missed: i32;
  number: i32;
  query: usize;
  excluded: i32;
  distances: usize;
  rows: usize;
  size: i32;
  /** When unsorted: the k-th row as of the last trim, and how many more entries come before the next. */
  kthRow: i32;
  untilTrim: i32;

  open(number: i32): void {
    const first = <usize>number * <usize>search.capacity;
    this.number = number;
    this.query = batch.source + <usize>number * metric.rowBytes;
    this.excluded = search.excluded ? intAt(search.excluded, number) : -1;
    this.distances = search.distances + (first << 3);
    this.rows = search.rows + (first << 2);
    this.size = 0;
    this.missed = 0;
    this.nearestMissed = Infinity;
    this.kthRow = i32.MAX_VALUE;
    this.untilTrim = search.k;
    this.limit = search.radius;
    this.bound = totalWithin(search.radius, this.query);
  }

  @inline offer(total: f64, slot: i32): void {
    const distance = distanceOf(total, this.query, pointAt(slot));
    if (distance > this.limit) return;
    // Twins come in ascending order, so once one is turned down the rest would be too.
    let row = intAt(indexed.rows, slot);
    do {
      if (row !== this.excluded && (!search.allowed || load<u8>(search.allowed + row))) {
        if (!(search.capacity <= SORTED_CAPACITY ? this.insert(distance, row) : this.append(distance, row))) return;
      }
      row = indexed.twins ? intAt(indexed.twins, row) : -1;
    } while (row >= 0);
  }

  close(): void {
    if (search.capacity > SORTED_CAPACITY) {
      if (this.size >= search.k) this.trim();
      sortEntries(this.distances, this.rows, 0, this.size);
    }
    let size = this.size;
    while (size > 0 && floatAt(this.distances, size - 1) > this.limit) size--;
    const overflowed = this.missed > 0 && this.nearestMissed <= this.limit;
    setInt(search.sizes, this.number, overflowed ? search.capacity + this.missed : size);
  }

  @inline private insert(distance: f64, row: i32): bool {
    const distances = this.distances;
    let end = this.size;
    if (end === search.capacity) {
      const last = floatAt(distances, --end);
      if (search.keepsTies) this.miss(max(distance, last));
      if (distance >= last && !comesBefore(distance, row, last, intAt(this.rows, end))) return search.keepsTies;
    }
    insertEntry(distances, this.rows, 0, end, distance, row);
    this.size = end + 1;
    if (end + 1 >= search.k) this.tighten(floatAt(distances, search.k - 1));
    return true;
  }

  private append(distance: f64, row: i32): bool {
    if (!search.keepsTies && !comesBefore(distance, row, this.limit, this.kthRow)) return false;
    if (this.size === search.capacity) this.miss(distance);
    else {
      setFloat(this.distances, this.size, distance);
      setInt(this.rows, this.size++, row);
    }
    if (--this.untilTrim === 0) this.trim();
    return true;
  }

  /** Drops what lies past the k-th entry and its ties. The next trim waits long enough to repay this one. */
  private trim(): void {
    const k = search.k;
    selectEntry(this.distances, this.rows, this.size, k - 1);
    this.tighten(floatAt(this.distances, k - 1));
    this.kthRow = intAt(this.rows, k - 1);
    let kept = k;
    for (let i = k; search.keepsTies && i < this.size; i++) {
      const distance = floatAt(this.distances, i);
      setFloat(this.distances, kept, distance);
      setInt(this.rows, kept, intAt(this.rows, i));
      kept += <i32>(distance <= this.limit);
    }
    this.size = kept;
    this.untilTrim = (kept + 1) >> 1;
  }

  @inline private tighten(kthDistance: f64): void {
    const limit = kthDistance * search.tieFactor;
    this.limit = limit;
    const bound = totalWithin(limit, this.query);
    if (bound < this.bound) this.bound = bound;
  }

  private miss(distance: f64): void {
    this.missed++;
    this.nearestMissed = min(this.nearestMissed, distance);
  }
}
