// Each family of metric at four sizes, and the searches and pairwise calls that search.js leaves out.
// A peer's answer is the check here: all but faiss work in float64.
import { cdist, distance, NeighborIndex, pdist, squareform } from "../../dist/index.js";
import { asArrays, heavyTailed, noise, rowAt, split, tabulate, uniformSource } from "../harness/data.js";
import { checkedQueries } from "../harness/scan.js";
import { nearkinSearch } from "../harness/search.js";

const mapped = (matrix, convert) => ({ ...matrix, data: matrix.data.map(convert) });
const counts = (rows, columns) => mapped(heavyTailed(rows, columns), (value) => Math.ceil(Math.exp(1 + 0.7 * value)));
const levels = (rows, columns) => mapped(heavyTailed(rows, columns), (value) => Math.round(2 * Math.tanh(value / 2)));
const bits = (rows, columns) => mapped(heavyTailed(rows, Math.max(columns, 96)), (value) => Number(value > 1));

function gappy(rows, columns) {
  const uniform = uniformSource(5);
  return mapped(heavyTailed(rows, columns), (value) => (uniform() < 0.05 ? Number.NaN : value));
}

function places(rows) {
  const { data } = heavyTailed(rows, 2);
  return tabulate(rows, 2, (row, column) => 90 * (1 + column) * Math.tanh(data[2 * row + column] / 5));
}

function peersFor(names, { metric = "euclidean", ...settings }) {
  const env = { SETTINGS: JSON.stringify({ metric: metric.name ?? metric, p: metric.p, ...settings }) };
  return Object.fromEntries(
    names.map((name) => [name, { python: `width.py:${name.split("-")[0].toLowerCase()}`, env }]),
  );
}

function search(name, data, peers, { metric, k = 10 } = {}) {
  return { name, target: 1, data, ours: nearkinSearch({ metric, k }), peers: peersFor(peers, { metric, k }) };
}

const SIZES = { "300 × 8": [300, 8], "30k × 12": [30_000, 12], "300k × 12": [300_000, 12], "10k × 200": [10_000, 200] };
/** A metric, its data, the peers that may be fastest, and the queries: fewer where the peers can only scan. */
const METRICS = [
  ["euclidean", heavyTailed, ["SciPy", "faiss", "scikit-learn"], 2000],
  ["manhattan", heavyTailed, ["SciPy", "faiss"], 2000],
  ["chebyshev", heavyTailed, ["SciPy"], 2000],
  [{ name: "minkowski", p: 1.3 }, heavyTailed, ["SciPy"], 300],
  ["cosine", heavyTailed, ["SciPy", "faiss"], 2000],
  ["mahalanobis", heavyTailed, ["SciPy", "faiss"], 2000],
  ["braycurtis", counts, ["faiss", "scikit-learn"], 300],
  ["hamming", levels, ["scikit-learn"], 300],
  ["jaccard", bits, ["scikit-learn"], 100],
  ["nan_euclidean", gappy, ["scikit-learn"], 300],
  ["haversine", places, ["SciPy"], 2000],
];

const byMetric = METRICS.flatMap(([metric, make, peers, queries]) =>
  Object.entries(SIZES)
    .filter(([, [, columns]]) => make !== places || columns < 200)
    .map(([size, [rows, columns]]) => {
      const asked = Math.min(rows, queries);
      const data = () => split(make(rows + asked, columns), asked);
      // SciPy's tree is the slowest by far on many columns.
      const rivals = columns < 200 || peers.length === 1 ? peers : peers.filter((peer) => peer !== "SciPy");
      return search(`By metric: ${metric.name ?? metric}, ${size}; ${asked} queries`, data, rivals, { metric });
    }),
);

const wide = (rows, queries) => () => split(heavyTailed(rows + queries, 200), queries);
const tall = (rows, queries) => () => split(heavyTailed(rows + queries, 12), queries);
const flat = ["faiss", "scikit-learn"];

function away() {
  const { rows, queries } = wide(20_000, 2000)();
  return { rows, queries: mapped(queries, (value) => value + 30) };
}

function call(name, peer, data, ours, metric) {
  const { SciPy } = peersFor(["SciPy"], { metric });
  return { name, target: 1, data, ours, peers: { SciPy: { ...SciPy, python: `width.py:${peer}` } } };
}

const sample = (values) => checkedQueries(values.length).map((at) => values[at]);

function pairs(metric, make, rows, columns) {
  const ours = { run: (data) => pdist(data.rows, metric), answer: sample };
  const name = `pdist, ${metric.name ?? metric}, ${rows} × ${columns}`;
  return call(name, "pdist", () => ({ rows: make(rows, columns) }), ours, metric);
}

export default [
  ...byMetric,
  search("k = 200, 30k × 12; 2k queries", tall(30_000, 2000), ["SciPy", ...flat], { k: 200 }),
  search("k = 200, 20k × 200; 2k queries", wide(20_000, 2000), flat, { k: 200 }),
  search("The nearest of 30 rows × 12; 300k queries", tall(30, 300_000), ["SciPy", ...flat], { k: 1 }),
  search("Queries far from the rows, 20k × 200; 2k queries", away, flat),
  search("Gaussian noise, 20k × 512; 2k queries", () => split(noise(22_000, 512), 2000), flat),
  search("A new index for 30 queries, 300k × 12", tall(300_000, 30), flat),
  search("A new index for 200 queries, 2k × 10,000", () => split(heavyTailed(2200, 10_000), 200), flat),
  call("Within a radius, 300k × 12; 10k queries", "within", tall(300_000, 10_000), {
    run: ({ rows, queries }) => new NeighborIndex(rows).within(queries, { radius: 1.5 }),
    answer: ({ indices }) => [indices.length],
  }),
  call("A filter that allows 1 row in 100, 300k × 12; 30k queries", "filtered", tall(300_000, 30_000), {
    ...nearkinSearch({ k: 10 }),
    run: ({ rows, queries }) => new NeighborIndex(rows).search(queries, { k: 10, filter: (row) => row % 100 === 0 }),
  }),
  pairs("manhattan", heavyTailed, 3000, 12),
  pairs("cosine", heavyTailed, 1500, 200),
  pairs({ name: "minkowski", p: 1.3 }, heavyTailed, 2000, 12),
  pairs("jensenshannon", counts, 2000, 12),
  pairs("jaccard", bits, 3000, 200),
  call("cdist, 2k by 3k × 50", "cdist", () => split(heavyTailed(5000, 50), 3000), {
    run: ({ rows, queries }) => cdist(rows, queries).data,
    answer: sample,
  }),
  call("squareform of 3,000 rows", "squareform", () => ({ rows: noise(1, 1500 * 2999) }), {
    run: ({ rows }) => squareform(rowAt(rows, 0)).data,
    answer: sample,
  }),
  call("distance, 12 columns; 20k calls", "distance", () => ({ rows: heavyTailed(20_000, 12) }), {
    prepare: ({ rows }) => asArrays(rows),
    run: (rows) => rows.map((row) => distance(row, rows[0])),
    answer: sample,
  }),
];
