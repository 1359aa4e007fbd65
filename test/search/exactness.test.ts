import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { NeighborIndex } from "../../src/search/neighbor-index.js";
import { entriesOf, naiveRanking } from "../oracle.js";
import { SHAPES, table } from "../tables.js";

const shape = fc.constantFrom(...Object.keys(SHAPES));
const seed = fc.nat();
// The oracle's arithmetic for these is the kernel's to the last bit, so rows and ties must match exactly.
const metric = fc.constantFrom("euclidean", "euclidean", "manhattan", "chebyshev");

/** Checks k nearest, ties and radius for a few of the queries. Searching all of them makes the index build. */
function expectExact(index, rows, queries, metric, k, checked = 6) {
  const nearest = index.search(queries, { k });
  const tied = index.searchWithTies(queries, { k });
  const radius = nearest.distances[k - 1];
  const inside = index.within(queries.slice(0, 40), { radius });
  for (let query = 0; query < Math.min(checked, queries.length); query++) {
    const all = naiveRanking(rows, queries[query], metric);
    const expected = [
      all.slice(0, k),
      all.filter(([d]) => d <= all[k - 1][0] * (1 + 1e-9)),
      all.filter(([d]) => d <= radius),
    ];
    expect(JSON.stringify([nearest, tied, inside].map((found) => entriesOf(found, query)))).toBe(
      JSON.stringify(expected),
    );
  }
}

/** Rescued sums go through pow, whose last digit differs between libraries. */
const isRescued = (name, metric) => metric === "euclidean" && ["tiny", "huge"].includes(name);

describe("results equal a plain float64 scan", () => {
  test("on a scan, at sizes around the block edges", () => {
    const property = fc.property(
      shape,
      seed,
      metric,
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom(1, 2, 3, 31, 32, 33, 65),
      fc.nat(),
      (name, seed, metric, count, columns, pick) => {
        fc.pre(!isRescued(name, metric));
        const all = table(name, count + 14, columns, seed);
        const rows = all.slice(0, count);
        expectExact(
          new NeighborIndex(rows, { metric }),
          rows,
          all.slice(-1 - (pick % 15)),
          metric,
          1 + (pick % count),
          15,
        );
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("on a tree", () => {
    const property = fc.property(
      shape,
      seed,
      metric,
      fc.integer({ min: 48, max: 1200 }),
      fc.integer({ min: 1, max: 6 }),
      fc.constantFrom(1, 2, 10, 48, 96, 97, 300),
      (name, seed, metric, count, columns, k) => {
        fc.pre(!isRescued(name, metric));
        const all = table(name, count + 150, columns, seed);
        const rows = all.slice(0, count);
        expectExact(new NeighborIndex(rows, { metric }), rows, all.slice(-153), metric, Math.min(k, count));
      },
    );
    fc.assert(property, { seed: 2, numRuns: 150 });
  });

  test("on many columns, also for queries far outside the data", () => {
    const property = fc.property(
      shape,
      seed,
      metric,
      fc.integer({ min: 1500, max: 2500 }),
      fc.constantFrom(7, 8, 9, 17, 40, 75),
      fc.constantFrom(1, 10, 100),
      (name, seed, metric, count, columns, k) => {
        fc.pre(!isRescued(name, metric));
        const all = table(name, count + 900, columns, seed);
        const rows = all.slice(0, count);
        const far = [3, -40, 1e7].map((factor, i) => all[count + i].map((value) => value * factor));
        expectExact(
          new NeighborIndex(rows, { metric }),
          rows,
          [...all.slice(-3), ...far, ...all.slice(-906)],
          metric,
          k,
          14,
        );
      },
    );
    fc.assert(property, { seed: 3, numRuns: 25 });
  });

  test.each([
    ["tiny", 3],
    ["huge", 3],
    ["tiny", 12],
    ["huge", 12],
  ])("for %s magnitudes in %i columns, whose squares leave float64", (name, columns) => {
    const all = table(name, 800, columns, 4);
    const found = new NeighborIndex(all.slice(300)).search(all.slice(0, 300), { k: 4 });
    for (let query = 0; query < 5; query++) {
      const expected = naiveRanking(all.slice(300), all[query]).slice(0, 4);
      expect(entriesOf(found, query).map(([, row]) => row)).toEqual(expected.map(([, row]) => row));
      expect(found.distances[4 * query] / expected[0][0]).toBeCloseTo(1, 14);
    }
  });

  test("for each row's own neighbours, with a filter, after rows are added", () => {
    const property = fc.property(
      shape,
      seed,
      fc.constantFrom(2, 12),
      fc.array(fc.integer({ min: 1, max: 900 }), { minLength: 1, maxLength: 5 }),
      (name, seed, columns, sizes) => {
        const rows = table(name, 30 + sizes.reduce((a, b) => a + b), columns, seed);
        const index = new NeighborIndex(rows.slice(0, 30), { metric: "manhattan" });
        for (const size of sizes.sort((a, b) => b - a)) {
          index.searchSelf({ k: 1 });
          index.add(rows.slice(index.rows, index.rows + size));
        }
        const filter = (row) => row % 3 !== 0;
        const [nearest, tied] = [index.searchSelf({ k: 5, filter }), index.searchSelfWithTies({ k: 5 })];
        const radius = nearest.distances[0];
        const inside = index.withinSelf({ radius });
        for (const own of [0, 1, rows.length >> 1, rows.length - 1]) {
          const others = naiveRanking(rows, rows[own], "manhattan", (row) => row !== own);
          expect(entriesOf(nearest, own)).toEqual(others.filter(([, row]) => filter(row)).slice(0, 5));
          expect(entriesOf(tied, own)).toEqual(others.filter(([d]) => d <= others[4][0] * (1 + 1e-9)));
          expect(entriesOf(inside, own)).toEqual(others.filter(([d]) => d <= radius));
        }
      },
    );
    fc.assert(property, { seed: 5, numRuns: 40 });
  });
});

test("a filter gives the nearest allowed rows, however few it allows", () => {
  const property = fc.property(
    shape,
    seed,
    fc.constantFrom(2, 12, 40),
    fc.constantFrom(0.004, 0.1, 0.6, 0.99),
    fc.constantFrom(1, 700),
    (name, seed, columns, share, asked) => {
      const all = table(name, 3200, columns, seed);
      const [rows, queries] = [all.slice(0, 2500), all.slice(-asked)];
      const filter = (row) => (row * Math.SQRT2) % 1 < share;
      const index = new NeighborIndex(rows, { metric: "manhattan" });
      const own = index.searchSelf({ k: 4, filter });
      for (const row of [0, 1, 2499]) {
        const others = naiveRanking(rows, rows[row], "manhattan", (other) => other !== row && filter(other));
        expect(entriesOf(own, row)).toEqual(others.slice(0, 4));
      }
      index.search(rows, { k: 1 });
      const allowed = naiveRanking(rows, queries[0], "manhattan", filter);
      const radius = allowed[6][0];
      expect(entriesOf(index.search(queries, { k: 7, filter }), 0)).toEqual(allowed.slice(0, 7));
      expect(entriesOf(index.within(queries, { radius, filter }), 0)).toEqual(allowed.filter(([d]) => d <= radius));
      expect(index.within(queries, { radius, filter: () => false }).indices).toHaveLength(0);
    },
  );
  fc.assert(property, { seed: 6, numRuns: 40 });
});

test("queries that all lie away from the rows, and a large k, are answered exactly", () => {
  const property = fc.property(
    seed,
    metric,
    fc.constantFrom(120, 3000),
    fc.constantFrom(0, 5, 60, 1e5),
    fc.constantFrom(3, 110, 140, 1200),
    (seed, metric, count, shift, k) => {
      const all = table("clusters", count + 400, 48, seed);
      const rows = all.slice(0, count);
      const queries = all.slice(count).map((row, i) => (i === 3 ? row : row.map((value) => value + shift)));
      expectExact(new NeighborIndex(rows, { metric }), rows, queries, metric, Math.min(k, count), 4);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 24 });
});
