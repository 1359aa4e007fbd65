import { createMatrix, rowOf } from "../core/matrix.js";
import type { Encoder } from "../features/encoder.js";
import { metricFamily, metricSpec } from "../metrics/catalog.js";
import { cdist } from "../metrics/pairwise.js";
import type { Metric } from "../metrics/types.js";

/**
 * Each feature's share of the distance from a query to its neighbours, averaged by their votes. A feature's part is
 * the distance that it would make alone, raised to the power at which the metric adds its terms. That splits the
 * Minkowski family and Gower exactly, and needs to know nothing of the others.
 */
export function columnShares(
  { features, featureOf, metric }: Encoder,
  query: Float64Array,
  neighbors: readonly { point: Float64Array; vote: number }[],
): { name: string; share: number }[] {
  const shares = new Float64Array(features.length);
  const power = powerOf(metric);
  const byAngle = metricFamily(metric) === "direction";
  for (const { point, vote } of neighbors) {
    const stretch = byAngle ? Math.hypot(...query) / Math.hypot(...point) : 1;
    const alone = distancesAlone(
      query,
      point.map((value) => value * stretch),
      featureOf,
      features.length,
      metric,
    );
    const largest = alone.reduce((a, b) => Math.max(a, b));
    if (largest === 0) continue;
    const terms = alone.map((distance) => (distance === largest ? 1 : (distance / largest) ** power));
    const sum = terms.reduce((a, b) => a + b);
    for (let feature = 0; feature < terms.length; feature++) shares[feature] += (vote * terms[feature]) / sum;
  }
  const total = shares.reduce((a, b) => a + b) || 1;
  return features.map(({ name }, i) => ({ name, share: shares[i] / total })).sort((a, b) => b.share - a.share);
}

/** For each feature, the distance from the query to a copy of it that has the point's value there. */
function distancesAlone(
  query: Float64Array,
  point: Float64Array,
  featureOf: Int32Array,
  features: number,
  metric: Metric,
): Float64Array {
  const copies = createMatrix(features + 1, query.length);
  for (let feature = 0; feature <= features; feature++) rowOf(copies, feature).set(query);
  for (let column = 0; column < query.length; column++) {
    if (!Number.isNaN(point[column])) rowOf(copies, featureOf[column])[column] = point[column];
  }
  const needsShape = ["direction", "abundance"].includes(metricFamily(metric));
  for (let feature = 0; needsShape && feature < features; feature++) {
    // These metrics refuse some flat rows, and a change that flattens the query is as large as any.
    const copy = rowOf(copies, feature);
    if (copy.every((value) => value === copy[0])) copy.set(point);
  }
  const { data } = cdist([query], copies, metric, { threads: 1 });
  // The last copy is unchanged. Its distance is not 0 under Russell–Rao.
  return data.subarray(0, features).map((distance) => Math.max(0, distance - data[features]));
}

function powerOf(metric: Metric): number {
  const spec = metricSpec(metric);
  if (typeof spec === "function") return 1;
  if (spec.name === "minkowski") return spec.p;
  if (spec.name === "chebyshev") return Number.POSITIVE_INFINITY;
  const squared = ["euclidean", "nan_euclidean", "seuclidean", "mahalanobis", "haversine", "geodesic"];
  return squared.includes(spec.name) ? 2 : 1;
}
