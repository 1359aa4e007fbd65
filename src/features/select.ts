import { NearkinError } from "../core/errors.js";
import { sum } from "../core/matrix.js";
import { checkChoice } from "../core/options.js";
import { counted, listed, shown } from "../core/words.js";
import { estimatedSetting, metricFamily, metricSpec } from "../metrics/catalog.js";
import type { Metric } from "../metrics/types.js";
import { isColumnwise, SCALE_METHODS } from "../scaling/scaler.js";
import { findColumn } from "../table/find.js";
import type { Column, Table } from "../table/table.js";
import { matrixBehind } from "./data.js";
import { describeGapCodes } from "./gap-codes.js";
import { compareLabels } from "./labels.js";
import { chosenMetric, planPosition, positionHint } from "./position.js";
import { MOST_LABELS, type Profile } from "./profile.js";
import { readValues } from "./read.js";
import { judge, profileOf, type Verdict } from "./roles.js";
import type { Feature, FeatureOptions, LeftOut, Plan, Selection } from "./types.js";

export const FEATURE_OPTIONS = [
  "features",
  "exclude",
  "metric",
  "scale",
  "missing",
  "lat",
  "lon",
  "ra",
  "dec",
  "unit",
] as const;

export const MISSING_RULES = ["fill", "drop", "error"] as const;

const LEAST_PRESENT = 0.8;

/**
 * Chooses the features and reads them. The `reserved` columns have another use, such as the target. For `borrowed`, see
 * `readValues`.
 */
export function selectFeatures(
  table: Table,
  options: FeatureOptions,
  reserved: readonly Column[] = [],
  borrowed = false,
): Selection {
  if (table.rows === 0) {
    throw new NearkinError("BAD_SHAPE", `There are 0 rows in ${table.source ?? "the data"}. Give at least 1.`);
  }
  const plan = planFeatures(table, options, reserved, (column) => profileOf(column, table.rows));
  const columns = plan.features.map(({ name }) => findColumn(table, name));
  return { ...plan, table, values: readValues(table, columns, plan.features, borrowed) };
}

/** `table` gives the names and types alone, and `profile` the rest, so the table may be the first part of a long one. */
export function planFeatures(
  table: Table,
  options: FeatureOptions,
  reserved: readonly Column[],
  profile: (column: Column) => Profile,
): Plan {
  const metric = chosenMetric(options);
  const family = metricFamily(metric);
  const usual = family === "numeric" || family === "custom" ? "standard" : "none";
  const scale = checkChoice(options.scale ?? usual, [...SCALE_METHODS, "none"], "scale");
  if (scale !== "none" && (family === "position" || family === "binary")) {
    const what = family === "position" ? "Positions" : "Presence and absence";
    throw new NearkinError("BAD_OPTION", `${what} cannot be scaled. Leave out scale ${shown(scale)}.`);
  }
  if (options.unit !== undefined && family !== "position") {
    throw new NearkinError(
      "BAD_OPTION",
      "Only positions have a unit. Give lat and lon, or ra and dec, or leave it out.",
    );
  }
  const missing = checkChoice(options.missing ?? "fill", MISSING_RULES, "missing");
  const columns = candidateColumns(table, options, reserved);
  const chosen =
    family === "position"
      ? { ...planPosition(table, columns, options, metric), leftOut: [] }
      : chooseFeatures(table, columns, options.features !== undefined, metric, profile);
  const layouts = [table.columns, table.columns.filter((column) => !reserved.includes(column))];
  return { metric, ...chosen, scale, missing, layouts: layouts.map((all) => all.map(({ name }) => name)) };
}

/** The columns named in `features`, or else all; less those excluded or reserved. */
export function candidateColumns(table: Table, options: FeatureOptions, reserved: readonly Column[]): Column[] {
  const named = (option: "features" | "exclude"): Column[] | undefined => {
    const names = options[option];
    if (names === undefined || Array.isArray(names)) return names?.map((name) => findColumn(table, name));
    throw new NearkinError("BAD_OPTION", `${option} must be an array of column names, not ${shown(names)}.`);
  };
  const asked = named("features");
  const seen = new Set(reserved);
  for (const column of asked ?? []) {
    if (seen.has(column)) {
      const fault = reserved.includes(column) ? "is the target, group or identifier" : "is named twice";
      throw new NearkinError("BAD_OPTION", `Column ${shown(column.name)} ${fault}. Take it out of the features.`);
    }
    seen.add(column);
  }
  const unwanted = new Set([...reserved, ...(named("exclude") ?? [])]);
  return (asked ?? table.columns).filter((column) => !unwanted.has(column));
}

function chooseFeatures(
  table: Table,
  columns: readonly Column[],
  asked: boolean,
  metric: Metric,
  profile: (column: Column) => Profile,
): Pick<Plan, "features" | "leftOut" | "suspects"> {
  if (matrixBehind(table) && columns.length > 0) {
    return { features: columns.map(({ name }) => ({ name, kind: "number" })), leftOut: [] };
  }
  const verdicts = columns.map((column): [Verdict, Profile?] => {
    if (!asked && column === table.rowNames) return [{ reason: "row names" }];
    const found = profile(column);
    return [asked ? takeAsAsked(found) : judge(found, metric), found];
  });
  const nothingElse = verdicts.every(([verdict]) => "reason" in verdict);
  const features: Feature[] = [];
  const leftOut: LeftOut[] = [];
  const numbers: Profile[] = [];
  verdicts.forEach(([first, found], i) => {
    const { name } = columns[i];
    const verdict = nothingElse && "reason" in first && first.doubtful ? takeAsAsked(found as Profile) : first;
    if ("reason" in verdict) leftOut.push({ name, reason: verdict.reason });
    else if (verdict.kind !== "category") features.push({ name, kind: verdict.kind });
    else features.push({ name, kind: "category", labels: found?.labels.toSorted(compareLabels) });
    if ("kind" in verdict && verdict.kind === "number") numbers.push(found as Profile);
  });
  if (metricFamily(metric) === "abundance") checkAbsences(numbers);
  if (features.length > 0) return { features, leftOut, suspects: numbers.filter(({ gapCode }) => gapCode) };
  throw new NearkinError(
    "BAD_SHAPE",
    [`No column of ${table.source ?? "the data"} is left to compare rows by.`, ...describeLeftOut(leftOut)]
      .concat("Name the features to use, or add a column of measurements.", positionHint(columns))
      .join(" "),
  );
}

/** Field sheets leave an absent species blank, and filling would put it at every site. */
function checkAbsences(columns: readonly Profile[]): void {
  const present = sum(columns.map(({ present, rows }) => present / rows)) / columns.length;
  if (!(present < LEAST_PRESENT) || columns.some(({ least }) => least <= 0)) return;
  throw new NearkinError(
    "BAD_VALUE",
    "This table of amounts has many gaps and no zero, so its gaps seem to be absences. Write absence as 0.",
  );
}

function takeAsAsked({ name, type, present, labels }: Profile): Verdict {
  if (present === 0) return { reason: "empty" };
  if (type !== "text") return { kind: type };
  if (labels.length <= MOST_LABELS) return { kind: "category" };
  throw new NearkinError(
    "TOO_LARGE",
    `Column ${shown(name)} is text with more than ${counted(MOST_LABELS, "different value")}, the most that a category can have. Take it out of the features.`,
  );
}

/** What was used and what was left out, in sentences. */
export function describeSelection(plan: Plan & Partial<Selection>): string[] {
  const { features, leftOut, suspects = [] } = plan;
  const names = features.map(({ name, labels }) =>
    labels ? `${name} (${counted(labels.length, "category", "categories")})` : name,
  );
  return [
    `Using ${counted(features.length, "column")}: ${listed(names)}.`,
    ...describeLeftOut(leftOut),
    ...describeGapCodes(suspects),
    ...(isTooWideToWhiten(plan)
      ? ["With so few rows for its columns, whitening puts them all equally far apart. Use fewer columns."]
      : []),
  ];
}

function isTooWideToWhiten({ features, table, metric, scale }: Plan & Partial<Selection>): boolean {
  if (!table || table.rows > features.length + 1) return false;
  return estimatedSetting(metricSpec(metric)) === "covariance" || (scale !== "none" && !isColumnwise(scale));
}

function describeLeftOut(leftOut: readonly LeftOut[]): string[] {
  const byReason = new Map<string, string[]>();
  for (const { name, reason } of leftOut) {
    if (!byReason.has(reason)) byReason.set(reason, []);
    byReason.get(reason)?.push(name);
  }
  const groups = [...byReason].map(([reason, names]) => `${listed(names)} (${reason})`);
  return groups.length > 0 ? [`Left out: ${groups.join("; ")}.`] : [];
}
