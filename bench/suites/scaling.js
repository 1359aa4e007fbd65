import { fitScaler } from "../../dist/index.js";
import { clusters, rowAt } from "../harness/data.js";

function scaling(verb, method, size, rows, columns) {
  return {
    name: `${verb} ${size} × ${columns}`,
    target: 1,
    data: () => ({ rows: clusters(rows, columns, { spread: (column) => 1 + column }) }),
    ours: {
      run: (data) => fitScaler(data.rows, method).transform(data.rows),
      answer: (scaled) => rowAt(scaled, rows - 1),
    },
    peers: { "scikit-learn": { python: `scaling.py:${method}` } },
  };
}

export default [
  scaling("Standardise", "standard", "42k", 42_000, 15),
  scaling("Standardise", "standard", "1M", 1e6, 15),
  scaling("Whiten", "pca", "42k", 42_000, 15),
  scaling("Whiten", "pca", "1M", 1e6, 15),
  scaling("Whiten", "pca", "20k", 20_000, 300),
  scaling("Scale by quartiles", "robust", "1M", 1e6, 15),
];
