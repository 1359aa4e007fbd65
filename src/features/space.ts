import { NearkinError } from "../core/errors.js";
import { createMatrix, type Float64Matrix, takeCells, takeRows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import { counted } from "../core/words.js";
import { metricFamily, metricSpec } from "../metrics/catalog.js";
import type { Metric, MetricSpec } from "../metrics/types.js";
import { fitMatrixScaler, restoreScaler, type ScaleMethod, type Scaler } from "../scaling/scaler.js";
import type { Feature } from "./types.js";

/** 2 GiB of float64. */
const MOST_EXPANDED_VALUES = 2 ** 28;

/** Turns feature values into coordinates: it scales the numbers, and gives each category its columns. */
export class Space {
  readonly features: readonly Feature[];
  /** What a row holds in the column of its own category, beside 0 in the others. With 0, a category is one column of codes. */
  readonly hot: number;
  /** Covers the features that are not categories. */
  readonly scaler: Scaler | undefined;
  /** The feature that each coordinate belongs to. */
  readonly featureOf: Int32Array;

  constructor(features: readonly Feature[], hot: number, scaler?: Scaler) {
    this.features = features;
    this.hot = hot;
    this.scaler = scaler;
    this.featureOf = Int32Array.from(features.flatMap(({ labels }, i) => (labels && hot ? labels.map(() => i) : i)));
  }

  /** NaN stays NaN. Unless `spare` says that the values may be overwritten, they are left as they are. */
  place(values: Float64Matrix, spare = false, work?: WorkOptions): Float64Matrix {
    const { features, hot, scaler, featureOf } = this;
    const plain = features.every(({ labels }) => !labels);
    if (!scaler && (plain || !hot)) return values;
    const numbers = plain && !spare ? { ...values, data: values.data.slice() } : numbersOf(values, features);
    if (values.rows > 0) scaler?.apply(numbers, work);
    if (plain) return numbers;

    if (values.rows * (featureOf.length - features.length) > MOST_EXPANDED_VALUES) {
      throw new NearkinError(
        "TOO_LARGE",
        `The categories would take ${counted(featureOf.length, "column")} for each of ${counted(values.rows, "row")}, which is past the limit of 2 GiB. Exclude the columns with most categories, or use the gower metric.`,
      );
    }
    const points = createMatrix(values.rows, featureOf.length);
    const widths = Int32Array.from(features, ({ labels }) => labels?.length ?? 0);
    const { data } = points;
    for (let from = 0, number = 0, to = 0; from < values.data.length; ) {
      for (let feature = 0; feature < widths.length; feature++) {
        const value = values.data[from++];
        const width = widths[feature];
        if (width === 0) data[to++] = numbers.data[number++];
        else if (hot === 0) data[to++] = value;
        else {
          if (value < width) data[to + value] = hot;
          else if (Number.isNaN(value)) data.fill(value, to, to + width);
          to += width;
        }
      }
    }
    return points;
  }

  /** The metric for coordinates, from the one for features. */
  metricFor(metric: Metric): Metric {
    const spec = metricSpec(metric);
    if (typeof spec === "function") return spec;
    const { features, featureOf } = this;
    const { weights, categorical } = spec as { weights?: ArrayLike<number>; categorical?: ArrayLike<number> };
    if (weights && weights.length !== features.length) {
      throw new NearkinError(
        "BAD_OPTION",
        `The metric has ${counted(weights.length, "weight")} for ${counted(features.length, "feature")}. List the features, and give one weight for each.`,
      );
    }
    const coded = new Set(Array.from(categorical ?? []));
    for (const [i, { labels }] of features.entries()) if (labels) coded.add(i);
    return {
      ...spec,
      ...(weights && { weights: Array.from(featureOf, (feature) => weights[feature]) }),
      ...(spec.name === "gower" && { categorical: [...coded] }),
    } as MetricSpec;
  }
}

export function fitSpace(
  values: Float64Matrix,
  features: readonly Feature[],
  metric: Metric,
  scale: ScaleMethod | "none",
  work?: WorkOptions,
): Space {
  const scaled = scale !== "none" && features.some(({ labels }) => !labels);
  const scaler = scaled ? steadied(fitMatrixScaler(numbersOf(values, features), scale, true, work)) : undefined;
  return new Space(features, hotValue(metric, scale), scaler);
}

/**
 * Two rows of different categories differ in two columns. Together those count for as much as two rows usually differ
 * by in a standardised number, √2, or for the whole range of a min-max one.
 */
export function hotValue(metric: Metric, scale: ScaleMethod | "none"): number {
  const family = metricFamily(metric);
  if (family === "mixed" || family === "categorical") return 0;
  if (family !== "numeric" || scale === "none") return 1;
  const spec = metricSpec(metric) as MetricSpec;
  const powers: Record<string, number> = { manhattan: 1, cityblock: 1, chebyshev: Number.POSITIVE_INFINITY };
  const power = spec.name === "minkowski" ? spec.p : (powers[spec.name] ?? 2);
  return 2 ** ((scale === "minmax" ? 0 : 0.5) - 1 / power);
}

/**
 * The last bits of a mean or a deviation depend on the order of the rows, and would decide which of two equally near
 * rows comes first. Without them a shuffled table, or one read in parts, gets the very same coordinates.
 */
export function steadied(scaler: Scaler): Scaler {
  const state = scaler.toJSON();
  if (state.method !== "standard") return scaler;
  const round = (value: number, size: number): number => {
    const step = 2 ** (Math.floor(Math.log2(size)) - 36);
    return Number.isFinite(value / step) ? Math.round(value / step) * step : value;
  };
  const scale = state.scale.map((value) => round(value, value));
  return restoreScaler({ ...state, scale, center: state.center.map((value, j) => round(value, scale[j])) });
}

/** The features that are not categories; the matrix itself if that is all of them. */
export function numbersOf(values: Float64Matrix, features: readonly Feature[]): Float64Matrix {
  const numeric = sequence(features.length).filter((i) => !features[i].labels);
  return numeric.length === features.length ? values : takeCells(values, sequence(values.rows), numeric);
}

/** The listed rows, ascending; the matrix itself if that is all of them. */
export function keepRows(matrix: Float64Matrix, rows: Int32Array): Float64Matrix {
  return rows.length === matrix.rows ? matrix : takeRows(matrix, rows);
}

export function nameOf(metric: Metric): string {
  const spec = metricSpec(metric);
  return typeof spec === "function" ? "custom" : spec.name;
}
