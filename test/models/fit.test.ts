import { describe, expect, test } from "vitest";
import { penguins } from "../../src/data/penguins.js";
import { fitClassifier, fitModel, fitRegressor, loadModel, saveModel } from "../../src/index.js";
import { bird, completePenguins, noisyRows, TEXTBOOK } from "./samples.js";

const sum = (values) => values.reduce((a, b) => a + b, 0);

describe("fitting", () => {
  test("says what it used, left out and chose", () => {
    const data = penguins.map((row, i) => ({ id: `P${i}`, ...row, species: i === 0 ? null : row.species }));
    const model = fitClassifier(data, { target: "species" });
    expect(model).toMatchObject({ rows: 343, scale: "standard", classes: ["Adelie", "Chinstrap", "Gentoo"] });
    expect(model.features).not.toContain("id");
    expect(model.notes.join("\n")).toMatch(
      /Left out: id.*1 row with no species.*Filled the gaps.*chose the k and weights/s,
    );
  });

  test("keeps what is given, and has uniform weights with a given k", () => {
    const { rows, values } = noisyRows(60, 1);
    expect(fitRegressor(rows, { target: values, k: 60 })).toMatchObject({ k: 60, weights: "uniform" });
    expect(fitRegressor(rows, { target: values, weights: "distance" }).weights).toBe("distance");
    expect(fitRegressor(rows, { target: values, k: 60, tune: true }).k).toBe(60);
  });

  test("tells the task from the target, unless it is given", () => {
    expect(fitModel(penguins, { target: "species" }).task).toBe("classification");
    expect(fitModel(penguins, { target: "body_mass_g" }).task).toBe("regression");
    expect(fitModel(penguins, { target: "body_mass_g", task: "classification" }).task).toBe("classification");
  });

  test("works with one row, one class, and no queries", () => {
    const model = fitClassifier([[1, 2]], { target: ["only"] });
    expect(model.details([[5, 5]])).toEqual([{ prediction: "only", confidence: 1, note: "" }]);
    expect(model.predict([])).toEqual([]);
    expect(loadModel(saveModel(model)).predict([[0, 0]])).toEqual(["only"]);
  });

  test("neither changes its data nor is changed by them", () => {
    const data = { data: Float64Array.of(1, 2, 3), rows: 3, columns: 1 };
    const target = Float64Array.of(30, 20, 10);
    const model = fitRegressor(data, { target, k: 1, scale: "none" });
    expect([...data.data, ...target]).toEqual([1, 2, 3, 30, 20, 10]);
    data.data.fill(0);
    target.fill(0);
    expect(loadModel(saveModel(model)).predict([[3]])).toEqual([10]);
  });

  test("takes your own distance", () => {
    const hours = ([a], [b]) => Math.min(Math.abs(a - b), 24 - Math.abs(a - b));
    const model = fitClassifier([[23], [4], [12]], {
      target: ["late", "early", "noon"],
      metric: hours,
      scale: "none",
      k: 1,
    });
    expect(model.explain([0.5])).toMatchObject({ prediction: "late", neighbors: [{ distance: 1.5 }] });
  });

  test.each([
    [{ k: 4 }, "BAD_OPTION", /k is 4.* 3 training rows/],
    [{ k: 0 }, "BAD_OPTION", /k must be a whole number/],
    [{ weights: "distanse" }, "BAD_OPTION", /Did you mean "distance"/],
    [{ neighbours: 3 }, "BAD_OPTION", /no option "neighbours"/],
    [{ target: undefined }, "BAD_OPTION", /needs a target/],
    [{ target: [1, 2] }, "BAD_SHAPE", /2 target values for 3 rows/],
    [{ target: [null, null, null] }, "BAD_VALUE", /is empty/],
    [{ target: [1, Number.POSITIVE_INFINITY, 2] }, "BAD_VALUE", /row 1/],
    [{ target: "kind" }, "UNKNOWN_COLUMN", /"kind"/],
  ])("refuses %j", (options, code, message) => {
    const fit = () => fitRegressor([[1], [2], [3]], { target: [1, 2, 3], ...options });
    expect(fit).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
  });

  test("refuses no rows, and a query of the wrong width", () => {
    expect(() => fitClassifier([], { target: [] })).toThrow(/0 rows/);
    expect(() => fitClassifier(completePenguins, TEXTBOOK).predict([[1, 2, 3]])).toThrow(/2 columns.*found 3/);
    expect(() => fitClassifier(completePenguins, TEXTBOOK).predict(bird(1, 2))).toThrow(/array/);
  });
});

describe("notes", () => {
  const model = fitClassifier(completePenguins, { ...TEXTBOOK, scale: "standard" });

  test("keep every row in its place, and say what was filled, unanswerable or far", () => {
    const rows = [bird(null, null), bird(null, 230), bird(40, 190), bird(4.5, 21.1)];
    expect(model.predict(rows).slice(0, 3)).toEqual([null, "Gentoo", "Adelie"]);
    expect(model.details(rows).map(({ note }) => note)).toEqual([
      "no value in any feature",
      "filled bill_length_mm",
      "",
      "far from all training rows",
    ]);
    expect([...model.probabilities(rows).data.subarray(0, 6)]).toEqual([Number.NaN, Number.NaN, Number.NaN, 0, 0, 1]);
    expect(model.explain(rows[0])).toMatchObject({ prediction: null, neighbors: [], votes: [] });
  });

  test.each([1, 3, 20])("call few ordinary rows far, with %i columns", (columns) => {
    const { rows } = noisyRows(3000, 4, columns);
    const details = fitRegressor(rows.slice(0, 2000), { target: rows.slice(0, 2000).map(([x]) => x), k: 3 }).details(
      rows.slice(2000),
    );
    expect(details.filter(({ note }) => note).length).toBeLessThan(5);
  });
});

describe("explanations", () => {
  const data = [
    { name: "ada", x: 0, y: 0, kind: null },
    { name: "bo", x: 3, y: 4, kind: "near" },
    { name: "cy", x: 0, y: 10, kind: "far" },
    { name: "di", x: 50, y: 50, kind: "far" },
  ];
  const explain = (options) =>
    fitClassifier(data, { target: "kind", scale: "none", ...options }).explain({ x: 0, y: 0 });

  test("give the neighbours by name, with their rows, distances and votes", () => {
    expect(explain({ k: 2, weights: "distance" })).toMatchObject({
      neighbors: [
        { row: 1, name: "bo", distance: 5, target: "near", vote: expect.closeTo(2 / 3, 12) },
        { row: 2, name: "cy", distance: 10, target: "far", vote: expect.closeTo(1 / 3, 12) },
      ],
      votes: [{ label: "near" }, { label: "far" }],
      voters: 2,
    });
  });

  test.each([
    ["euclidean", 16 / 25],
    ["manhattan", 4 / 7],
    ["chebyshev", 1],
    [{ name: "minkowski", p: 3 }, 64 / 91],
  ])("split the distance by column under %j", (metric, share) => {
    expect(explain({ k: 1, metric }).columns).toEqual([
      { name: "y", share: expect.closeTo(share, 12) },
      { name: "x", share: expect.closeTo(1 - share, 12) },
    ]);
  });

  test.each([
    "gower",
    "mahalanobis",
    "cosine",
    "correlation",
    "braycurtis",
    "jensenshannon",
    "canberra",
    "hamming",
    "nan_euclidean",
  ])("have shares that add up under %s", (metric) => {
    const model = fitClassifier(
      penguins.filter((row) => row.body_mass_g),
      { target: "species", metric, k: 5 },
    );
    const { columns, neighbors } = model.explain({ ...penguins[8], bill_length_mm: 44 });
    expect(sum(columns.map(({ share }) => share))).toBeCloseTo(1, 12);
    expect(sum(neighbors.map(({ vote }) => vote))).toBeCloseTo(1, 12);
  });
});

test.each([
  ["seuclidean", (x, y, i) => (x - y) ** 2 / [1, 4, 9][i], { variances: [1, 4, 9] }],
  [
    "mahalanobis",
    (x, y, i) => (x - y) ** 2 / [1, 4, 9][i],
    {
      covariance: [
        [1, 0, 0],
        [0, 4, 0],
        [0, 0, 9],
      ],
    },
  ],
  ["gower", (x, y, i) => Math.abs(x - y) / [2, 4, 8][i], { ranges: [2, 4, 8] }],
  ["euclidean", (x, y, i) => (x - y) ** 2 * i, { weights: [0, 1, 2] }],
  ["cosine", (x, y) => (x / 3 - y / 7) ** 2, {}],
  ["canberra", (x, y) => Math.abs(x - y) / (x + y), {}],
])("a column's share under %s is its term of the sum", (name, term, settings) => {
  const [query, row] = [
    [1, 2, 2],
    [2, 3, 6],
  ];
  const terms = query.map((x, i) => term(x, row[i], i));
  const model = fitRegressor([row], { target: [1], metric: { name, ...settings }, scale: "none" });
  const shares = model.explain(query).columns.toSorted((a, b) => a.name.localeCompare(b.name));
  expect(shares.map(({ share }) => share)).toEqual(terms.map((one) => expect.closeTo(one / sum(terms), 12)));
});

describe("coverage", () => {
  const train = noisyRows(3000, 5);
  const fresh = noisyRows(4000, 6);
  const shareOf = (items, holds) => items.filter(holds).length / items.length;

  test.each([0.8, 0.9, 0.97])("%f of held-out values fall in their intervals", (coverage) => {
    const details = fitRegressor(train.rows, { target: train.values }).details(fresh.rows, { coverage });
    const covered = shareOf(
      details,
      ({ interval: [low, high] }, i) => low <= fresh.values[i] && fresh.values[i] <= high,
    );
    expect(Math.abs(covered - coverage)).toBeLessThan(0.025);
  });

  test.each([
    [0.9, undefined],
    [0.97, undefined],
    [0.9, 1],
  ])("%f of held-out classes are in their sets, at k = %s", (coverage, k) => {
    const details = fitClassifier(train.rows, { target: train.labels, k }).details(fresh.rows, { coverage });
    const covered = shareOf(details, ({ labels }, i) => labels.includes(fresh.labels[i]));
    expect(covered).toBeGreaterThan(coverage - 0.02);
    expect(shareOf(details, ({ labels }) => labels.length < 3)).toBeGreaterThan(0.95);
    expect(details.every(({ labels, prediction }) => labels[0] === prediction)).toBe(true);
  });

  test("is refused where there are too few rows to promise it", () => {
    const model = fitRegressor(train.rows.slice(0, 9), { target: train.values.slice(0, 9) });
    expect(model.details([[0, 0, 0]], { coverage: 0.9 })[0].interval.every(Number.isFinite)).toBe(true);
    expect(() => model.details([[0, 0, 0]], { coverage: 0.95 })).toThrow(/19 rows.*has 9/);
    expect(() => model.details([[0, 0, 0]], { coverage: 90 })).toThrow(/between 0 and 1/);
  });
});
