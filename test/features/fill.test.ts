import fc from "fast-check";
import { expect, test } from "vitest";
import { toMatrix } from "../../src/core/matrix.js";
import { seededRandom } from "../../src/core/random.js";
import { GapFiller } from "../../src/features/fill.js";
import { expectClose } from "../fixtures/reference.js";

/** Sorts every row for every gap. `square` gives NaN for a column that is not shared. */
function naiveFills(donors, rows, k, square = (a, b, _column) => (a - b) ** 2) {
  return rows.flatMap((row) =>
    row.flatMap((value, column) => {
      if (!Number.isNaN(value)) return [];
      const having = donors.filter((donor) => !Number.isNaN(donor[column]));
      const ranked = having
        .map((donor) => {
          const squares = row.map((x, j) => square(x, donor[j], j)).filter((each) => !Number.isNaN(each));
          return { value: donor[column], distance: squares.reduce((a, b) => a + b, 0) / squares.length };
        })
        .filter(({ distance }) => !Number.isNaN(distance))
        .sort((a, b) => a.distance - b.distance);
      if (ranked.length === 0) return having.reduce((sum, donor) => sum + donor[column] / having.length, 0);
      const places = Math.min(k, ranked.length);
      const kth = ranked[places - 1].distance;
      const nearer = ranked.filter(({ distance }) => distance < kth * (1 - 1e-10));
      const tied = ranked.slice(nearer.length).filter(({ distance }) => distance <= kth * (1 + 1e-10));
      const total = (some) => some.reduce((sum, each) => sum + each.value, 0);
      return (total(nearer) + (total(tied) * (places - nearer.length)) / tied.length) / places;
    }),
  );
}

function gappyRows(count, shares, levels, seed) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () =>
    shares.map((share) => (random() < share ? NaN : Math.floor(random() * levels))),
  );
}

function fills(donors, rows, k) {
  const features = donors[0].map((_, i) => ({ name: `c${i}`, kind: "number" }));
  const [from, into] = [donors, rows].map((each) => toMatrix(each, "rows", { gaps: true }));
  return new GapFiller(from, features, { k, scale: "none", voteOnNumbers: false }).fill(into);
}

test("small tables, full of ties and gaps, are filled as by sorting every row", () => {
  const shares = fc.array(fc.constantFrom(0, 0.2, 0.9), { minLength: 2, maxLength: 4 });
  const sizes = [fc.integer({ min: 1, max: 80 }), fc.constantFrom(2, 5, 1000), fc.integer({ min: 1, max: 6 })];
  fc.assert(
    fc.property(shares, ...sizes, fc.nat(), (gaps, count, levels, k, seed) => {
      const rows = gappyRows(count, gaps, levels, seed);
      expectClose(fills(rows, rows, k), naiveFills(rows, rows, k));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.each([4, 30, 1e6])("thousands of rows, which get a tree, give the same with %d levels", (levels) => {
  const donors = gappyRows(4000, [0.4, 0.15, 0.02], levels, 1);
  const rows = gappyRows(330, [0.45, 0.45, 0.05], levels, 2);
  expectClose(fills(donors, rows, 5), naiveFills(donors, rows, 5));
});

test("rows that share only a column of few values are tied in hundreds, and give the same", () => {
  const rows = gappyRows(1500, [0.1, 0.3, 0.3, 0.3], 1e6, 9).map(([first, ...rest]) => [first % 2, ...rest]);
  expectClose(fills(rows, rows.slice(0, 500), 5), naiveFills(rows, rows.slice(0, 500), 5));
});

test("a table of few distinct rows does not list its ties", () => {
  const rows = Array.from({ length: 150_000 }, (_, i) => [i % 3, i % 2 ? NaN : 0.1 * (i % 3)]);
  expect(new Set(fills(rows, rows, 5))).toEqual(new Set([0, 0.1, 0.2]));
});

test.each([2, 1e6])(
  "a wide table, whose common patterns are indexed apart, gives the same with %d levels",
  (levels) => {
    const shares = (first) => [...first, ...Array(19).fill(0.002)];
    const donors = gappyRows(3200, shares([0.45, 0.1]), levels, 3);
    const rows = gappyRows(330, shares([0.97, 0.97]), levels, 4);
    expectClose(fills(donors, rows, 3), naiveFills(donors, rows, 3));
  },
);

test.each([
  ["each feature gets an index", 2600, Array(4).fill(0.2), 1500],
  ["one pattern gets an index", 1500, [0.9, 0.9, 0.05, 0.05], 500],
  ["few of the nearest rows have the feature", 1200, [0.97, 0.7, ...Array(8).fill(0.1)], 330],
])("the fills are the same where %s", (_, count, shares, receivers) => {
  const donors = gappyRows(count, shares, 1000, 5);
  const rows = gappyRows(receivers, shares, 1000, 6);
  expectClose(fills(donors, rows, 2), naiveFills(donors, rows, 2));
});

test.each([
  ["narrow", 300, [0.3, 0.3, 0.3, 0.3], [0.3, 0.3, 0.3, 0.3], 200],
  ["wide", 2600, [0.5, 0.05, 0.05, ...Array(19).fill(0)], [0, 1, 0.02, ...Array(19).fill(0)], 330],
])("in a %s table a category is one shared column, and one that is new is none", (_, count, lacks, gaps, receivers) => {
  const labels = [..."abcdef"];
  const features = lacks.map((_, i) =>
    i ? { name: `c${i}`, kind: "number" } : { name: "c", kind: "category", labels },
  );
  const shaped = (rows, codes) => rows.map(([code, ...rest]) => [code % codes, ...rest.map((value) => value / 500)]);
  const donors = shaped(gappyRows(count, lacks, 1000, 7), 6);
  const rows = shaped(gappyRows(receivers, gaps, 1000, 8), 7).filter(([code]) => code >= 0);
  const [from, into] = [donors, rows].map((each) => toMatrix(each, "rows", { gaps: true }));
  const filler = new GapFiller(from, features, { k: 3, scale: "none", voteOnNumbers: false, wholeCategories: true });
  const square = (a, b, column) => (column ? (a - b) ** 2 : a === 6 ? NaN : 2 * Math.sign(Math.abs(a - b)));
  expectClose(filler.fill(into), naiveFills(donors, rows, 3, square));
});
