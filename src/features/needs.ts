/**
 * Which rows with gaps are searched for together. Within a tree, a search must take both sides of every split on a
 * column that the row lacks. An index without that column spares it this, but has to be built. So a pattern of gaps, or
 * else a feature, gets an index of its own once enough rows would gain, and the other rows share one.
 */
import { sequence } from "../core/random.js";
import { countRows, type GapPattern, rowsOf } from "./gaps.js";

/** Fewer rows to fill than these never repay an index. */
export const MANY_RECEIVERS = 256;
/** Indexing this many training rows takes about as long as one search. */
const DONORS_A_SEARCH = 10;
/** And indexing one takes about as long as listing this many. */
const LISTED_A_DONOR = 2;
const ROWS_A_LEAF = 16;

/** Some rows to fill. All lack the `absent` features, and if they are `alike` they have every other. */
export interface Need {
  rows: Int32Array;
  absent: number[];
  alike: boolean;
  wanted: number[];
}

/** With `byPattern`, rows that are alike have a much quicker search than the rest. */
export function planNeeds(
  patterns: readonly GapPattern[],
  columns: number,
  donors: number,
  byPattern: boolean,
): Need[] {
  const features = [...sequence(columns)];
  // How many times more leaves a search visits for each column that it lacks.
  const spread = (donors / ROWS_A_LEAF) ** (1 / columns);
  const repays = (rows: number, gain: number): boolean => rows * gain * DONORS_A_SEARCH >= donors;
  const needs: Need[] = [];
  const rest: GapPattern[] = [];
  const lacking = features.map(() => 0);
  for (const pattern of patterns) {
    const { gaps, rows } = pattern;
    const gains = byPattern || patterns.length === 1 || repays(rows.length, gaps.length * spread ** (gaps.length - 1));
    if (gains && rows.length >= MANY_RECEIVERS) needs.push(needOf(pattern));
    else {
      rest.push(pattern);
      for (const feature of gaps) lacking[feature] += rows.length;
    }
  }
  // A row is then searched for once for each of its gaps, which takes back part of the gain.
  const apart = features.filter((i) => lacking[i] >= MANY_RECEIVERS && repays(lacking[i], spread - 2));
  for (const feature of apart) {
    const rows = rowsOf(rest.filter(({ gaps }) => gaps.includes(feature)));
    needs.push({ rows, absent: [feature], alike: false, wanted: [feature] });
  }
  const rows = rowsOf(rest.filter(({ gaps }) => gaps.some((feature) => !apart.includes(feature))));
  return rows.length > 0 ? [...needs, { rows, absent: [], alike: false, wanted: features }] : needs;
}

function needOf({ gaps, rows }: GapPattern): Need {
  return { rows, absent: gaps, alike: true, wanted: gaps };
}

/**
 * Training rows that differ only where a row has gaps are tied for it. They may be a share of the whole table, as when
 * they have just a category in common with it. The pattern's own index holds them as one item, so a pattern that meets
 * long lists of ties is put off, and gets that index.
 */
export class TiedPatterns {
  private readonly patterns: readonly GapPattern[];
  private readonly donors: number;
  private readonly patternOf: Int32Array;
  private readonly isTied: Uint8Array;

  constructor(patterns: readonly GapPattern[], donors: number) {
    this.patterns = patterns;
    this.donors = donors;
    this.patternOf = new Int32Array(countRows(patterns));
    this.isTied = new Uint8Array(patterns.length);
    for (const [i, { rows }] of patterns.entries()) for (const row of rows) this.patternOf[row] = i;
  }

  has(row: number): boolean {
    return this.isTied[this.patternOf[row]] === 1;
  }

  note(row: number, ties: number): void {
    const pattern = this.patternOf[row];
    if (ties * this.patterns[pattern].rows.length > LISTED_A_DONOR * this.donors) this.isTied[pattern] = 1;
  }

  needs(): Need[] {
    return this.patterns.filter((_, i) => this.isTied[i]).map(needOf);
  }
}
