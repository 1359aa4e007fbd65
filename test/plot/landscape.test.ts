import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { penguins } from "../../src/data/penguins.js";
import { fitClassifier, fitRegressor } from "../../src/index.js";
import { landscape, landscapePlot } from "../../src/plot/index.js";
import { colorsAt, legend, parsed, texts } from "./read.js";

const complete = penguins.filter((bird) => Object.values(bird).every((value) => value !== null));
const axes = { x: "bill_length_mm", y: "flipper_length_mm" } as const;
const fitted = (ties: "first" | "share" = "share") =>
  fitClassifier(complete, { target: "species", features: [axes.x, axes.y], k: 10, scale: "none", ties });
const rule = (bird: { bill_length_mm: number; flipper_length_mm: number }) =>
  bird.flipper_length_mm > 205 ? "Gentoo" : bird.bill_length_mm > 45 ? "Chinstrap" : "Adelie";

describe("landscape", () => {
  it.each([
    ["first", [458, 497, 545]],
    ["share", [429, 524, 547]],
  ] as const)("counts the penguin grid under ties %s", (ties, counts) => {
    const { predictions } = landscape(fitted(ties), complete, {
      ...axes,
      xRange: [35, 59],
      yRange: [170, 229],
      step: 1,
    });
    const count = (species: string) => predictions.filter((label) => label === species).length;
    expect(["Adelie", "Chinstrap", "Gentoo"].map(count)).toEqual(counts);
  });

  it("runs across and then upward, on the numbers that a person would type", () => {
    const grid = landscape((row) => `${row.a} ${row.b}`, [{ a: 0, b: 0 }], {
      x: "a",
      y: "b",
      xRange: [0.1, 0.3],
      yRange: [1, 3.5],
      step: [0.1, 2],
    });
    expect(grid.predictions).toEqual(["0.1 1", "0.2 1", "0.3 1", "0.1 3", "0.2 3", "0.3 3"]);
  });

  it("holds the other columns as given, or else at their median or commonest value", () => {
    const model = fitClassifier(complete, { target: "species", k: 5 });
    const { held, x, y, predictions } = landscape(model, complete, { ...axes, step: 5, at: { sex: "female" } });
    const others = { island: "Biscoe", bill_depth_mm: 17.3, body_mass_g: 4050, sex: "female" } as const;
    expect(Object.fromEntries(held.map(({ name, value }) => [name, value]))).toEqual(others);
    const points = [...y.values].flatMap((upward) =>
      [...x.values].map((across) => ({ ...others, [axes.x]: across, [axes.y]: upward })),
    );
    expect(predictions).toEqual(model.predict(points));
  });

  it("agrees with predict at every point", () => {
    const settings = fc.record({
      k: fc.integer({ min: 1, max: 8 }),
      metric: fc.constantFrom("euclidean", "manhattan", "chebyshev", "seuclidean", "mahalanobis", "sqeuclidean"),
      scale: fc.constantFrom("none", "standard", "zca"),
      weights: fc.constantFrom("uniform", "distance"),
      ties: fc.constantFrom("share", "first"),
    });
    const small = fc.integer({ min: 0, max: 9 });
    const cells = fc.array(fc.tuple(small, small, small), { minLength: 10, maxLength: 60, size: "max" });
    fc.assert(
      fc.property(settings, cells, (options, cells) => {
        const rows = cells.map(([a, b, odd]) => ({
          a,
          b: 5 * b + 9 * a,
          kind: odd === 0 ? "odd" : a < 5 ? "left" : "right",
        }));
        const model = fitClassifier(rows, { target: "kind", features: ["a", "b"], ...options });
        const { x, y, predictions } = landscape(model, rows, { xRange: [-1, 10], yRange: [-5, 130], step: [0.125, 1] });
        const points = [...y.values].flatMap((b) => [...x.values].map((a) => [a, b]));
        expect(model.predict(points).findIndex((label, i) => label !== predictions[i])).toBe(-1);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it("stays off negative amounts and within the poles", () => {
    const places = [0, 1, 2, 3].map((i) => ({ lat: -89 + 59.5 * i, depth: i * 10 }));
    const { x, y } = landscape(() => 1, places, { x: "depth", y: "lat" });
    expect([x.values[0], y.values[0], y.values.at(-1)]).toEqual([0, -90, 90]);
  });

  it.each(["cosine", "jensenshannon"] as const)("keeps off the origin, which %s refuses", (metric) => {
    const rows = [
      { a: 0, b: 2, kind: "up" },
      { a: 3, b: 0, kind: "across" },
    ];
    const { predictions, x } = landscape(
      fitClassifier(rows, { target: "kind", features: ["a", "b"], metric, k: 1 }),
      rows,
    );
    expect([predictions[x.values.length - 1], predictions.at(-x.values.length)]).toEqual(["across", "up"]);
  });

  it("takes numeric rows", () => {
    const rows = [
      [0, 0],
      [0, 1],
      [5, 0],
      [5, 1],
    ];
    const model = fitClassifier(rows, { target: ["left", "left", "right", "right"], k: 1 });
    expect(landscape(model, rows, { xRange: [0, 5], yRange: [0, 1], step: [5, 1] }).predictions).toEqual([
      "left",
      "right",
      "left",
      "right",
    ]);
  });

  it.each([
    [{ step: 0 }, /step must be a number above 0/],
    [{ step: 1e-6 }, /more than the limit of 4,000,000 points/],
    [{ xRange: [5, 1] }, /xRange must be two numbers with the lower first/],
    [{ x: "body_mass_g" }, /does not use "body_mass_g"/],
    [{ x: axes.y }, /Both axes/],
    [{ stpe: 1 }, /no option "stpe"/],
  ])("refuses %j", (options, message) => {
    expect(() => landscape(fitted(), complete, { ...axes, ...(options as object) })).toThrow(message);
  });
});

describe("landscapePlot", () => {
  it("paints a rule and a model in the same colours, the right way up", () => {
    const picture = landscapePlot(fitted(), complete, { ...axes, rows: "none", compare: { "By hand": rule } });
    const [model, byHand] = [0, 1].map((panel) => colorsAt(picture, panel));
    const places = [
      [36, 185],
      [55, 190],
      [50, 225],
    ] as const;
    expect(places.map(([x, y]) => byHand(x, y))).toEqual(places.map(([x, y]) => model(x, y)));
    // The legend's blue, orange and green, a fifth of the way to white.
    expect(places.map(([x, y]) => model(x, y))).toEqual(["#338ec1", "#ebb233", "#33b18f"]);
    expect([...legend(picture)]).toEqual([
      ["Adelie", "#0072b2"],
      ["Chinstrap", "#e69f00"],
      ["Gentoo", "#009e73"],
    ]);
    expect(texts(picture)).toContain("By hand");
  });

  it("says what it did with the other columns", () => {
    const { notes } = landscapePlot(fitClassifier(complete, { target: "species", k: 5 }), complete, axes);
    expect(notes.join(" ")).toMatch(/median or commonest value: island = Biscoe, bill_depth_mm = 17.3/);
  });

  it("joins a new point to its neighbours", () => {
    const picture = landscapePlot(fitted("first"), complete, {
      ...axes,
      at: { bill_length_mm: 45, flipper_length_mm: 211 },
    });
    expect(parsed(picture).querySelectorAll('[aria-label="link"] path')).toHaveLength(10);
  });

  it("sets a regressor beside the rows, and stacks the panels when narrow", () => {
    const model = fitRegressor(complete, { target: "body_mass_g", features: [axes.x, axes.y], k: 5 });
    const [wide, narrow] = [undefined, 360].map((width) => landscapePlot(model, complete, { width }).frames);
    expect(wide[1].top).toBe(wide[0].top);
    expect(narrow[1].left).toBe(narrow[0].left);
    expect(narrow[1].top).toBeGreaterThan(narrow[0].top + narrow[0].height);
  });
});

it.each([
  ["lon", "lat", [178, 179, -179, -178], 180],
  ["ra", "dec", [358, 359, 1, 2], 0],
  ["lon", "lat", [-2, -1, 1, 2], 0],
])("draws %s side by side around its seam", (around, up, angles, seam) => {
  const rows = angles.map((angle, i) => ({ x: angle, y: i % 2, side: i < 2 ? "west" : "east" }));
  const model = fitClassifier(rows, { target: "side", [around]: "x", [up]: "y", k: 1 });
  const { x, predictions } = landscape(model, rows, { x: "x", y: "y" });
  expect(x.values[0]).toBeCloseTo(seam - 2, 0);
  expect(x.values.at(-1)).toBeCloseTo(seam + 2, 0);
  expect([predictions[0], predictions.at(-1)]).toEqual(["west", "east"]);
});

it("keeps a landscape of the whole sky within one turn", () => {
  const rows = [1, 90, 180, 270, 359].map((ra, i) => ({ ra, dec: 10 * i, kind: `k${i % 2}` }));
  const model = fitClassifier(rows, { target: "kind", ra: "ra", dec: "dec", k: 1 });
  const { values } = landscape(model, rows, { x: "ra", y: "dec" }).x;
  expect([values[0], values.at(-1)]).toEqual([0, 360]);
});
