import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cluster } from "../../src/analysis/index.js";
import { refine } from "../../src/analysis/lloyd.js";
import { toMatrix } from "../../src/core/matrix.js";
import { seededRandom } from "../../src/core/random.js";
import { withMachine } from "../../src/engine/arena.js";
import { Partition } from "../../src/engine/partition.js";
import { reference } from "../fixtures/reference.js";

/** Renumbered in order of appearance, so that equal groupings are equal lists. */
function grouping(labels) {
  const order = [...new Set([...labels].filter((label) => label >= 0))];
  return [...labels].map((label) => order.indexOf(label));
}

function blobs(count, centers, spread, seed = 1) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, i) => centers[i % centers.length].map((x) => x + spread * (random() - 0.5)));
}

const gap = (a, b) => Math.hypot(...a.map((x, j) => x - b[j]));
const CORNERS = [
  [0, 0],
  [10, 0],
  [0, 10],
];

describe("k-means", () => {
  const known = reference("analysis").find(({ kind }) => kind === "kmeans");

  test("finds scikit-learn's best of 50 starts, and its silhouette", () => {
    const found = cluster(known.rows, { k: 4 });
    expect(grouping(found.clusters)).toEqual(grouping(known.labels));
    expect(found.silhouette).toBeCloseTo(known.silhouette, 9);
  });

  test("gives sizes, largest first, and centres in the original units", () => {
    const rows = [
      [1, "a"],
      [900, "b"],
      [2, "a"],
      [1000, "b"],
      [null, null],
      [6, "b"],
    ].map(([mass, kind]) => ({ mass, kind }));
    const { clusters, sizes, centers } = cluster(rows, { k: 2 });
    expect([[...clusters], sizes]).toEqual([
      [0, 1, 0, 1, -2, 0],
      [3, 2],
    ]);
    expect(centers).toEqual([
      { mass: 3, kind: "a" },
      { mass: 950, kind: "b" },
    ]);
  });

  test("leaves each row nearest its own centre, whatever the order of the rows", () => {
    const rows = blobs(900, [[0, 0, 0]], 1);
    const { clusters, centers } = cluster(rows, { k: 7, scale: "none" });
    const nearest = rows.map((row) => {
      const gaps = centers.map((center) => gap(row, Object.values(center)));
      return gaps.indexOf(Math.min(...gaps));
    });
    expect([...clusters]).toEqual(nearest);
    expect(cluster(rows.toReversed(), { k: 7, scale: "none" }).clusters.reverse()).toEqual(clusters);
  });

  test("chooses k, and finds a tiny far group in a large table", () => {
    expect(cluster(blobs(90, CORNERS, 2)).sizes).toEqual([30, 30, 30]);
    const rows = [...blobs(30_000, CORNERS, 2), ...blobs(3, [[900, 900]], 2)];
    expect(cluster(rows, { k: 4, scale: "none" }).sizes).toEqual([10_000, 10_000, 10_000, 3]);
  });

  test.each([1e-200, 1e200])("finds the same groups unscaled, in units of %d", (unit) => {
    const rows = blobs(90, CORNERS, 2).map((row) => row.map((x) => x * unit));
    expect(grouping(cluster(rows, { k: 3, scale: "none" }).clusters)).toEqual(rows.map((_, i) => i % 3));
  });

  test.each([0, 1, 2])("finds groups among values that differ only past their seventh digit, with seed %i", (seed) => {
    const times = Array.from({ length: 5000 }, (_, i) => [1.7e9 + (i % 2) * 40 + i / 5000]);
    for (const k of [2, undefined]) {
      const { sizes, silhouette } = cluster(times, { k, scale: "none", seed });
      expect(sizes).toEqual([2500, 2500]);
      expect(silhouette).toBeCloseTo(1 - 1 / 3 / 40, 2);
    }
  });

  test("takes −0 for 0, whichever comes first", () => {
    const rows = blobs(300, [[0, 0]], 9).map((row) => row.map(Math.round));
    const options = { k: 6, scale: "none" };
    expect(cluster(rows.toReversed(), options).clusters.reverse()).toEqual(cluster(rows, options).clusters);
  });

  test("looks past 10 clusters while the silhouette rises", () => {
    const sites = Array.from({ length: 16 }, (_, i) => [10 * (i % 4), 10 * (i >> 2)]);
    expect(cluster(blobs(320, sites, 1)).sizes).toEqual(sites.map(() => 20));
  });

  test("a sampled silhouette does not overlook a tiny cluster", () => {
    const rows = [...blobs(30_000, [[0]], 1), ...blobs(3, [[1000]], 1)];
    // Two points of a unit interval are a third apart on average.
    expect(cluster(rows, { k: 2, scale: "none" }).silhouette).toBeCloseTo(1 - 1 / 3 / 1000, 4);
  });

  test("gives the same clusters on any number of threads", () => {
    const rows = blobs(40_000, [[0, 0, 0, 0, 0]], 1);
    expect(cluster(rows, { k: 21, threads: 2 }).clusters).toEqual(cluster(rows, { k: 21, threads: 1 }).clusters);
  });

  test("a centre that no point is nearest to moves to the worst placed point", () => {
    const matrix = toMatrix([[0], [1], [10], [12], [30]], "rows");
    withMachine((machine) => {
      const partition = new Partition(machine, matrix, Float64Array.of(1, 1, 1, 3, 1));
      const { centers, squares } = refine(partition, matrix, toMatrix([[0], [-99], [11]], "centres"), 0);
      expect([[...partition.clusters], [...centers.data], squares]).toEqual([[0, 0, 2, 2, 1], [0.5, 30, 11.5], 3.5]);
    });
  });

  test("counts copies as one point", () => {
    const rows = blobs(90_000, CORNERS, 0);
    expect(cluster(rows)).toMatchObject({ sizes: [30_000, 30_000, 30_000], silhouette: 1 });
    expect(() => cluster(rows, { k: 4 })).toThrow(/k is 4.*3 different rows/);
    expect(cluster([[1]])).toMatchObject({ sizes: [1], silhouette: null });
  });

  test("refuses what belongs to DBSCAN", () => {
    expect(() => cluster(CORNERS, { k: 2, radius: 1 })).toThrow(/one method only/);
    expect(() => cluster(CORNERS, { k: 2, metric: "manhattan" })).toThrow(/euclidean distance only/);
  });
});

describe("DBSCAN", () => {
  test.each(reference("analysis").filter(({ kind }) => kind === "dbscan"))("as scikit-learn with $options", (known) => {
    const { clusters } = cluster(known.rows, known.options);
    const ofCores = (labels) => grouping(known.cores.map((row) => labels[row]));
    expect(ofCores(clusters)).toEqual(ofCores(known.labels));
    expect([...clusters].map((label) => label < 0)).toEqual(known.labels.map((label) => label < 0));
  });

  test("joins tight clumps exactly as a flood fill does", () => {
    const settings = [
      fc.nat(),
      fc.constantFrom(0, 0.01, 0.3),
      fc.constantFrom(0.5, 1.2, 2),
      fc.constantFrom(1, 5, 14, 25),
    ];
    fc.assert(
      fc.property(...settings, (seed, spread, radius, minRows) => {
        const rows = [
          ...blobs(240, blobs(20, [[0, 0]], 8, seed), spread, seed + 1),
          ...blobs(20, [[0, 0]], 9, seed + 2),
        ];
        const near = rows.map((a) => rows.flatMap((b, j) => (gap(a, b) <= radius ? j : [])));
        const cores = near.map((list) => list.filter((j) => near[j].length >= minRows));
        const labels = rows.map(() => -1);
        const flood = (i, label) => {
          labels[i] = label;
          for (const j of cores[i]) if (labels[j] < 0) flood(j, label);
        };
        for (const i of rows.keys()) if (near[i].length >= minRows && labels[i] < 0) flood(i, i);
        const nearestCore = (i) => cores[i].toSorted((a, b) => gap(rows[i], rows[a]) - gap(rows[i], rows[b]))[0];
        const expected = rows.map((_, i) => labels[nearestCore(i)] ?? -1);
        expect(grouping(cluster(rows, { radius, minRows, scale: "none" }).clusters)).toEqual(grouping(expected));
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test("does not list the neighbours of a dense table", () => {
    const rows = blobs(60_000, CORNERS, 1);
    expect(cluster(rows, { radius: 5, scale: "none" }).sizes).toEqual([20_000, 20_000, 20_000]);
    expect(cluster(rows, { radius: 50, scale: "none" }).sizes).toEqual([60_000]);
  });

  test("chooses a radius that parts the groups from the strays", () => {
    const { sizes, clusters } = cluster([[30, 30], [5, 5], ...blobs(300, CORNERS, 2)], { method: "dbscan" });
    expect([sizes.length, clusters[0], clusters[1]]).toEqual([3, -1, -1]);
  });

  test.each([2, 3, 4])("chooses a radius that leaves no crumbs on the fringes of groups in %i columns", (columns) => {
    const random = seededRandom(columns);
    const bell = () => random() + random() + random() + random();
    const rows = Array.from({ length: 15_000 }, (_, i) => Array.from({ length: columns }, () => bell() + 8 * (i % 3)));
    const { sizes, clusters, radius } = cluster(rows, { method: "dbscan" });
    expect(sizes.length).toBe(3);
    expect(sizes[2]).toBeGreaterThan(4800);
    expect(cluster(rows, { radius }).clusters).toEqual(clusters);
  });

  test("keeps small groups apart, though they are no larger than crumbs", () => {
    const random = seededRandom(5);
    const sites = Array.from({ length: 36 }, (_, i) => [10 * (i % 6), 10 * Math.floor(i / 6)]);
    const strays = Array.from({ length: 20 }, () => [50 * random(), 50 * random()]);
    expect(cluster([...blobs(36 * 12, sites, 1), ...strays], { method: "dbscan" }).sizes.length).toBe(36);
  });

  test.each([undefined, 30, 200])("chooses a radius above 0 where every row has copies, with minRows %s", (minRows) => {
    const rows = blobs(6000, CORNERS, 1).map((row) => row.map((value) => Math.round(8 * value)));
    const { sizes } = cluster(rows, { method: "dbscan", minRows });
    expect(sizes.length).toBe(3);
    // The corners of a group may be noise.
    expect(sizes[2]).toBeGreaterThan(1900);
  });

  test("a few sites that each have many rows are the clusters", () => {
    const sites = [0, 10, 30, 60, 100].map((x) => [x]);
    expect(cluster(blobs(200, sites, 0), { method: "dbscan" }).sizes).toEqual([40, 40, 40, 40, 40]);
  });

  test("a row that two clusters reach equally goes to the same one in any order", () => {
    const rows = [-2, -1.5, -1, 0, 1, 1.5, 2].map((y) => [0, y]);
    const options = { radius: 1, minRows: 4, scale: "none" };
    expect(cluster(rows.toReversed(), options).clusters.reverse()).toEqual(cluster(rows, options).clusters);
  });

  test("a sampled silhouette counts rows that are alone as 0", () => {
    const rows = [...blobs(2500, [[0], [-1e4]], 1), ...Array.from({ length: 2500 }, (_, i) => [1e4 + 100 * i])];
    expect(cluster(rows, { radius: 5, minRows: 1, scale: "none" }).silhouette).toBeCloseTo(0.5, 2);
  });

  test("clusters positions across the date line", () => {
    const rows = [179.99, -179.99, 0].map((lon) => ({ lat: 0, lon }));
    const { clusters, centers } = cluster(rows, { lat: "lat", lon: "lon", radius: "3000m", minRows: 2 });
    expect([...clusters]).toEqual([0, 0, -1]);
    expect(Math.abs(centers[0].lon)).toBeCloseTo(180, 9);
  });
});
