// Attacks the filter's lower bounds. The planner would steer round data that suits it badly, so here it is made
// to take the filter at once, with levels picked at random.
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { cdist } from "../../src/metrics/pairwise.js";
import { NeighborIndex } from "../../src/search/neighbor-index.js";
import { entriesOf, ranked } from "../oracle.js";
import { SHAPES, table } from "../tables.js";

const random = seededRandom(1);
const cascades = new Set();

vi.mock("../../src/search/build.js", async (original) => ({
  ...(await original()),
  treeCost: () => 1e18 * (1 + random()),
}));
vi.mock("../../src/search/filter-plan.js", async (original) => {
  const { planFilter } = await original();
  return {
    leastFilterCost: () => 0,
    planFilter: (job) => {
      const plan = planFilter({ ...job, queries: 2000 });
      if (plan) cascades.add(`norm ${plan.norm}, ${plan.levels.length} levels`);
      return plan && { ...plan, queryCost: 1 };
    },
  };
});

const same = (value) => value;
const uneven = (columns) => Array.from({ length: columns }, (_, column) => [1, 0, 1e-6, 1e4][column % 4]);
const METRICS = [
  ...["euclidean", "manhattan", "chebyshev", "sqeuclidean", "braycurtis"].map((name) => [() => name, same]),
  ...[0.5, 1, 2, 3].map((p) => [(columns) => ({ name: "minkowski", p, weights: uneven(columns) }), same]),
  [() => "cosine", (value, column) => value || Number(column === 0)],
  [() => "jensenshannon", (value, column) => Math.abs(value) || Number(column === 0)],
  ...["hamming", "jaccard", "dice", "rogerstanimoto"].map((name) => [() => name, (value) => Number(value > 0.5)]),
];

test("no level discards a row that a scan would find", () => {
  const shapes = fc.constantFrom(...Object.keys(SHAPES));
  const sizes = fc.tuple(
    fc.integer({ min: 400, max: 900 }),
    fc.constantFrom(5, 8, 17, 40, 70, 131),
    fc.constantFrom(1, 10, 140),
  );
  const property = fc.property(
    shapes,
    fc.nat(),
    fc.constantFrom(...METRICS),
    sizes,
    (shape, seed, [makeMetric, convert], [count, columns, k]) => {
      const metric = makeMetric(columns);
      const all = table(shape, count + 8, columns, seed);
      const far = [1.6, -3, 40, 1e7].map((factor, i) => all[count + i].map((value) => value * factor));
      const [rows, queries] = [all.slice(0, count), [...all.slice(-11), ...far]].map((part) =>
        part.map((row) => row.map(convert)),
      );
      const index = new NeighborIndex(rows, { metric });
      const [nearest, tied] = [index.search(queries, { k }), index.searchWithTies(queries, { k })];
      const radius = nearest.distances[4 * k - 1];
      const inside = index.within(queries, { radius });
      const everyDistance = cdist(queries, rows, metric).data;
      for (const query of queries.keys()) {
        const order = ranked(everyDistance.subarray(query * count, (query + 1) * count));
        const upTo = (limit) => order.filter(([apart]) => apart <= limit);
        const expected = [order.slice(0, k), upTo(order[k - 1][0] * (1 + 1e-9)), upTo(radius)];
        expect([nearest, tied, inside].map((found) => entriesOf(found, query).join())).toEqual(expected.map(String));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(cascades.size).toBe(6);
});
