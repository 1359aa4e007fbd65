// Every metric by name: the data it suits, the settings it takes, and how its space is made.
import { NearkinError } from "../core/errors.js";
import { checkValues, type Matrix } from "../core/matrix.js";
import { checkChoice, checkOptions } from "../core/options.js";
import { shown } from "../core/words.js";
import { Ending, Term } from "../engine/codes.generated.js";
import { binary, hamming, matching } from "./binary.js";
import { estimatedRanges, estimatedVariances } from "./column-spreads.js";
import * as numeric from "./numeric.js";
import { checkPositive } from "./settings.js";
import { createSpace, type Space } from "./space.js";
import { geodesic, haversine } from "./spherical.js";
import type { DistanceFunction, Metric, MetricFamily, MetricSpec } from "./types.js";

type Name = MetricSpec["name"];

interface Context {
  /** Rows that the space must hold too, though it estimates nothing from them. */
  others?: readonly Matrix[];
  threads?: number;
}

interface Entry<Spec> {
  family: MetricFamily;
  settings?: readonly string[];
  /** The setting that is estimated from the indexed rows when it is not given. */
  estimates?: keyof Spec;
  space(columns: number, spec: Spec, rows: Matrix, context: Context): Space;
}

function power(p: number): Entry<{ weights?: ArrayLike<number> }> {
  return {
    family: "numeric",
    settings: ["weights"],
    space: (columns, { weights }) => numeric.minkowski(p, columns, weights),
  };
}

function presence(ending: Ending, weightOfShared?: number): Entry<object> {
  return { family: "binary", space: (columns) => binary(columns, ending, weightOfShared) };
}

const CATALOG: { [N in Name]: Entry<MetricSpec & { name: N }> } = {
  euclidean: power(2),
  manhattan: power(1),
  cityblock: power(1),
  chebyshev: power(Number.POSITIVE_INFINITY),
  minkowski: {
    family: "numeric",
    settings: ["p", "weights"],
    space: (columns, { p, weights }) => numeric.minkowski(p, columns, weights),
  },
  sqeuclidean: { ...power(2), space: (columns, { weights }) => numeric.squaredEuclidean(columns, weights) },
  nan_euclidean: { family: "numeric", space: numeric.sharedEuclidean },
  seuclidean: {
    family: "self-scaling",
    settings: ["variances"],
    estimates: "variances",
    space: (columns, { variances }, rows) =>
      numeric.standardisedEuclidean(columns, variances ?? estimatedVariances(rows)),
  },
  mahalanobis: {
    family: "self-scaling",
    settings: ["covariance"],
    estimates: "covariance",
    space: (_, { covariance }, rows, { threads }) => numeric.mahalanobis(rows, covariance, threads),
  },
  cosine: { family: "direction", space: numeric.cosine },
  correlation: { family: "direction", space: numeric.correlation },
  canberra: { family: "abundance", space: numeric.canberra },
  braycurtis: { family: "abundance", space: numeric.brayCurtis },
  jensenshannon: { family: "abundance", space: numeric.jensenShannon },
  matching: { family: "binary", space: matching },
  jaccard: presence(Ending.Overlap, 1),
  dice: presence(Ending.Overlap, 2),
  sokalsneath: presence(Ending.Overlap, 0.5),
  rogerstanimoto: presence(Ending.RogersTanimoto),
  russellrao: presence(Ending.RussellRao),
  yule: presence(Ending.Yule),
  hamming: { family: "categorical", space: (columns, _, rows, { others = [] }) => hamming(columns, [rows, ...others]) },
  gower: {
    family: "mixed",
    settings: ["categorical", "ranges", "weights"],
    estimates: "ranges",
    space: (columns, { ranges, categorical, weights }, rows) =>
      numeric.gower(columns, ranges ?? estimatedRanges(rows), categorical, weights),
  },
  haversine: {
    family: "position",
    settings: ["unit", "radius"],
    space: (columns, { unit, radius }) => haversine(columns, unit, radius),
  },
  geodesic: { family: "position", settings: ["unit"], space: (columns, { unit }) => geodesic(columns, unit) },
};

export const METRIC_NAMES = Object.keys(CATALOG) as Name[];

function entryOf(spec: MetricSpec): Entry<MetricSpec> {
  return CATALOG[spec.name] as Entry<MetricSpec>;
}

/** Checks a metric's name and which settings it has. Their values are checked against the rows, in `spaceFor`. */
export function metricSpec(metric: Metric = "euclidean"): MetricSpec | DistanceFunction {
  if (typeof metric === "function") return metric;
  const spec = (typeof metric === "object" && metric !== null ? metric : { name: metric }) as MetricSpec;
  const name = checkChoice(spec.name, METRIC_NAMES, "metric");
  if (spec === metric) checkOptions(spec, ["name", ...(CATALOG[name].settings ?? [])], `The metric ${name}`);
  if (spec.name === "minkowski") checkPositive(spec.p, 'The power p, as in { name: "minkowski", p: 3 },');
  return spec;
}

export function metricFamily(metric?: Metric): MetricFamily {
  const spec = metricSpec(metric);
  return typeof spec === "function" ? "custom" : entryOf(spec).family;
}

export function acceptsGaps(spec: MetricSpec | DistanceFunction): boolean {
  return typeof spec !== "function" && (spec.name === "gower" || spec.name === "nan_euclidean");
}

/** The setting that this metric would estimate from the indexed rows, if any. */
export function estimatedSetting(spec: MetricSpec | DistanceFunction): string | undefined {
  if (typeof spec === "function") return undefined;
  const setting = entryOf(spec).estimates;
  return setting !== undefined && spec[setting] === undefined ? setting : undefined;
}

/** The space for these indexed rows. */
export function spaceFor(
  spec: MetricSpec | DistanceFunction,
  rows: Matrix,
  what: string,
  context: Context = {},
): Space {
  if (typeof spec === "function") return customSpace(spec, rows.columns);
  if (!estimatedSetting(spec)) return entryOf(spec).space(rows.columns, spec, rows, context);
  checkValues(rows, what, { gaps: acceptsGaps(spec) });
  const space = entryOf(spec).space(rows.columns, spec, rows, context);
  return { ...space, restore: space.restore ?? ((stored) => stored) };
}

function customSpace(measure: DistanceFunction, columns: number): Space {
  const hostDistance: DistanceFunction = (a, b) => {
    const distance = measure(a, b);
    if (typeof distance === "number" && distance >= 0) return distance;
    throw new NearkinError(
      "BAD_VALUE",
      `Your distance function returned ${shown(distance)} for [${a.slice(0, 8)}] and [${b.slice(0, 8)}]. It must return a number, 0 or more.`,
    );
  };
  return createSpace(Term.Squares, columns, { ending: Ending.Host, parameter: 0, measuredColumns: 1, hostDistance });
}
