// Memory, read from the table's peak column. The answers check what can be checked from inside the process.
import { NeighborIndex } from "../../dist/index.js";
import { clusters, noise, rowAt, split, tabulate, uniformSource } from "../harness/data.js";

/** What a built index holds, against 1.5 times its float64 data plus 16 bytes a row. */
function held(name, rows, columns) {
  return {
    name: `Within the memory bound: ${name}`,
    data: () => split(clusters(rows + 5000, columns, { apart: 2, spread: (column) => 1 / (1 + column) }), 5000),
    ours: {
      // The kernel's code and the workers are not the index's.
      prepare: (data) => ({ ...data, warm: new NeighborIndex(data.queries).searchSelf({ k: 10 }) }),
      run: ({ rows, queries }) => {
        const before = process.memoryUsage.rss();
        const index = new NeighborIndex(rows);
        index.search(queries, { k: 10 });
        return { index, bytes: process.memoryUsage.rss() - before };
      },
      answer: ({ bytes }) => [Math.max(1, bytes / (rows * (12 * columns + 16)))],
    },
    expected: () => [1],
  };
}

const madeAndDropped = {
  name: "10,000 indexes of 10k × 4, made and dropped",
  data: () => split(noise(10_001, 4), 1),
  ours: {
    run: ({ rows }) =>
      Array.from(
        { length: 10_000 },
        (_, row) => new NeighborIndex(rows).search([rowAt(rows, row)], { k: 1 }).indices[0],
      ),
    answer: (found) => found,
  },
  expected: () => [...Array(10_000).keys()],
};

const HUGE_ROWS = 9e6;
const hugeRow = (query) => HUGE_ROWS - 1 - 4001 * query;

const pastOneMemory = {
  name: "9M × 64, which is 4.3 GiB in two shards; 2k queries",
  data: () => ({}),
  ours: {
    prepare: () => {
      const uniform = uniformSource(1);
      const rows = tabulate(HUGE_ROWS, 64, (_, column) => uniform() / (1 + column * column), Float32Array);
      return { rows, queries: tabulate(2000, 64, (query, column) => rowAt(rows, hugeRow(query))[column] + 1e-6) };
    },
    run: ({ rows, queries }) => new NeighborIndex(rows).search(queries, { k: 1 }),
    answer: ({ indices }) => indices,
  },
  expected: () => Array.from({ length: 2000 }, (_, query) => hugeRow(query)),
};

export default [
  held("4M × 3", 4e6, 3),
  held("1M × 16", 1e6, 16),
  held("100k × 300", 1e5, 300),
  madeAndDropped,
  pastOneMemory,
];
