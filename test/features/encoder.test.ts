import { describe, expect, test } from "vitest";
import { rowOf } from "../../src/core/matrix.js";
import { permutation, seededRandom } from "../../src/core/random.js";
import { penguins } from "../../src/data/penguins.js";
import { asTable } from "../../src/features/data.js";
import { fitEncoder, restoreEncoder } from "../../src/features/encoder.js";
import { selectFeatures } from "../../src/features/select.js";
import { parseTable } from "../../src/io/parse.js";
import { distance, pdist } from "../../src/metrics/pairwise.js";
import { expectClose } from "../fixtures/reference.js";

const select = (data, options = {}) => selectFeatures(asTable(data, "the data"), options);
const encoderOf = (data, options = {}) => fitEncoder(select(data, options));
const birds = [
  { size: 1, colour: "red" },
  { size: 1, colour: "blue" },
  { size: 3, colour: "red" },
  { size: 3, colour: "blue" },
];

describe("coordinates", () => {
  test("numbers are standardised, and each category gets a column", () => {
    const { training, featureOf } = encoderOf(birds);
    expect([...training.matrix.data]).toEqual([-1, 0, 1, -1, 1, 0, 1, 0, 1, 1, 1, 0]);
    expect([...featureOf]).toEqual([0, 1, 1]);
  });

  test.each([
    [{ metric: "manhattan" }, Math.SQRT2],
    [{ metric: "chebyshev" }, Math.SQRT2],
    [{ metric: { name: "minkowski", p: 3 } }, Math.SQRT2],
    [{ scale: "minmax" }, 1],
    [{ metric: "gower" }, 1 / 2],
    [{ metric: "hamming" }, 1 / 2],
    [{ metric: { name: "euclidean", weights: [1, 8] } }, 4],
  ])("another category under %j is %d away", (options, expected) => {
    const { training, metric } = encoderOf(birds, options);
    expect(distance(rowOf(training.matrix, 0), rowOf(training.matrix, 1), metric)).toBeCloseTo(expected, 12);
  });

  test("scaling is fitted on the training rows alone", () => {
    const selection = select([[0], [1000], [2]]);
    const encoder = fitEncoder(selection, Int32Array.of(0, 2));
    expect([...encoder.training.matrix.data]).toEqual([-1, 1]);
    expect([...encoder.encodeRows(selection, Int32Array.of(1)).matrix.data]).toEqual([999]);
    expect([...selection.values.data]).toEqual([0, 1000, 2]);
  });

  test.each(["cosine", "braycurtis", "mahalanobis", "seuclidean"])("%s takes the numbers as they are", (metric) => {
    const rows = [
      [1, 5],
      [2, 9],
      [7, 3],
    ];
    expect([...encoderOf(rows, { metric }).training.matrix.data]).toEqual(rows.flat());
  });

  test("row order, column order and units change no distance", () => {
    const some = penguins.slice(0, 60);
    const order = [...permutation(some.length, seededRandom(1))];
    const changed = order.map((i) => {
      const grams = some[i].body_mass_g;
      return Object.fromEntries(Object.entries({ ...some[i], body_mass_g: grams && grams / 453.6 + 9 }).reverse());
    });
    const { matrix } = encoderOf(some).training;
    expectClose(pdist(encoderOf(changed).training.matrix), pdist(order.map((i) => rowOf(matrix, i))), 1e-10);
  });

  test("rows that a metric cannot take are refused by place", () => {
    expect(() =>
      encoderOf(
        [
          [1, 2],
          [3, 4],
        ],
        { metric: "jaccard" },
      ),
    ).toThrow(/no zero/);
    expect(() => encoderOf(parseTable("a,b\n1,2\n,\n0,0\n"), { metric: "cosine" })).toThrow(/line 4.*all zeros/);
    expect(() => encoderOf(birds, { metric: { name: "euclidean", weights: [1] } })).toThrow(/1 weight for 2 features/);
  });
});

describe("new rows", () => {
  test.each([
    ["cosine", [0, 0, 0], /all zeros/],
    ["correlation", [4, 4, 4], /the same in every column/],
    ["jensenshannon", [1, -1, 2], /negative/],
  ])("that have no %s distance get a note, and the others an answer", (metric, row, note) => {
    const { rows, matrix, notes } = encoderOf([[1, 2, 3]], { metric }).encode([[3, 1, 2], row, [1, 1, 2]]);
    expect([...rows]).toEqual([0, 2]);
    expect([...matrix.data]).toEqual([3, 1, 2, 1, 1, 2]);
    expect([...notes]).toEqual([[1, expect.stringMatching(note)]]);
  });

  test("are matched by name, whatever the order, case or padding", () => {
    const { matrix } = encoderOf(birds).encode(parseTable("other, COLOUR ,Size\nx,Red,4\n"));
    expect([...matrix.data]).toEqual([2, 0, 1]);
    expect(() => encoderOf(birds).encode([{ sise: 1, colour: "red" }])).toThrow(/Did you mean "sise"/);
    expect(() => encoderOf(birds).encode([[1, 2, 3]])).toThrow(/2 columns.*found 3/);
    expect(encoderOf(birds).encode([]).matrix).toMatchObject({ rows: 0, columns: 3 });
  });

  test("keep their numbers, with a note for each gap or unseen category", () => {
    const { matrix, rows, notes, filled } = encoderOf(birds).encode([
      { size: 2, colour: "green" },
      { size: null, colour: null },
      { size: null, colour: "red" },
      { size: null, colour: "green" },
      { size: 1, colour: "red" },
    ]);
    expect([...rows]).toEqual([0, 2, 4]);
    expect([...matrix.data]).toEqual([0, 0, 0, 0, 0, 1, -1, 0, 1]);
    expect(filled).toBe(1);
    expect(Object.fromEntries(notes)).toEqual({
      0: 'colour "green" was not seen in training',
      1: "no value in any feature",
      2: "filled size",
      3: 'colour "green" was not seen in training',
    });
  });

  test("can be dropped or refused for a gap, or compared as they are", () => {
    const gappy = [birds[0], { size: null, colour: "red" }];
    expect([...encoderOf(birds, { missing: "drop" }).encode(gappy).notes]).toEqual([[1, "missing size"]]);
    expect(() => encoderOf(birds, { missing: "error" }).encode(gappy)).toThrow(/"size" has a gap at row 1/);
    expect([...encoderOf(birds, { metric: "gower" }).encode(gappy).matrix.data]).toEqual([1, 1, Number.NaN, 1]);
  });

  test("get presence by a vote, not by a mean", () => {
    const rows = [
      [1, 9],
      [1, 0],
      [1, 0],
      [1, 0],
      [1, 7],
      [0, 3],
    ];
    expect([...encoderOf(rows, { metric: "jaccard" }).encode([[4, null]]).matrix.data]).toEqual([1, 0]);
  });
});

describe("positions", () => {
  test("are read from degrees or sexagesimal text, and never filled", () => {
    const sky = parseTable("RA,Dec\n06:00:00,-00:30:00\n12.5,\n10,20\n");
    const { training, metric } = encoderOf(sky, { ra: "ra", dec: "dec" });
    expect([...training.matrix.data]).toEqual([-0.5, 90, 20, 10]);
    expect([...training.notes]).toEqual([[1, "no position"]]);
    expect(metric).toEqual({ name: "haversine", unit: "deg" });
  });

  test("are found by their usual names, in either order", () => {
    const { training } = encoderOf([{ longitude: 120, depth: 3, latitude: 8 }], { metric: "haversine" });
    expect([...training.matrix.data]).toEqual([8, 120]);
    expect([...encoderOf([{ ra_hours: 6, dec: 1 }], { metric: "haversine" }).training.matrix.data]).toEqual([1, 90]);
  });

  test("a latitude of 120 suggests swapped columns", () => {
    expect(() => encoderOf(parseTable("a,b\n120,8\n"), { lat: "a", lon: "b" })).toThrow(/line 2.*swapped/);
  });
});

describe("a saved encoder", () => {
  const reloaded = ({ settings, values }) => restoreEncoder({ settings: JSON.parse(JSON.stringify(settings)), values });
  const fresh = [
    { ...penguins[0], sex: null, bill_depth_mm: null },
    { ...penguins[200], island: "Elba" },
  ];

  test.each([
    {},
    { scale: "zca", missing: "drop" },
    { metric: { name: "minkowski", p: Number.POSITIVE_INFINITY, weights: new Float64Array(7).fill(2) } },
    { metric: "mahalanobis" },
    { metric: "seuclidean" },
    { metric: "gower" },
    { metric: "jaccard" },
    { metric: "nan_euclidean" },
  ])("gives the very same distances with %j", (options) => {
    const before = encoderOf(penguins, options);
    const after = reloaded(before.save());
    expect(after.training.matrix).toEqual(before.training.matrix);
    expect(after.encode(fresh)).toEqual(before.encode(fresh));
    const { matrix } = before.encode(penguins.slice(140, 160));
    expect(pdist(matrix, after.metric)).toEqual(pdist(matrix, before.metric));
  });

  test("is refused when any part is missing", () => {
    const { settings, values } = encoderOf(penguins).save();
    for (const key of Object.keys(settings)) {
      const damaged = { settings: { ...settings, [key]: undefined }, values };
      expect(() => reloaded(damaged), key).toThrow(expect.objectContaining({ name: "NearkinError" }));
    }
    expect(() => reloaded({ settings, values: values.subarray(1) })).toThrow(/damaged/);
    expect(() => encoderOf(birds, { metric: () => 0 }).save()).toThrow(/holds no code/);
  });
});
