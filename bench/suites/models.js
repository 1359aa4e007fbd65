import { fitClassifier } from "../../dist/index.js";
import { clusters, normalSource, rowAt, tabulate } from "../harness/data.js";

/** Overlapping clusters, in stripes of classes with ragged edges. */
function labelled(count, columns, classes) {
  const rows = clusters(count, columns, { apart: 2 });
  const normal = normalSource(9);
  const classOf = ([x, y]) => Math.abs(Math.floor((x + y + 0.3 * normal()) / 2)) % classes;
  return { rows, labels: tabulate(count, 1, (row) => classOf(rowAt(rows, row))) };
}

export default [
  {
    name: "Choose k from 1 to 30, 20k × 16",
    target: 50,
    data: () => labelled(20_000, 16, 5),
    ours: { run: ({ rows, labels }) => fitClassifier(rows, { target: labels.data }) },
    peers: { GridSearchCV: { python: "models.py:grid_search" } },
  },
];
