/**
 * A gap takes the mean, or the commonest value, of the k nearest training rows that have that column. Two rows are
 * compared on the columns that both have, scaled up to the full width, as by scikit-learn's KNNImputer. Rows tied at
 * the k-th place share it.
 *
 * No tree can index rows with gaps. But where many rows with one pattern of gaps meet many training rows with another,
 * that distance is the Euclidean one on a fixed set of columns, times a constant. Each such pair of patterns gets an
 * index, and only rows with a rare pattern are scanned.
 */
import { type Float64Matrix, takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import type { ColumnwiseMethod } from "../scaling/columnwise.js";
import { TIE_TOLERANCE } from "../search/ties.js";
import type { NeighborLists } from "../search/types.js";
import { Donors, type Supply } from "./donors.js";
import { type GapPattern, gapPatterns, gapPlaces, rowsOf } from "./gaps.js";
import { fitSpace, type Space } from "./space.js";
import { Tally } from "./tally.js";
import type { Feature } from "./types.js";

export const FILL_NEIGHBORS = 5;

/** Fewer rows of one pattern than these do not repay an index: as training rows, and as rows to fill. */
const MANY_DONORS = 1000;
const MANY_RECEIVERS = 64;
const MOST_COMMON_PATTERNS = 64;
/** A scan fetches this many times k rows, so that it usually finds k for each of a row's gaps at once. */
const SCAN_DEPTH = 4;
/** Every scanned row may tie, so this bounds the memory of one block of searches. */
const PAIRS_A_BLOCK = 2 ** 24;
const MOST_ROWS_A_BLOCK = 2 ** 15;
/** Indexes are kept for the next batch of rows until they hold this many values. */
const MOST_KEPT_VALUES = 2 ** 25;

export interface FillSettings {
  k: number;
  scale: ColumnwiseMethod | "none";
  /** Numbers too take the commonest value, as categories do. */
  voteOnNumbers: boolean;
}

/** One search's results, and which of its queries is being read. */
interface Found {
  donors: Donors;
  lists: NeighborLists;
  query: number;
}

export class GapFiller {
  private readonly k: number;
  private readonly space: Space;
  private readonly supply: Supply;
  private readonly common: GapPattern[];
  private readonly rare: Int32Array;
  private readonly kept = new Map<string, Donors | undefined>();
  private keptValues = 0;
  private readonly overall: Tally[] = [];
  private readonly nearest: Float64Array;

  constructor(values: Float64Matrix, features: readonly Feature[], { k, scale, voteOnNumbers }: FillSettings) {
    this.k = Math.min(k, values.rows);
    this.nearest = new Float64Array(this.k);
    this.space = fitSpace(values, features, "nan_euclidean", scale);
    const voted = features.map(({ kind }) => voteOnNumbers || kind !== "number");
    this.supply = { values, points: this.space.place(values), voted };
    const patterns = gapPatterns(values);
    this.common = patterns.filter(({ rows }, i) => rows.length >= MANY_DONORS && i < MOST_COMMON_PATTERNS);
    this.rare = rowsOf(patterns.slice(this.common.length));
  }

  /** A value for each gap, in the order in which they come. */
  fill(values: Float64Matrix, { threads, onProgress }: WorkOptions = {}): Float64Array {
    const patterns = gapPatterns(values).filter(({ gaps }) => gaps.length > 0);
    const all = rowsOf(patterns);
    const receivers = takeRows(values, all);
    const points = this.space.place(receivers);
    const filled = { ...receivers, data: receivers.data.slice() };
    const numberOf = new Int32Array(values.rows);
    for (let i = 0; i < all.length; i++) numberOf[all[i]] = i;

    let done = 0;
    const fillRows = (rows: Int32Array, indexed: Donors[], scanned: Int32Array): void => {
      const pool = this.donors(`${scanned.length}`, () => scanned);
      const size = Math.max(16, Math.min(MOST_ROWS_A_BLOCK, Math.floor(PAIRS_A_BLOCK / scanned.length)));
      for (let start = 0; start < rows.length; start += size) {
        const block = rows.subarray(start, start + size).map((row) => numberOf[row]);
        this.fillBlock(filled, points, block, indexed, pool, threads);
        done += block.length;
        onProgress?.(done, all.length);
      }
    };
    const frequent = this.common.length > 0 ? patterns.filter(({ rows }) => rows.length >= MANY_RECEIVERS) : [];
    for (const { gaps, rows } of frequent) fillRows(rows, this.indexesFor(gaps), this.rare);
    if (done < all.length) fillRows(rowsOf(patterns.slice(frequent.length)), [], sequence(this.supply.values.rows));
    return Float64Array.from(gapPlaces(receivers), (at) => filled.data[at]);
  }

  /** An index of each common pattern that has something to give to rows with these gaps, and something to compare. */
  private indexesFor(wanted: readonly number[]): Donors[] {
    const { featureOf } = this.space;
    return this.common.flatMap(({ gaps, rows }, pattern) => {
      const absent = new Set([...gaps, ...wanted]);
      const shared = sequence(featureOf.length).filter((column) => !absent.has(featureOf[column]));
      if (absent.size === gaps.length || shared.length === 0) return [];
      return this.donors(`${pattern}:${shared}`, () => rows, shared) ?? [];
    });
  }

  private donors(key: string, rows: () => Int32Array, shared?: Int32Array): Donors | undefined {
    if (this.kept.has(key)) return this.kept.get(key);
    const members = rows();
    const donors = members.length > 0 ? new Donors(this.supply, members, shared) : undefined;
    this.keptValues += members.length * this.supply.points.columns;
    if (this.keptValues <= MOST_KEPT_VALUES) this.kept.set(key, donors);
    return donors;
  }

  private fillBlock(
    { data, columns }: Float64Matrix,
    points: Float64Matrix,
    rows: Int32Array,
    indexed: readonly Donors[],
    pool: Donors | undefined,
    threads?: number,
  ): void {
    const { k } = this;
    const found = indexed.map(
      (donors): Found => ({ donors, lists: donors.search(points, rows, k, threads), query: 0 }),
    );
    const scan = pool && { donors: pool, lists: pool.search(points, rows, SCAN_DEPTH * k, threads), query: 0 };
    if (scan) found.push(scan);
    const unsettled = new Map<number, number[]>();
    for (let i = 0; i < rows.length; i++) {
      for (const each of found) each.query = i;
      for (let feature = 0, at = rows[i] * columns; feature < columns; feature++, at++) {
        if (!Number.isNaN(data[at])) continue;
        const kth = this.kthDistance(found, feature);
        if (!scan || reaches(scan, kth)) data[at] = this.decide(found, feature, kth);
        else if (!unsettled.get(feature)?.push(i)) unsettled.set(feature, [i]);
      }
    }
    if (!pool) return;
    // Too few of the scanned rows had the feature, so look again among those that do.
    for (const [feature, positions] of unsettled) {
      const donors = this.donors(`${pool.index.rows} having ${feature}`, () => pool.having(feature));
      const again = Int32Array.from(positions, (i) => rows[i]);
      found.length = indexed.length;
      if (donors) found.push({ donors, lists: donors.search(points, again, k, threads), query: 0 });
      positions.forEach((i, query) => {
        for (const each of found) each.query = each.donors === donors ? query : i;
        data[rows[i] * columns + feature] = this.decide(found, feature, this.kthDistance(found, feature));
      });
    }
  }

  /** The distance of the k-th nearest row found that has the feature; Infinity if there are fewer. */
  private kthDistance(found: readonly Found[], feature: number): number {
    const { nearest } = this;
    const last = nearest.length - 1;
    nearest.fill(Number.POSITIVE_INFINITY);
    for (const { donors, lists, query } of found) {
      for (let at = lists.offsets[query]; at < lists.offsets[query + 1]; at++) {
        const distance = lists.distances[at] * donors.factor;
        if (distance >= nearest[last]) break;
        for (let left = donors.count(lists.indices[at], feature); left > 0 && distance < nearest[last]; left--) {
          let place = last;
          for (; place > 0 && nearest[place - 1] > distance; place--) nearest[place] = nearest[place - 1];
          nearest[place] = distance;
        }
      }
    }
    return nearest[last];
  }

  private decide(found: readonly Found[], feature: number, kth: number): number {
    const voted = this.supply.voted[feature];
    const [nearer, tied] = [new Tally(voted), new Tally(voted)];
    const [low, high] = [kth * (1 - TIE_TOLERANCE), Math.min(kth * (1 + TIE_TOLERANCE), Number.MAX_VALUE)];
    for (const { donors, lists, query } of found) {
      for (let at = lists.offsets[query]; at < lists.offsets[query + 1]; at++) {
        const distance = lists.distances[at] * donors.factor;
        if (distance > high) break;
        const item = lists.indices[at];
        if (donors.count(item, feature) > 0) donors.give(item, feature, distance < low ? nearer : tied);
      }
    }
    if (tied.weight > 0) nearer.addAll(tied, (this.k - nearer.weight) / tied.weight);
    const overall = (): Tally => this.tallyOfAll(feature);
    // With no column in common, every row that has the feature is as near as any other.
    return (nearer.weight > 0 ? nearer : overall()).result(overall);
  }

  private tallyOfAll(feature: number): Tally {
    if (!this.overall[feature]) {
      const { data, columns } = this.supply.values;
      const tally = new Tally(this.supply.voted[feature]);
      for (let at = feature; at < data.length; at += columns) if (!Number.isNaN(data[at])) tally.add(data[at], 1);
      this.overall[feature] = tally;
    }
    return this.overall[feature];
  }
}

/** Whether the list holds every one of its donors up to that distance. */
function reaches({ donors, lists, query }: Found, distance: number): boolean {
  const end = lists.offsets[query + 1];
  return end - lists.offsets[query] === donors.index.rows || distance <= lists.distances[end - 1];
}
