import { rowOf, sum, toMatrix } from "../core/matrix.js";
import type { Encoder } from "../features/encoder.js";
import { metricFamily, metricSpec } from "../metrics/catalog.js";
import { distance } from "../metrics/pairwise.js";
import type { Metric, MetricSpec } from "../metrics/types.js";
import { dot } from "../scaling/algebra.js";
import { whitening } from "../scaling/whitening.js";

import type { Reasons } from "./types.js";

/** How much each coordinate adds to the distance between two points, in any unit, until the next call. NaN is nothing. */
type Terms = (a: Float64Array, b: Float64Array) => Float64Array;

export type ColumnShares = (
  query: Float64Array,
  neighbors: readonly { point: Float64Array; vote: number }[],
) => Reasons<never>["columns"];

/** Gives each feature's share of the distance from a query to its neighbours, averaged by their votes. */
export function columnShares({ features, featureOf, metric, scale }: Encoder): ColumnShares {
  const termsOf = termsFor(metric);
  // These scalings turn the numbers, so that a coordinate no longer stands for one column.
  const turned = scale === "pca" || scale === "pca-cor";
  let component = 0;
  const names = features.map(({ name, labels }) => (turned && !labels ? `component ${++component}` : name));
  return (query, neighbors) => {
    const shares = new Float64Array(features.length);
    for (const { point, vote } of neighbors) {
      const terms = termsOf(query, point);
      let total = 0;
      for (let i = 0; i < terms.length; i++) total += terms[i] ||= 0;
      for (let i = 0; total > 0 && i < terms.length; i++) shares[featureOf[i]] += (vote * terms[i]) / total;
    }
    const whole = sum(shares) || 1;
    return names.map((name, i) => ({ name, share: shares[i] / whole })).sort((a, b) => b.share - a.share);
  };
}

function termsFor(metric: Metric): Terms {
  const spec = metricSpec(metric);
  if (typeof spec === "function") return measuredAlone(spec, 1);
  const { weights } = spec as { weights?: ArrayLike<number> };
  switch (spec.name) {
    case "euclidean":
    case "sqeuclidean":
    case "nan_euclidean":
      return powers(2, weights);
    case "minkowski":
      return powers(spec.p, weights);
    case "chebyshev":
      return powers(Number.POSITIVE_INFINITY, weights);
    case "seuclidean":
      return powers(
        2,
        Array.from(spec.variances ?? [], (variance) => (variance > 0 ? 1 / variance : 0)),
      );
    case "mahalanobis":
      return whitened(spec);
    case "cosine":
    case "correlation":
      return (a, b) => powers(2)(direction(a, spec.name), direction(b, spec.name));
    case "jensenshannon":
      return divergences;
    case "canberra":
      return (a, b) => a.map((x, i) => Math.abs(x - b[i]) / (Math.abs(x) + Math.abs(b[i])));
    case "gower": {
      const coded = new Set(Array.from(spec.categorical ?? []));
      const part = (gap: number, i: number): number =>
        coded.has(i) ? Math.sign(gap) : spec.ranges?.[i] ? gap / spec.ranges[i] : 0;
      return (a, b) => a.map((x, i) => (weights?.[i] ?? 1) * part(Math.abs(x - b[i]), i));
    }
    case "manhattan":
    case "cityblock":
    case "braycurtis":
      return powers(1, weights);
    default:
      return metricFamily(spec) === "position" ? measuredAlone(spec, 2) : (a, b) => a.map((x, i) => Number(x !== b[i]));
  }
}

/** Relative to the largest difference, so that no power overflows, and an infinite one leaves the largest alone. */
function powers(power: number, weights?: ArrayLike<number>): Terms {
  let terms: Float64Array | undefined;
  return (a, b) => {
    terms ??= new Float64Array(a.length);
    let largest = 0;
    for (let i = 0; i < a.length; i++) {
      terms[i] = weights?.[i] === 0 ? 0 : Math.abs(a[i] - b[i]) || 0;
      largest = Math.max(largest, terms[i]);
    }
    for (let i = 0; i < a.length; i++) {
      const part = terms[i] / largest;
      terms[i] = (weights?.[i] ?? 1) * (part === 1 ? 1 : power === 2 ? part * part : part ** power);
    }
    return terms;
  };
}

/** The squared distance is the sum of Δ × (C⁻¹Δ) over the columns. A term can be negative, and counts by its size. */
function whitened({ covariance = [] }: Extract<MetricSpec, { name: "mahalanobis" }>): Terms {
  const { forward } = whitening(toMatrix(covariance, "the covariance"));
  return (a, b) => {
    const gaps = a.map((x, i) => x - b[i]);
    const terms = new Float64Array(a.length);
    for (let row = 0; row < forward.rows; row++) {
      const weights = rowOf(forward, row);
      const score = dot(weights, gaps);
      for (let i = 0; i < terms.length; i++) terms[i] += score * (weights[i] * gaps[i]);
    }
    return terms.map(Math.abs);
  };
}

function direction(row: Float64Array, metric: string): Float64Array {
  const level = metric === "correlation" ? sum(row) / row.length : 0;
  const length = row.reduce((size, value) => Math.hypot(size, value - level), 0);
  return row.map((value) => (value - level) / length);
}

function divergences(a: Float64Array, b: Float64Array): Float64Array {
  const [sumA, sumB] = [sum(a), sum(b)];
  const part = (p: number, q: number): number => (p > 0 ? p * Math.log((2 * p) / (p + q)) : 0);
  return a.map((x, i) => Math.max(0, part(x / sumA, b[i] / sumB) + part(b[i] / sumB, x / sumA)));
}

/** For a metric with no terms of its own: the distance that each coordinate's difference would make alone. */
function measuredAlone(metric: Metric, power: number): Terms {
  return (a, b) => b.map((value, i) => distance(a, a.with(i, value), metric) ** power);
}
