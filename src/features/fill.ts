/**
 * A gap takes the mean, or the commonest value, of the k nearest training rows that have that column. Two rows are
 * compared on the columns that both have, scaled up to the full width, as by scikit-learn's KNNImputer. Rows tied at
 * the k-th place share it.
 *
 * A tree copes with gaps among the training rows, but a wide table needs the filter, which does not. There, if most
 * training rows have one of a few patterns of gaps, each of those is indexed apart, since between two patterns the
 * distance is the Euclidean one on a fixed set of columns, times a constant.
 */
import { type Float64Matrix, takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import type { ColumnwiseMethod } from "../scaling/columnwise.js";
import { distinctRows } from "../search/distinct.js";
import { TIE_TOLERANCE } from "../search/ties.js";
import type { NeighborLists } from "../search/types.js";
import { Donors, type Supply } from "./donors.js";
import { countRows, type GapPattern, gapPatterns, gapPlaces, gappyRows, rowsOf } from "./gaps.js";
import { MANY_RECEIVERS, type Need, planNeeds, TiedPatterns } from "./needs.js";
import { fitSpace, keepRows, type Space } from "./space.js";
import { Tally } from "./tally.js";
import type { Feature } from "./types.js";

export const FILL_NEIGHBORS = 5;

/** Up to this width one tree is quicker than an index for each pair of patterns. */
const MOST_TREE_FEATURES = 20;
/** Fewer training rows of one pattern than these do not repay an index. */
const MANY_DONORS = 1000;
const MOST_COMMON_PATTERNS = 64;
/** A search for several gaps fetches this many times k rows, so that it usually finds k for each of them at once. */
const DEPTH = 3;
const MOST_DEPTH = DEPTH ** 4;
/** Any number of rows may tie, so a block starts small, and grows while its lists stay within this. */
const ENTRIES_A_BLOCK = 2 ** 21;
const FIRST_BLOCK_ROWS = 64;
/** Indexes are kept for the next batch of rows until they hold this many values. */
const MOST_KEPT_VALUES = 2 ** 25;

export interface FillSettings {
  k: number;
  scale: ColumnwiseMethod | "none";
  /** Numbers too take the commonest value, as categories do. */
  voteOnNumbers: boolean;
  /** A category is one of the columns that two rows share. Otherwise each of its values is. */
  wholeCategories?: boolean;
}

export function isVoted({ kind }: Feature, { voteOnNumbers }: FillSettings): boolean {
  return voteOnNumbers || kind !== "number";
}

/** One search's results, and which of its queries is being read. */
interface Found {
  donors: Donors;
  lists: NeighborLists;
  query: number;
}

/** Distinct rows with gaps, which are filled in place. */
interface Receivers {
  values: Float64Matrix;
  points: Float64Matrix;
  tied: TiedPatterns;
  threads?: number;
  used?: Uint8Array;
}

/** What a filler that holds only some of the training rows must know of them all. */
export interface Whole {
  space: Space;
  /** By feature. */
  overall: Tally[];
}

export class GapFiller {
  private readonly k: number;
  private readonly space: Space;
  private readonly supply: Supply;
  private readonly patterns: GapPattern[];
  /** How many of the patterns are indexed apart. */
  private readonly common: number;
  private readonly kept = new Map<string, Donors>();
  private readonly overall: Tally[];
  private readonly nearest: Float64Array;

  constructor(values: Float64Matrix, features: readonly Feature[], settings: FillSettings, whole?: Whole) {
    this.k = Math.min(settings.k, values.rows);
    this.nearest = new Float64Array(this.k);
    this.space = whole?.space ?? fitSpace(values, features, "nan_euclidean", settings.scale);
    this.overall = whole?.overall ?? [];
    const wholeCategories = !!settings.wholeCategories && features.some(({ labels }) => labels);
    const voted = features.map((feature) => isVoted(feature, settings));
    this.supply = { values, points: this.space.place(values), space: this.space, voted, wholeCategories };
    this.patterns = gapPatterns(values);
    const common = this.patterns.slice(0, MOST_COMMON_PATTERNS).filter(({ rows }) => rows.length >= MANY_DONORS);
    this.common = features.length > MOST_TREE_FEATURES && 2 * countRows(common) > values.rows ? common.length : 0;
  }

  /** A value for each gap, in the order in which they come. The training rows that had a say are marked in `used`. */
  fill(given: Float64Matrix, { threads, onProgress }: WorkOptions = {}, used?: Uint8Array): Float64Array {
    const gappy = takeRows(given, gappyRows(given));
    const { first, groupOf } = distinctRows(gappy);
    const distinct = keepRows(gappy, first);
    const { columns } = distinct;
    const values = { ...distinct, data: distinct.data.slice() };
    const compared = this.supply.wholeCategories ? withoutUnseen(distinct, this.space.features) : distinct;
    const patterns = gapPatterns(compared);
    const donors = this.supply.values.rows;
    const needs = planNeeds(patterns, columns, donors, this.common > 0);
    const tied = new TiedPatterns(patterns, donors);
    const total = countRows(needs);
    let done = 0;
    const onRowsDone = (rows: number): void => {
      done += rows;
      onProgress?.(done, total);
    };
    const receivers = { values, points: this.space.place(compared), tied, threads, used };
    for (const need of needs) this.meet(need, receivers, DEPTH, onRowsDone);
    for (const need of tied.needs()) this.meet(need, receivers);
    return new Float64Array(gapPlaces(gappy)).map((at) => {
      return values.data[groupOf[Math.floor(at / columns)] * columns + (at % columns)];
    });
  }

  private meet(need: Need, receivers: Receivers, depth = DEPTH, onRowsDone?: (rows: number) => void): void {
    const { values, points, tied, threads, used } = receivers;
    const { rows, wanted } = need;
    const { data, columns } = values;
    const sources = this.sourcesFor(need, threads);
    const unsettled = wanted.map((): number[] => []);
    for (let start = 0, size = FIRST_BLOCK_ROWS; start < rows.length; ) {
      const next = rows.subarray(start, start + size);
      const block = need.alike ? next : next.filter((row) => !tied.has(row));
      const found = sources.map(({ donors, isMixed }): Found => {
        const k = isMixed ? depth * this.k : this.k;
        return { donors, lists: donors.search(points, block, k, threads), query: 0 };
      });
      const mixed = sources.at(-1)?.isMixed ? found.at(-1) : undefined;
      for (let query = 0; query < block.length; query++) {
        for (const each of found) {
          const { offsets } = each.lists;
          each.query = query;
          if (!need.alike) tied.note(block[query], offsets[query + 1] - offsets[query] - depth * this.k);
        }
        for (let i = 0; i < wanted.length; i++) {
          const at = block[query] * columns + wanted[i];
          if (!Number.isNaN(data[at])) continue;
          const kth = this.kthDistance(found, wanted[i]);
          if (!mixed || reaches(mixed, kth)) data[at] = this.decide(found, wanted[i], kth);
          else unsettled[i].push(block[query]);
        }
      }
      start += next.length;
      const entries = found.reduce((sum, { lists }) => sum + lists.indices.length, next.length);
      size = Math.ceil(next.length * Math.min(8, ENTRIES_A_BLOCK / entries));
      onRowsDone?.(next.length);
    }
    if (used) for (const { donors } of sources) donors.markGiven(used);
    // Too few of the rows found had the feature, so look farther, or else among those that have it.
    wanted.forEach((feature, i) => {
      if (unsettled[i].length === 0) return;
      const again = { ...need, rows: Int32Array.from(unsettled[i]) };
      if (again.rows.length < MANY_RECEIVERS && depth < MOST_DEPTH) this.meet(again, receivers, DEPTH * depth);
      else this.meet({ ...again, absent: need.alike ? need.absent : [feature], wanted: [feature] }, receivers);
    });
  }

  /**
   * Indexes of the training rows that have something to give and something to compare. The last may be mixed: its rows
   * differ in which of the wanted features they have.
   */
  private sourcesFor({ absent, alike, wanted }: Need, threads?: number): { donors: Donors; isMixed: boolean }[] {
    const { featureOf } = this.space;
    const apart = alike ? this.common : 0;
    const source = (name: string, patterns: GapPattern[], lacking: number[]) => {
      const giving = patterns.filter(({ gaps }) => wanted.some((feature) => !gaps.includes(feature)));
      const compared = sequence(featureOf.length).filter((column) => !lacking.includes(featureOf[column]));
      if (giving.length === 0 || compared.length === 0) return [];
      const make = (): Donors => new Donors(this.supply, rowsOf(giving), compared, alike, threads);
      const isMixed = giving.length > 1 && giving.some(({ gaps }) => gaps.some((gap) => wanted.includes(gap)));
      return { donors: this.keep(`${name} without ${absent}, ${alike}`, make), isMixed };
    };
    return this.patterns
      .slice(0, apart)
      .flatMap((pattern, i) => source(`${i}`, [pattern], [...absent, ...pattern.gaps]))
      .concat(source(`having ${wanted}`, this.patterns.slice(apart), absent));
  }

  private keep(key: string, make: () => Donors): Donors {
    const donors = this.kept.get(key) ?? make();
    this.kept.delete(key);
    let held = 0;
    for (const [older, { index }] of [...this.kept].reverse()) {
      held += index.rows * index.columns;
      if (held > MOST_KEPT_VALUES) this.kept.delete(older);
    }
    this.kept.set(key, donors);
    return donors;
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
    this.overall[feature] ??= new Tally(this.supply.voted[feature]).addColumn(this.supply.values, feature);
    return this.overall[feature];
  }
}

/** Whether the list holds every one of its donors up to that distance. */
function reaches({ donors, lists, query }: Found, distance: number): boolean {
  const end = lists.offsets[query + 1];
  return end - lists.offsets[query] === donors.index.rows || distance <= lists.distances[end - 1] * donors.factor;
}

/** A category that no training row has says nothing of which is nearer, so it is compared as a gap is. */
function withoutUnseen(values: Float64Matrix, features: readonly Feature[]): Float64Matrix {
  const data = values.data.map((value, at) =>
    value === features[at % values.columns].labels?.length ? Number.NaN : value,
  );
  return { ...values, data };
}
