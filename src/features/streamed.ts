/**
 * Fits an encoder on a table that is too long to hold: each part is profiled, the profiles merge, and the choice of
 * columns and the scaling follow from the merged ones, as they would from the whole.
 */
import { NearkinError } from "../core/errors.js";
import { createMatrix, type Float64Matrix } from "../core/matrix.js";
import { shown } from "../core/words.js";
import { metricFamily } from "../metrics/catalog.js";
import { settleMetric } from "../metrics/estimate.js";
import { mapEntries, tabulate } from "../scaling/algebra.js";
import { columnMoments, isConstant, jointMoments } from "../scaling/moments.js";
import { fitMatrixScaler, isColumnwise, restoreScaler, type ScaleMethod } from "../scaling/scaler.js";
import { whitening } from "../scaling/whitening.js";
import { findColumn } from "../table/find.js";
import type { Column, Table } from "../table/table.js";
import { allPresent, batchFrom, Encoder, fillSettings, screenFor } from "./encoder.js";
import { withFills } from "./gaps.js";
import { chosenMetric } from "./position.js";
import { figuresOf, mergeProfiles, type Profile } from "./profile.js";
import { profileOf } from "./roles.js";
import { candidateColumns, planFeatures } from "./select.js";
import { hotValue, nameOf, numbersOf, Space, steadied } from "./space.js";
import { fillerInParts, type Pass } from "./streamed-fill.js";
import type { FeatureOptions, Plan } from "./types.js";

/** Reads the table from its start, in parts with the same columns. It is called once for each pass. */
export type Parts = () => AsyncIterable<Table> | Iterable<Table>;

/** The most times that `fitEncoderInParts` reads the table when it has no gaps to fill. */
export function mostPasses(options: FeatureOptions): number {
  const isSelfScaling = metricFamily(chosenMetric(options)) === "self-scaling";
  return 1 + Number(options.missing === "drop" || isWhitening(options.scale)) + Number(isSelfScaling);
}

function isWhitening(scale: FeatureOptions["scale"]): scale is ScaleMethod {
  return scale !== undefined && scale !== "none" && !isColumnwise(scale);
}

/**
 * With `queries`, the encoder fills their gaps and the table's own. Without, the table may need no filling, and the
 * encoder leaves out a row that it would have had to fill.
 */
export async function fitEncoderInParts(
  parts: Parts,
  options: FeatureOptions & { threads?: number },
  reservedNames: readonly string[] = [],
  queries?: Table,
): Promise<{ plan: Plan; encoder: Encoder }> {
  const { plan, profiles } = await planInParts(parts, options, reservedNames);
  const { features, scale, layouts } = plan;
  const gappy = profiles.find(({ present, rows }) => present < rows);
  const fill = plan.missing === "fill" ? fillSettings(plan) : undefined;
  checkPlan(plan, fill && !queries ? gappy : undefined);
  const hasNoZero = ({ least, most }: Profile): boolean => least > 0 || most < 0;
  if (metricFamily(plan.metric) === "binary" && profiles.every(hasNoZero)) throw allPresent();

  const valuesOf = (table: Table): Float64Matrix =>
    screenFor(plan.metric, batchFrom(table, features, layouts), features, plan.missing, true).values;
  const given = through(parts, valuesOf);
  const filler =
    fill && queries && profiles.length > 0
      ? await fillerInParts(
          given,
          [() => [valuesOf(queries)], ...(gappy ? [given] : [])],
          columnwiseSpace({ ...plan, metric: "nan_euclidean", scale: fill.scale }, profiles),
          fill,
          options.threads,
        )
      : undefined;
  const used = through(given, (values) => (filler ? withFills(values, filler.fill(values, options)) : values));

  const name = nameOf(plan.metric);
  const changed = gappy && (fill || plan.missing === "drop") && (scale !== "none" || name === "gower");
  const whitens = isWhitening(scale) && features.some(({ labels }) => !labels);
  const figures = changed && !whitens ? await profileAgain(used, profiles) : profiles;
  const space = whitens
    ? new Space(
        features,
        hotValue(plan.metric, scale),
        fitMatrixScaler(await standIns(through(used, (values) => numbersOf(values, features))), scale),
      )
    : columnwiseSpace(plan, figures);
  let metric = space.metricFor(plan.metric);
  if (name === "gower") {
    const extremes = tabulate(2, features.length, (row, j) => (row ? figures[j].most : figures[j].least));
    metric = settleMetric(metric, space.place(extremes));
  }
  if (metricFamily(metric) === "self-scaling")
    metric = settleMetric(metric, await standIns(through(used, (values) => space.place(values))));
  const values = createMatrix(0, features.length);
  const missing = fill && !filler ? "drop" : plan.missing;
  const state = { space, metric, scale, missing, layouts, values, fills: values.data };
  return { plan, encoder: new Encoder({ ...state, fill: filler && fill, filler }) };
}

/** With a profile for each feature, or none for a position. */
async function planInParts(
  parts: Parts,
  options: FeatureOptions,
  reservedNames: readonly string[],
): Promise<{ plan: Plan; profiles: Profile[] }> {
  const reservedIn = (table: Table): Column[] => reservedNames.map((name) => findColumn(table, name));
  const positional = metricFamily(chosenMetric(options)) === "position";
  const profiles = new Map<string, Profile>();
  let table!: Table;
  for await (table of parts()) {
    if (positional) break;
    for (const column of candidateColumns(table, options, reservedIn(table))) {
      const before = profiles.get(column.name);
      const profile = profileOf(column, table.rows, before?.present ? before.type : undefined);
      profiles.set(column.name, before ? mergeProfiles(before, profile) : profile);
    }
  }
  const profileNamed = ({ name }: { name: string }): Profile => profiles.get(name) as Profile;
  const plan = planFeatures(table, options, reservedIn(table), profileNamed);
  return { plan, profiles: positional ? [] : plan.features.map(profileNamed) };
}

function checkPlan({ metric, scale }: Plan, unfillable?: Profile): void {
  const name = nameOf(metric);
  const refusal = (what: string, remedy: string): NearkinError =>
    new NearkinError("BAD_OPTION", `A table that is read in parts cannot ${what}. ${remedy}.`);
  if (scale === "robust" || (isWhitening(scale) && name === "gower")) {
    throw refusal(`use the ${name} metric with scale ${shown(scale)}`, 'Scale by "standard" or "minmax"');
  }
  if (unfillable) {
    throw refusal(
      `have its gaps filled here, and column ${shown(unfillable.name)} has gaps`,
      'Set missing to "drop", exclude the column, or use the nan_euclidean metric',
    );
  }
}

function through<Part>(parts: () => AsyncIterable<Part> | Iterable<Part>, step: (part: Part) => Float64Matrix): Pass {
  return async function* () {
    for await (const part of parts()) yield step(part);
  };
}

/** The figures of the values that are used, once rows have been dropped or filled. */
async function profileAgain(pass: Pass, profiles: readonly Profile[]): Promise<Profile[]> {
  let merged = profiles.map((profile) => ({ ...profile, present: 0 }));
  for await (const values of pass()) {
    if (values.rows === 0) continue;
    const moments = columnMoments(values);
    merged = merged.map((before, j) => mergeProfiles(before, { ...before, ...figuresOf(moments, j) }));
  }
  return merged;
}

function columnwiseSpace({ features, metric, scale }: Plan, profiles: readonly Profile[]): Space {
  const numbers = profiles.filter((_, i) => !features[i].labels);
  const hot = hotValue(metric, scale);
  if (scale === "none" || numbers.length === 0) return new Space(features, hot);
  const standard = scale === "standard";
  const center = numbers.map(({ mean, least }) => (standard ? mean : least));
  const sizes = numbers.map(({ least, most, deviation }) => {
    return isConstant(least, most) ? 1 : standard ? deviation : most - least;
  });
  return new Space(features, hot, steadied(restoreScaler({ method: scale, center, scale: sizes })));
}

/** A few rows with the mean and the covariance of all: two for each direction, either side of the mean. */
async function standIns(pass: Pass): Promise<Float64Matrix> {
  let count = 0;
  let mean: Float64Array = new Float64Array(0);
  let scatter = createMatrix(0, 0);
  for await (const part of pass()) {
    if (part.rows === 0) continue;
    const { means, deviations, correlations } = jointMoments(part);
    const share = part.rows / (count + part.rows);
    const steps = means.map((value, j) => (count > 0 ? value - mean[j] : 0));
    scatter = mapEntries(correlations, (r, i, j) => {
      const own = r * deviations[i] * deviations[j] * (part.rows - 1);
      return own + (scatter.data[i * part.columns + j] ?? 0) + steps[i] * steps[j] * count * share;
    });
    mean = count > 0 ? mean.map((value, j) => value + steps[j] * share) : means;
    count += part.rows;
  }
  if (count < 2) throw new NearkinError("BAD_SHAPE", "There are fewer than 2 usable rows, too few to have a spread.");
  const { data, columns: rank } = whitening(mapEntries(scatter, (value) => value / (count - 1))).backward;
  const reach = Math.sqrt(rank - 0.5);
  return tabulate(
    2 * rank,
    mean.length,
    (row, j) => mean[j] + (row % 2 ? reach : -reach) * data[j * rank + (row >> 1)],
  );
}
