/**
 * Fits an encoder on a table that is too long to hold: each part is profiled, the profiles merge, and the choice of
 * columns and the scaling follow from the merged ones, as they would from the whole.
 */
import { NearkinError } from "../core/errors.js";
import { createMatrix } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { shown } from "../core/words.js";
import { metricFamily } from "../metrics/catalog.js";
import { settleMetric } from "../metrics/estimate.js";
import type { Metric, MetricSpec } from "../metrics/types.js";
import { isConstant } from "../scaling/moments.js";
import { restoreScaler, type Scaler } from "../scaling/scaler.js";
import { findColumn } from "../table/find.js";
import { subsetColumn } from "../table/subset.js";
import type { Table } from "../table/table.js";
import { allPresent, Encoder, fillSettings } from "./encoder.js";
import { chosenMetric } from "./position.js";
import { mergeProfiles, type Profile } from "./profile.js";
import { readValues } from "./read.js";
import { profileOf } from "./roles.js";
import { candidateColumns, planFeatures } from "./select.js";
import { hotValue, nameOf, Space, steadied } from "./space.js";
import type { FeatureOptions, Plan } from "./types.js";

/** Reads the table from its start, in parts with the same columns. It is called once for each pass. */
export type Parts = () => AsyncIterable<Table> | Iterable<Table>;

/** The encoder has no training rows, so it leaves out a row that it would have had to fill. */
export async function fitEncoderInParts(
  parts: Parts,
  options: FeatureOptions,
  reservedNames: readonly string[] = [],
): Promise<{ plan: Plan; encoder: Encoder }> {
  const reservedIn = (table: Table) => reservedNames.map((name) => findColumn(table, name));
  const positional = metricFamily(chosenMetric(options)) === "position";
  let profiles = new Map<string, Profile>();
  const add = (profile: Profile): void => {
    const before = profiles.get(profile.name);
    profiles.set(profile.name, before ? mergeProfiles(before, profile) : profile);
  };
  let last: Table | undefined;
  for await (const part of parts()) {
    last = part;
    if (positional) break;
    for (const column of candidateColumns(part, options, reservedIn(part))) {
      const before = profiles.get(column.name);
      add(profileOf(column, part.rows, before?.present ? before.type : undefined));
    }
  }
  const table = last as Table;
  const plan = planFeatures(table, options, reservedIn(table), ({ name }) => profiles.get(name) as Profile);
  const ofFeatures = (): Profile[] =>
    positional ? [] : plan.features.map(({ name }) => profiles.get(name) as Profile);

  const gappy = ofFeatures().find(({ present, rows }) => present < rows);
  const fills = plan.missing === "fill" && fillSettings(plan) !== undefined;
  if (gappy && fills) {
    throw new NearkinError(
      "BAD_VALUE",
      `Column ${shown(gappy.name)} has gaps, and a table that is read in parts cannot have them filled. Set missing to "drop", exclude the column, or use the nan_euclidean metric.`,
    );
  }
  if (gappy && plan.missing === "drop") {
    const kinds = ofFeatures().map(({ type }) => type);
    profiles = new Map();
    for await (const part of parts()) {
      const columns = plan.features.map(({ name }) => findColumn(part, name));
      const { data, columns: width } = readValues(part, columns, plan.features);
      const rows = sequence(part.rows).filter((row) => !data.subarray(row * width, (row + 1) * width).includes(NaN));
      for (const [i, column] of columns.entries()) add(profileOf(subsetColumn(column, rows), rows.length, kinds[i]));
    }
  }
  return { plan, encoder: encoderFromProfiles({ ...plan, missing: fills ? "drop" : plan.missing }, ofFeatures()) };
}

/** `profiles` holds one for each feature, or none for a position. */
export function encoderFromProfiles(plan: Plan, profiles: readonly Profile[]): Encoder {
  const { features, scale, missing, layouts } = plan;
  const name = nameOf(plan.metric);
  const estimates = name === "seuclidean" || name === "mahalanobis";
  if (estimates || !["none", "standard", "minmax"].includes(scale) || (name === "gower" && scale !== "none")) {
    throw new NearkinError(
      "BAD_OPTION",
      `A table that is read in parts cannot use the ${name} metric with scale ${shown(scale)}. Scale by "standard" or "minmax", with a metric such as euclidean.`,
    );
  }
  const hasNoZero = ({ least, most }: Profile): boolean => least > 0 || most < 0;
  if (metricFamily(plan.metric) === "binary" && profiles.every(hasNoZero)) throw allPresent();
  const numbers = profiles.filter((_, i) => !features[i].labels);
  const scaler = scale === "none" || numbers.length === 0 ? undefined : scalerOf(numbers, scale);
  const space = new Space(features, hotValue(plan.metric, scale), scaler);
  let metric: Metric = space.metricFor(plan.metric);
  if (name === "gower") {
    const extremes = [...profiles.map(({ least }) => least), ...profiles.map(({ most }) => most)];
    metric = settleMetric(metric as MetricSpec, {
      data: Float64Array.from(extremes),
      rows: 2,
      columns: features.length,
    });
  }
  const values = createMatrix(0, features.length);
  return new Encoder({ space, metric, scale, missing, layouts, values, fills: values.data });
}

function scalerOf(profiles: readonly Profile[], method: string): Scaler {
  const standard = method === "standard";
  const center = profiles.map(({ mean, least }) => (standard ? mean : least));
  const scale = profiles.map(({ least, most, deviation }) => {
    return isConstant(least, most) ? 1 : standard ? deviation : most - least;
  });
  return steadied(restoreScaler({ method, center, scale }));
}
