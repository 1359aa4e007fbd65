import { NearkinError } from "../core/errors.js";
import { checkCount, checkOptions, WORK_OPTIONS, type WorkOptions } from "../core/options.js";
import { counted } from "../core/words.js";
import { asTable } from "../features/data.js";
import { type Encoder, fitEncoder } from "../features/encoder.js";
import { describeSelection, FEATURE_OPTIONS, selectFeatures } from "../features/select.js";
import { nameOf } from "../features/space.js";
import type { Data, Encoded, FeatureOptions, Plan, Selection } from "../features/types.js";
import { findColumn } from "../table/find.js";

export interface AnalysisOptions extends FeatureOptions, WorkOptions {
  /** A column that names the rows, and so is not compared. */
  id?: string;
}

/** What every analysis says of itself. */
export interface Analysis {
  /** The columns that were compared. */
  features: string[];
  /** Sentences for a reader: what was used, left out, filled or chosen. */
  notes: string[];
  /** By row: that it had gaps filled, or why it has no answer. */
  rowNotes: Map<number, string>;
}

export interface Prepared extends Analysis {
  selection: Selection;
  encoder: Encoder;
}

const ANALYSIS_OPTIONS = [...FEATURE_OPTIONS, ...WORK_OPTIONS, "id"] as const;

/** Checks the options, whose names `call` adds `more` to, and turns the data into points. */
export function prepare(data: Data, options: AnalysisOptions, call: string, more: readonly string[]): Prepared {
  checkOptions(options, [...more, ...ANALYSIS_OPTIONS], call);
  const table = asTable(data, "the data");
  const selection = selectFeatures(
    table,
    options,
    options.id === undefined ? [] : [findColumn(table, options.id)],
    true,
  );
  const encoder = fitEncoder(selection, undefined, workOf(options));
  return {
    selection,
    encoder,
    features: selection.features.map(({ name }) => name),
    notes: [...describePlan(selection), ...describeRows(encoder.training, table.rows)],
    rowNotes: encoder.training.notes,
  };
}

export function workOf({ threads, onProgress }: WorkOptions): WorkOptions {
  return { threads, onProgress };
}

export function describePlan(plan: Plan): string[] {
  const { unit } = plan.metric as { unit?: string };
  const scaling =
    plan.scale === "none" || plan.features.every(({ labels }) => labels)
      ? "with no scaling"
      : `after ${plan.scale} scaling`;
  return [...describeSelection(plan), `Distance: ${nameOf(plan.metric)}, ${unit ? `in ${unit}` : scaling}.`];
}

/** How many of a table's `total` rows were filled or left out. */
export function describeRows(encoded: Encoded, total: number): string[] {
  return describeCounts(encoded.filled, total - encoded.rows.length, firstReason(encoded, total));
}

export function describeCounts(filled: number, leftOut: number, reason?: string): string[] {
  return [
    ...(filled > 0 ? [`Filled gaps in ${counted(filled, "row")} from the nearest rows.`] : []),
    ...(leftOut > 0 ? [`Could not compare ${counted(leftOut, "row")} (${reason}).`] : []),
  ];
}

/** The note of the first row that was left out, if any. */
export function firstReason({ rows, notes }: Encoded, total: number): string | undefined {
  if (rows.length === total) return undefined;
  const first = rows.findIndex((row, i) => row !== i);
  return notes.get(first < 0 ? rows.length : first);
}

/** The k that was given, checked against the rows that can be neighbours; or else the usual one, or all of those rows. */
export function neighborCount(k: number | undefined, usual: number, available: number, among: string): number {
  const count = k === undefined ? Math.max(1, Math.min(usual, available)) : checkCount(k, "k");
  if (count <= available) return count;
  throw new NearkinError(
    "BAD_OPTION",
    `k is ${count}, but there ${available === 1 ? "is" : "are"} only ${counted(available, among)}. ${available > 0 ? "Lower k, or give" : "Give"} more rows.`,
  );
}
