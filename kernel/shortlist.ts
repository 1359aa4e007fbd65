// Measured rows on their way to a collector. Most rows that beat the bound early in a search are beaten later,
// so it pays to put off their exact distance and place. Where distance grows with the total, the k-th smallest
// total, rounded up, is a bound already: rows wait here, and only those still within it at the end are offered.
import { Ending } from "./codes";
import { Collector } from "./collector";
import { LARGEST_TOTAL, SMALLEST_TOTAL } from "./endings";
import { clearRanks, insertRanks, MOST_RANKS, RANKS_BYTES, rankAt } from "./ranks";
import { metric, search } from "./state";

/** An entry is a total and a slot. */
const ENTRY_BYTES: usize = 16;
/** The most entries that may be added between two calls of `absorb`. */
export const MOST_ADDED = 32;
/** A key is the leading bits of a total, which order as integers, and then its entry's number. */
const NUMBER_MASK: u32 = 511;
const MOST_ENTRIES: usize = 480;
const HEADER_BYTES: usize = 80;
export const SHORTLIST_BYTES: usize = HEADER_BYTES + RANKS_BYTES + MOST_ENTRIES * ENTRY_BYTES;

/** Writes an entry, but moves past it only if its bit is set, which spares a branch. */
// @inline
export function entered(end: usize, total: f64, slot: i32, bit: i32): usize {
  store<f64>(end, total);
  store<i32>(end, slot, 8);
  return end + <usize>(bit & 1) * ENTRY_BYTES;
}

/** How many of the smallest keys make a bound, or 0 where none do. */
export function ranksNeeded(): i32 {
  const ending = metric.ending;
  const growsWithTotal = ending < Ending.Minkowski || (ending === Ending.Minkowski && metric.parameter < 100);
  if (!growsWithTotal || search.allowed || search.k >= MOST_RANKS) return 0;
  return search.k + <i32>(search.excluded !== 0);
}

@unmanaged
export class Shortlist extends Collector {
  /** Where the next entry goes. */
  end: usize;

  @inline static at(shortlists: usize, index: i32): Shortlist {
    return changetype<Shortlist>(shortlists + <usize>index * SHORTLIST_BYTES);
  }

  @inline get keys(): usize {
    return changetype<usize>(this) + HEADER_BYTES;
  }

  @inline get entries(): usize {
    return this.keys + RANKS_BYTES;
  }

  start(number: i32): void {
    this.open(number);
    this.end = this.entries;
    clearRanks(this.keys, search.ranks);
  }

  /** Takes in the entries written from `this.end` up to `end`, and tightens the bound. */
  absorb(end: usize): void {
    const ranks = search.ranks;
    const entries = this.entries;
    const start = this.end;
    this.end = end;
    if (ranks > 0) {
      insertRanks(this.keys, ranks, start + 4, end, ENTRY_BYTES, NUMBER_MASK, <u32>((start - entries) / ENTRY_BYTES));
      // Two up from the key's last bit is at least 2⁻²¹ above its total, which also holds every tie.
      const ceiling = reinterpret<f64>((<u64>min(rankAt(this.keys, ranks - 1) | NUMBER_MASK, 0x7fe00000) + 2) << 32);
      const isTighter = ceiling < this.bound && ceiling < LARGEST_TOTAL;
      if (isTighter) this.bound = ceiling > 2 * SMALLEST_TOTAL ? ceiling : min(this.bound, 2 * SMALLEST_TOTAL);
      if (end <= entries + (MOST_ENTRIES - MOST_ADDED) * ENTRY_BYTES) return;
    }
    this.flush();
  }

  finish(): void {
    // In the order of their keys the rows arrive nearly sorted. A key from before a flush names some other entry,
    // which does no harm.
    for (let rank = 0; rank < search.ranks; rank++) {
      const entry = this.entries + <usize>(rankAt(this.keys, rank) & NUMBER_MASK) * ENTRY_BYTES;
      if (entry < this.end) this.pass(entry);
    }
    this.flush();
    this.close();
  }

  private flush(): void {
    for (let entry = this.entries; entry < this.end; entry += ENTRY_BYTES) this.pass(entry);
    this.end = this.entries;
  }

  /** Offers an entry, once. */
  @inline private pass(entry: usize): void {
    const slot = load<i32>(entry, 8);
    const total = load<f64>(entry);
    if (<i32>(total > this.bound) | <i32>(slot < 0)) return;
    store<i32>(entry, -1, 8);
    this.offer(total, slot);
  }
}
