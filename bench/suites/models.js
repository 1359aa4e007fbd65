import { evaluate, fitClassifier, loadModel, saveModel } from "../../dist/index.js";
import { clusters, normalSource, rowAt, split, tabulate } from "../harness/data.js";

/** Overlapping clusters, in stripes of classes with ragged edges. */
function labelled(count, columns, classes) {
  const rows = clusters(count, columns, { apart: 2 });
  const normal = normalSource(9);
  const classOf = ([x, y]) => Math.abs(Math.floor((x + y + 0.3 * normal()) / 2)) % classes;
  return { rows, labels: tabulate(count, 1, (row) => classOf(rowAt(rows, row))) };
}

function withQueries(count, queries, columns, classes) {
  const { rows, labels } = labelled(count + queries, columns, classes);
  return { ...split(rows, queries), labels: split(labels, queries).rows };
}

/** By scikit-learn's rule for ties, so that the answers can be compared. */
const fitted = ({ rows, labels }, k = 10) => fitClassifier(rows, { target: labels.data, k, ties: "first" });

const against = (peer) => ({ target: 2, peers: { "scikit-learn": { python: `models.py:${peer}` } } });

function predicting(name, k, ...shape) {
  return {
    name,
    data: () => withQueries(...shape),
    ours: { run: (data) => fitted(data, k).predict(data.queries), answer: (labels) => labels.slice(0, 100) },
    ...against(`predict_by_${k}`),
  };
}

export default [
  {
    name: "Choose k from 1 to 30, 20k × 16",
    target: 50,
    data: () => labelled(20_000, 16, 5),
    ours: { run: ({ rows, labels }) => fitClassifier(rows, { target: labels.data }) },
    peers: { GridSearchCV: { python: "models.py:grid_search" } },
  },
  predicting("Fit and predict, 200k × 6; 20k queries", 10, 200_000, 20_000, 6, 5),
  predicting("Fit and predict, 20k × 300; 2k queries", 10, 20_000, 2000, 300, 5),
  predicting("Fit and predict, k = 1,000, 50k × 6; 2k queries", 1000, 50_000, 2000, 6, 5),
  {
    name: "Fit, then predict one row a call, 10k × 6; 1k calls",
    data: () => withQueries(10_000, 1000, 6, 5),
    ours: {
      run(data) {
        const model = fitted(data);
        return Array.from({ length: data.queries.rows }, (_, row) => model.predict([rowAt(data.queries, row)])[0]);
      },
      answer: (labels) => labels,
    },
    ...against("predict_singly"),
  },
  {
    name: "Score in 10 folds, k = 10, 50k × 6",
    data: () => labelled(50_000, 6, 5),
    ours: { run: ({ rows, labels }) => evaluate(rows, { target: labels.data, k: 10 }) },
    ...against("cross_validate"),
  },
  {
    name: "Fit, save, load and predict, 200k × 6; 1k queries",
    data: () => withQueries(200_000, 1000, 6, 5),
    ours: { run: (data) => loadModel(saveModel(fitted(data))).predict(data.queries), answer: (labels) => labels },
    ...against("round_trip"),
    target: 1,
  },
];
