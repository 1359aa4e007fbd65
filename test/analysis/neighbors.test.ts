import { describe, expect, test, vi } from "vitest";
import { cluster, findNeighbors, impute, scoreOutliers } from "../../src/analysis/index.js";
import { findNeighborsInParts } from "../../src/analysis/streamed.js";
import { penguins } from "../../src/data/penguins.js";
import { asTable } from "../../src/features/data.js";
import { fitEncoderInParts, mostPasses } from "../../src/features/streamed.js";
import { expectClose, reference } from "../fixtures/reference.js";

const listsOf = ({ offsets, indices }) => Array.from(offsets.slice(1), (end, i) => [...indices.slice(offsets[i], end)]);

test("a row is not its own neighbour, but its copy is", () => {
  expect(
    listsOf(
      findNeighbors(
        [
          [30, 5],
          [30, 5],
          [31, 5],
        ],
        { k: 1 },
      ),
    ),
  ).toEqual([[1], [0], [0]]);
});

test.each([{ k: 2 }, { radius: 1 }, { k: 3, radius: 0 }])("rows asked about get their own lists, with %o", (reach) => {
  const rows = [3, 3, 3, 3, null, 4, 9, 3].map((value) => [value]);
  const of = [7, 4, 0, 6, 5, 7];
  const all = listsOf(findNeighbors(rows, { scale: "none", ...reach }));
  expect(listsOf(findNeighbors(rows, { scale: "none", of, ...reach }))).toEqual(of.map((row) => all[row]));
});

test("numeric rows, which are read in place, are left as they were", () => {
  const data = Float64Array.of(1, 20, 2, NaN, 4, 50, 4, 50, 9, 10);
  const [rows, before] = [{ data, rows: 5, columns: 2 }, data.slice()];
  for (const scale of ["none", "standard"]) {
    for (const call of [findNeighbors, scoreOutliers, impute, cluster]) {
      call(rows, { scale });
      call({ data: data.subarray(4), rows: 3, columns: 2 }, { scale });
    }
  }
  expect(data).toEqual(before);
});

test("rows keep their numbers past one that cannot be compared", () => {
  const rows = [[0], [null], [1], [5]];
  const find = (options) => listsOf(findNeighbors(rows, { scale: "none", ...options }));
  expect(find({})).toEqual([[2, 3], [], [0, 3], [2, 0]]);
  expect(find({ radius: 4 })).toEqual([[2], [], [0, 3], [2]]);
  expect(find({ radius: 1, k: 2 })).toEqual([[2], [], [0], []]);
  expect(find({ of: [3, 1], k: 1 })).toEqual([[2], []]);
  expect(find({ queries: [[null], [4]], k: 2 })).toEqual([[], [3, 2]]);
  expect(() => find({ k: 3 })).toThrow(/k is 3.*2 other rows/);
  expect(() => find({ of: 4 })).toThrow(/4 rows/);
});

describe("positions", () => {
  const { catalogue, sources, ...known } = reference("analysis").find(({ kind }) => kind === "sky");
  const match = (options) => findNeighbors(catalogue, { ra: "RA", dec: "Dec", queries: sources, ...options });

  test("match as in astropy, across 0h and round the pole", () => {
    const { indices, distances } = match({ k: 1, unit: "arcsec" });
    expect([...indices]).toEqual(known.nearest);
    expectClose(distances, known.arcsec, 1e-9);
    const pairs = listsOf(match({ radius: "40arcsec" })).flatMap((list, i) =>
      list.sort((a, b) => a - b).map((j) => [i, j]),
    );
    expect(pairs).toEqual(known.within40arcsec);
  });

  test("a radius needs a unit that fits", () => {
    expect(() => match({ radius: "5km" })).toThrow(/angles/);
    expect(() => match({ radius: "2arcsek" })).toThrow(/Did you mean "arcsec"/);
    expect(() => match({ radius: -1 })).toThrow(/0 or more/);
    expect(() => findNeighbors([[1], [2]], { radius: "5km" })).toThrow(/for positions/);
  });
});

describe("a table read in parts", () => {
  // The first parts hold one species, which the whole does not.
  const parts = () => Array.from({ length: 12 }, (_, i) => asTable(penguins.slice(30 * i, 30 * i + 30), "a part"));
  const queries = asTable(
    penguins.filter((bird, i) => i % 9 === 0 && bird.sex),
    "the queries",
  );

  test.each([
    { missing: "drop", k: 40 },
    { missing: "drop", features: ["flipper_length_mm", "sex"], k: 7 },
    { missing: "drop", scale: "minmax", metric: "manhattan", radius: 0.3 },
    { missing: "drop", metric: "cosine" },
    { metric: "gower" },
    { metric: "nan_euclidean", k: 3, radius: 0.5 },
  ])("gives the answers of the whole with %j", async (options) => {
    const whole = findNeighbors(penguins, { ...options, queries });
    const { found, indices, offsets, distances, features } = await findNeighborsInParts(parts, queries, options, true);
    expect([features, offsets, distances]).toEqual([whole.features, whole.offsets, whole.distances]);
    expect(indices.map((row) => found.name(row) - 1)).toEqual(whole.indices);
    expect(found.columns[0].cell(indices.at(-1))).toBe(penguins[whole.indices.at(-1)].species);
  });

  test.each([
    {},
    { features: ["flipper_length_mm", "sex"], k: 7 },
    { features: ["species", "island"] },
    { scale: "minmax", metric: "manhattan", radius: 0.3 },
    { metric: "cosine" },
    { metric: "seuclidean" },
    { metric: "mahalanobis" },
    { metric: "gower", scale: "standard" },
    { scale: "zca" },
    { scale: "pca", metric: "manhattan", missing: "drop" },
  ])("fills gaps and scales as the whole does with %j", async (options) => {
    const names = Object.keys(penguins[0]);
    const rows = penguins.slice(0, 340).filter((_, i) => i % 7 === 3);
    const queries = asTable(
      rows.map((bird, i) => ({ ...bird, [names[i % 11] ?? "other"]: null })),
      "the queries",
    );
    const whole = findNeighbors(penguins, { ...options, queries });
    const { found, indices, offsets, distances, ...said } = await findNeighborsInParts(parts, queries, options, true);
    expect([offsets, said.rowNotes]).toEqual([whole.offsets, whole.rowNotes]);
    expectClose(distances, whole.distances, 1e-9);
    expect(indices.map((row) => found.name(row) - 1)).toEqual(whole.indices);
  });

  test.each([{}, { scale: "zca" }, { metric: "mahalanobis" }, { metric: "seuclidean", scale: "pca" }])(
    "is read no more often than foretold with %j",
    async (given) => {
      const options = { ...given, missing: "drop" };
      const counted = vi.fn(parts);
      await fitEncoderInParts(counted, options);
      expect(counted.mock.calls.length).toBeLessThanOrEqual(mostPasses(options));
    },
  );

  test("says what it cannot do", async () => {
    const find = (options) => findNeighborsInParts(parts, queries, options, false);
    await expect(find({ scale: "robust" })).rejects.toThrow(/read in parts cannot.*"robust"/);
    await expect(fitEncoderInParts(parts, {})).rejects.toThrow(/"bill_length_mm" has gaps.*"drop"/);
    await expect(find({ missing: "drop", k: 334 })).rejects.toThrow(/k is 334.*333 rows/);
  });
});
