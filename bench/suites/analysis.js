// Neighbours, outliers, gap filling and clusters, each with its standardising, beside scikit-learn or SciPy.
import { cluster, findNeighbors, impute, scoreOutliers } from "../../dist/analysis.js";
import { clusters, noise, uniformSource } from "../harness/data.js";

const CHECKED = 200;
const peer = (name) => ({ "scikit-learn": { python: `analysis.py:${name}` } });

function withGaps(rows, share) {
  const uniform = uniformSource(5);
  return { ...rows, data: rows.data.map((value) => (uniform() < share ? Number.NaN : value)) };
}

function outliers(name, make) {
  return {
    name: `Local outlier factor, k = 20, ${name}`,
    target: 2,
    data: () => ({ rows: make() }),
    ours: { run: ({ rows }) => scoreOutliers(rows), answer: ({ scores }) => scores.subarray(0, CHECKED) },
    peers: peer("outliers"),
    // scikit-learn adds 1e-10 to every mean distance.
    tolerance: 1e-7,
  };
}

function filling(name, make) {
  return {
    name: `Impute, ${name}`,
    target: 2,
    data: () => ({ rows: make() }),
    ours: {
      run: ({ rows }) => impute(rows),
      answer: (found, { rows }) => found.data.data.filter((_, at) => Number.isNaN(rows.data[at])).subarray(0, CHECKED),
    },
    peers: peer("impute"),
    tolerance: 1e-7,
  };
}

/** The share of the standardised variance that lies within the clusters. */
function spreadWithin({ clusters: labels, centers }, { rows: { data, rows, columns } }) {
  const middles = centers.map(Object.values);
  let share = 0;
  for (let column = 0; column < columns; column++) {
    const values = Float64Array.from(labels, (_, row) => data[row * columns + column]);
    const mean = values.reduce((sum, value) => sum + value) / rows;
    const within = values.reduce((sum, value, row) => sum + (value - middles[labels[row]][column]) ** 2, 0);
    share += within / values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / columns;
  }
  return share;
}

/**
 * Both sides run with their defaults: one start for scikit-learn, and for us several on a sample. `spread` is what
 * scikit-learn reaches. Ours may be lower, but the row fails if it is 0.1% higher.
 */
function kMeans(name, k, spread, make) {
  return {
    name: `k-means and its silhouette, k = ${k}, ${name}`,
    target: 1,
    data: () => ({ rows: make() }),
    ours: {
      run: ({ rows }) => cluster(rows, { k }),
      answer: (found, data) => [Math.max(spread, spreadWithin(found, data))],
    },
    expected: () => [spread],
    peers: peer(`kmeans_${k}`),
    tolerance: 1e-3,
  };
}

function dbscan(name, radius, make) {
  return {
    name: `DBSCAN, radius ${radius}, ${name}`,
    target: 2,
    data: () => ({ rows: make(), radius: { data: Float64Array.of(radius), rows: 1, columns: 1 } }),
    ours: { run: ({ rows }) => cluster(rows, { radius }), answer: (found) => [found.sizes.length, found.noise] },
    peers: peer("dbscan"),
  };
}

export default [
  outliers("100k × 3", () => clusters(1e5, 3)),
  outliers("100k × 10", () => clusters(1e5, 10)),
  {
    name: "Every row's 5 neighbours, standardised, 100k × 6",
    target: 2,
    data: () => ({ rows: clusters(1e5, 6) }),
    ours: { run: ({ rows }) => findNeighbors(rows), answer: ({ distances }) => distances.subarray(0, CHECKED) },
    peers: { SciPy: { python: "analysis.py:neighbors" } },
  },
  filling("100k × 8 with 1% gaps", () => withGaps(clusters(1e5, 8), 0.01)),
  filling("15k × 8 with 10% gaps", () => withGaps(clusters(15e3, 8), 0.1)),
  filling("10k × 30 with 10% gaps", () => withGaps(clusters(1e4, 30), 0.1)),
  dbscan("100k × 2", 0.02, () => clusters(1e5, 2)),
  dbscan("30k × 2", 0.5, () => clusters(3e4, 2)),
  dbscan("100k × 8", 0.2, () => clusters(1e5, 8)),
  kMeans("100k × 10 in 100 groups", 8, 0.60318, () => clusters(1e5, 10)),
  kMeans("100k × 20 of noise", 30, 0.78229, () => noise(1e5, 20)),
  kMeans("1M × 6 in 100 groups", 12, 0.42104, () => clusters(1e6, 6)),
  kMeans("100k × 2 in 100 groups", 500, 0.0014159, () => clusters(1e5, 2)),
];
