import { covariance, fitScaler } from "../../dist/index.js";
import { clusters, rowAt } from "../harness/data.js";

const unevenColumns = (rows, columns) => ({ rows: clusters(rows, columns, { spread: (column) => 1 + column }) });

function scaling(verb, method, size, rows, columns, peer = "scikit-learn") {
  return {
    name: `${verb} ${size} × ${columns}`,
    target: 1,
    data: () => unevenColumns(rows, columns),
    ours: {
      run: (data) => fitScaler(data.rows, method).transform(data.rows),
      answer: (scaled) => rowAt(scaled, rows - 1).subarray(0, 100),
    },
    peers: { [peer]: { python: `scaling.py:${method}` } },
  };
}

export default [
  scaling("Standardise", "standard", "42k", 42_000, 15),
  scaling("Standardise", "standard", "1M", 1e6, 15),
  scaling("Whiten", "pca", "42k", 42_000, 15),
  scaling("Whiten", "pca", "1M", 1e6, 15),
  scaling("Whiten", "pca", "20k", 20_000, 300),
  scaling("Whiten", "pca", "200", 200, 5000),
  scaling("Whiten by Cholesky", "cholesky", "20k", 20_000, 300, "NumPy"),
  scaling("Scale by quartiles", "robust", "1M", 1e6, 15),
  {
    name: "Covariance 1M × 15",
    target: 1,
    data: () => unevenColumns(1e6, 15),
    ours: { run: ({ rows }) => covariance(rows), answer: (matrix) => rowAt(matrix, 14) },
    peers: { NumPy: { python: "scaling.py:covariance" } },
  },
];
