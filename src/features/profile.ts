import { columnMoments, type Moments } from "../scaling/moments.js";
import type { Column, ColumnType } from "../table/table.js";
import { findGapCode } from "./gap-codes.js";

/** More categories than this are not told apart in a profile, and are too many to give a column each. */
export const MOST_LABELS = 1000;

/** What decides a column's role. It is plain data, and those of a table's parts merge into that of the whole. */
export interface Profile {
  name: string;
  type: ColumnType;
  rows: number;
  /** How many cells are not gaps. */
  present: number;
  /** The rest of the numbers are 0 for text. */
  least: number;
  most: number;
  mean: number;
  /** The standard deviation, by n. */
  deviation: number;
  whole: boolean;
  /** A number that seems to stand for a gap. */
  gapCode?: number;
  /** The different values of text, or of numbers that were asked for as labels. It stops once past MOST_LABELS. */
  labels: string[];
}

export function profileColumn(column: Column, rows: number, type: ColumnType, withLabels: boolean): Profile {
  const { name } = column;
  const labels =
    type === "text" || withLabels
      ? column
          .categories()
          .labels.slice(0, MOST_LABELS + 1)
          .map(String)
      : [];
  const data = type === "text" ? new Float64Array(0) : column.numbers();
  const numbers = figuresOf(columnMoments({ data, rows: data.length, columns: 1 }), 0);
  const present = type === "text" ? rows - column.missing : numbers.present;
  const gapCode = findGapCode(data, [numbers.least, numbers.most]);
  return { name, type, rows, ...numbers, present, whole: allWhole(data), gapCode, labels };
}

export function figuresOf(
  moments: Moments,
  column: number,
): Pick<Profile, "present" | "least" | "most" | "mean" | "deviation"> {
  return {
    present: moments.counts[column],
    least: moments.minima[column],
    most: moments.maxima[column],
    mean: moments.means[column],
    deviation: moments.populationDeviations[column],
  };
}

function allWhole(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (Math.floor(values[i]) < values[i]) return false;
  return true;
}

export function mergeProfiles(a: Profile, b: Profile): Profile {
  const rows = a.rows + b.rows;
  if (a.present === 0 || b.present === 0) return { ...(a.present === 0 ? b : a), rows };
  const present = a.present + b.present;
  const [rootA, rootB] = [Math.sqrt(a.present / present), Math.sqrt(b.present / present)];
  const step = b.mean - a.mean;
  return {
    name: a.name,
    type: a.type,
    rows,
    present,
    least: Math.min(a.least, b.least),
    most: Math.max(a.most, b.most),
    mean: a.mean + step * (b.present / present),
    deviation: Math.hypot(a.deviation * rootA, b.deviation * rootB, step * rootA * rootB),
    whole: a.whole && b.whole,
    gapCode: a.gapCode ?? b.gapCode,
    labels: [...new Set([...a.labels, ...b.labels])].slice(0, MOST_LABELS + 1),
  };
}
