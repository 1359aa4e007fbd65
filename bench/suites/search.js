import KDBush from "kdbush";
import KNN from "ml-knn";
import createKdTree from "static-kdtree";
import { NeighborIndex, pdist } from "../../dist/index.js";
import {
  asArrays,
  clusters,
  diamonds,
  embeddings,
  fashion,
  noise,
  rowAt,
  sky,
  split,
  tabulate,
  uniformSource,
} from "../harness/data.js";
import { CHECKED, checkedQueries, DISTANCES, kthDistances } from "../harness/scan.js";
import { nearkinSearch } from "../harness/search.js";

const K = 10;

function pythonPeers(functions, env) {
  return Object.fromEntries(
    Object.entries(functions).map(([name, peer]) => [name, { python: `search.py:${peer}`, env }]),
  );
}

function search(name, target, data, peers, { metric = "euclidean", k = K, threads } = {}) {
  return {
    name,
    target,
    data,
    ours: nearkinSearch({ metric, k, threads }),
    peers: pythonPeers(peers, threads && { OMP_NUM_THREADS: threads }),
    expected: (matrices) => kthDistances(matrices, metric.name ?? metric, k),
  };
}

/** `makeSearch` builds an index and gives a function from a query to its neighbours' row numbers. */
function oneByOne(makeSearch) {
  return {
    prepare: ({ rows, queries }) => ({ rows: asArrays(rows), queries: asArrays(queries) }),
    run: ({ rows, queries }) => {
      const find = makeSearch(rows);
      return queries.map((query) => find(query));
    },
    answer: (found, { rows, queries }) =>
      checkedQueries(queries.length).map((query) =>
        Math.max(...Array.from(found[query], (row) => DISTANCES.euclidean(queries[query], rows[row]))),
      ),
  };
}

const nearkin = oneByOne((rows) => {
  const index = new NeighborIndex(rows);
  return (query) => index.search([query], { k: K }).indices;
});

const staticKdTree = oneByOne((rows) => {
  const tree = createKdTree(rows);
  return (query) => tree.knn(query, K);
});

const mlKnn = oneByOne((rows) => {
  const { kdTree } = new KNN(rows, [...rows.keys()]);
  return (query) => kdTree.nearest(query, K).map(([point]) => point.at(-1));
});

/** kdbush has only radius search. It is told the radius that usually holds k points, and widens it when short. */
const kdbush = oneByOne((rows) => {
  const tree = new KDBush(rows.length);
  for (const [x, y] of rows) tree.add(x, y);
  tree.finish();
  return ([x, y]) => {
    let found = [];
    for (let radius = Math.sqrt((1.6 * K) / Math.PI / rows.length); found.length < K; radius *= 1.5)
      found = tree.within(x, y, radius);
    const ranked = found
      .map((row) => [(rows[row][0] - x) ** 2 + (rows[row][1] - y) ** 2, row])
      .sort((a, b) => a[0] - b[0]);
    return ranked.slice(0, K).map(([, row]) => row);
  };
});

function single(name, rows) {
  const python = pythonPeers({ SciPy: "ckdtree_single", "scikit-learn": "sklearn_single" });
  return {
    name: `One query a call: ${name} × 2, 20k calls`,
    target: 1,
    data: () => split(tabulate(rows + 20_000, 2, uniformSource(1)), 20_000),
    ours: nearkin,
    peers: { ...python, kdbush, "static-kdtree": staticKdTree, ...(rows < 1e5 && { "ml-knn": mlKnn }) },
    expected: (matrices) => kthDistances(matrices, "euclidean", K),
  };
}

function pairwise(name, rows, columns) {
  return {
    name: `pdist, ${name}`,
    target: 3,
    data: () => ({ rows: noise(rows, columns) }),
    ours: { run: (data) => pdist(data.rows), answer: (found) => found.subarray(rows - 1, rows - 1 + CHECKED) },
    peers: pythonPeers({ SciPy: "scipy_pdist" }),
    expected: (data) =>
      Array.from({ length: CHECKED }, (_, i) => DISTANCES.euclidean(rowAt(data.rows, 1), rowAt(data.rows, i + 2))),
  };
}

const trees = { pykdtree: "pykdtree", SciPy: "ckdtree" };
const flat = { faiss: "faiss_euclidean", "scikit-learn": "sklearn_euclidean" };
const threeColumns = () => split(clusters(2e6, 3), 1e6);
const fashionBits = () => fashion(10_000, (pixel) => Number(pixel > 127));

export default [
  search("1M × 3, clustered; 1M queries", 4, threeColumns, trees),
  search("The same on one thread", 2, threeColumns, { SciPy: "ckdtree" }, { threads: 1 }),
  search("Diamonds, 54k × 17; every row's neighbours", 2, () => ({ rows: diamonds() }), { ...trees, ...flat }),
  search("Fashion-MNIST, 60k × 784; 10k queries", 2.5, () => fashion(10_000), flat),
  search(
    "Embedding-like, 100k × 384, cosine; 10k queries",
    2,
    () => split(embeddings(110_000, 384), 10_000),
    { faiss: "faiss_cosine" },
    { metric: "cosine" },
  ),
  search("Gaussian noise, 100k × 128; 10k queries", 1.2, () => split(noise(110_000, 128), 10_000), {
    "scikit-learn": "sklearn_euclidean",
  }),
  search(
    "Manhattan, Fashion-MNIST; 2k queries",
    3,
    () => fashion(2000),
    { faiss: "faiss_manhattan", "scikit-learn": "sklearn_manhattan" },
    { metric: "manhattan" },
  ),
  search("Hamming, 60k × 784 bits; 10k queries", 3, fashionBits, { faiss: "faiss_binary" }, { metric: "hamming" }),
  search(
    "Jaccard, 60k × 784 bits; 1k queries",
    3,
    () => fashion(1000, (pixel) => Number(pixel > 127)),
    { "scikit-learn": "sklearn_jaccard" },
    { metric: "jaccard" },
  ),
  search(
    "Sky match, 1M against 1M",
    3,
    () => ({ rows: sky(1e6, 1), queries: sky(1e6, 2) }),
    { astropy: "astropy_match", SciPy: "ckdtree_match" },
    { metric: { name: "haversine", unit: "deg" }, k: 1 },
  ),
  pairwise("10k × 15", 10_000, 15),
  pairwise("4k × 500", 4000, 500),
  single("1,000", 1000),
  single("1M", 1e6),
];
