import fc from "fast-check";
import { decode } from "fast-png";
import { describe, expect, it } from "vitest";
import { penguins } from "../../src/data/penguins.js";
import { evaluate, fitClassifier } from "../../src/index.js";
import {
  confusionPlot,
  correlationPlot,
  distancePlot,
  kPlot,
  landscapePlot,
  residualPlot,
  scalingPlot,
  scatterPlot,
  toPng,
} from "../../src/plot/index.js";
import { colorsAt, legend, parsed, texts } from "./read.js";
import { AWKWARD_COLUMNS, AWKWARD_LABELS, blobs, classNames } from "./samples.js";

const cellTexts = (picture) =>
  [...parsed(picture).querySelectorAll('[aria-label="text"] text')].map((node) => node.textContent);

function everyChart(rows, [x, y, label] = ["x", "y", "label"]) {
  const options = { target: label, features: [x, y], k: 3 };
  const evaluation = evaluate(rows, options);
  return [
    scatterPlot(rows, { x, y, color: label }),
    landscapePlot(fitClassifier(rows, options), rows, { at: { [x]: 1, [y]: 1 } }),
    scalingPlot(rows, { x, y, color: label, scale: "zca" }),
    distancePlot(rows, { features: [x, y], by: label }),
    correlationPlot(rows, { scale: "pca" }),
    kPlot(evaluation),
    confusionPlot(evaluation),
    residualPlot(evaluate(rows, { target: y, features: [x], k: 3 })),
  ];
}

describe("every chart", () => {
  it("keeps labels and column names as text", () => {
    const pictures = everyChart(blobs(130, AWKWARD_LABELS, AWKWARD_COLUMNS), AWKWARD_COLUMNS);
    for (const picture of pictures) {
      const names = new Set(picture.svg.match(/(?<=<)[^\s/>]+/g));
      for (const name of ["svg", "title", "g", "rect", "path", "line", "text", "circle", "image"]) names.delete(name);
      expect([...names]).toEqual([]);
      expect(picture.svg).not.toMatch(/\p{Cc}|#00ff00"|"red"/u);
      expect(toPng(picture, { zoom: 0.2 }).length).toBeGreaterThan(100);
    }
    const shown = legend(pictures[0]);
    expect(new Set(shown.values()).size).toBe(AWKWARD_LABELS.length);
    for (const label of ["__proto__", "a&amp;b", "007", "1.10", "1.1", "<!--<script>"])
      expect(shown.has(label)).toBe(true);
  });

  it.each([1, 50, 300])("draws %i classes", (count) => {
    for (const { svg, height } of everyChart(blobs(count * 4 + 20, classNames(count)))) {
      expect(svg).not.toMatch(/"[^"]*(NaN|Infinity|undefined)[^"]{0,20}"\s/);
      expect(height).toBeLessThan(1000);
    }
  });

  it("stays small on large data, and says how", () => {
    const pictures = everyChart(blobs(20_000, classNames(4)));
    for (const { svg } of pictures) expect(svg.length).toBeLessThan(400_000);
    expect(pictures[0].notes).toEqual(["The 20,000 rows are drawn as an image."]);
    expect(pictures[3].notes).toContain("This is an even sample of 500 of the 20,000 rows.");
  });

  it.each([scatterPlot, scalingPlot, distancePlot, correlationPlot])("refuses an empty table", (chart) => {
    expect(() => chart([])).toThrow(/0 rows/);
  });
});

describe("scatterPlot", () => {
  it("puts each row where its values say, as a shape or as pixels", () => {
    for (const copies of [1, 2000]) {
      const rows = Array.from({ length: copies }, () => [
        { a: 0, b: 0, c: "p" },
        { a: 10, b: 5, c: "q" },
      ]).flat();
      const picture = scatterPlot(rows, { x: "a", y: "b", color: "c" });
      expect([colorsAt(picture)(0, 0), colorsAt(picture)(10, 5)]).toEqual([...legend(picture).values()]);
    }
  });

  it("keeps a class's colour whatever the row order, and in a subset that is given the classes", () => {
    const colors = (rows, classes?) => legend(scatterPlot(rows, { color: "species", classes }));
    expect(colors(penguins.toReversed())).toEqual(colors(penguins));
    const gentoo = penguins.filter(({ species }) => species === "Gentoo");
    expect(colors(gentoo, ["Adelie", "Chinstrap", "Gentoo"]).get("Gentoo")).toBe(colors(penguins).get("Gentoo"));
  });

  it("chooses the axes that separate the classes", () => {
    const rows = blobs(200, classNames(4)).map((row, i) => ({
      noise: Math.sin(i * i),
      more: Math.cos(i * i * i),
      ...row,
    }));
    expect(texts(scatterPlot(rows, { color: "label" }))).toContain("y against x");
  });

  it("counts the rows that it cannot show", () => {
    const { notes } = scatterPlot(penguins, { x: "bill_length_mm", y: "body_mass_g", xRange: [30, 58.5] });
    expect(notes).toEqual(["Not shown: 2 rows with a gap on an axis.", "Not shown: 1 row outside the axes."]);
  });

  it("refuses an axis longer than the largest number", () => {
    expect(() =>
      scatterPlot([
        [1e308, 1],
        [-1e308, 2],
      ]),
    ).toThrow(/An axis cannot reach/);
  });

  it("labels its ticks apart at any magnitude and offset", () => {
    fc.assert(
      fc.property(fc.integer({ min: -30, max: 30 }), fc.constantFrom(0, -3, 1e3, 1.7e9), (power, offset) => {
        const rows = [0, 1, 7].map((step) => ({ a: (offset + step) * 10 ** power, b: (offset - step) * 10 ** power }));
        const svg = parsed(scatterPlot(rows, { x: "a", y: "b" }));
        for (const axis of "xy") {
          const labels = [...svg.querySelectorAll(`[aria-label="${axis}-axis tick label"] text`)].map(
            (node) => node.textContent,
          );
          expect(new Set(labels).size).toBe(labels.length);
          expect(labels.length).toBeGreaterThan(1);
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

it("draws a scaling with equal units on both axes", () => {
  const { frames } = scalingPlot(penguins, { x: "body_mass_g", y: "bill_length_mm" });
  for (const { x, y, width, height } of frames)
    expect((x[1] - x[0]) / width / ((y[1] - y[0]) / height)).toBeCloseTo(1, 9);
  expect(frames[1].x[1]).toBeLessThan(5);
});

it("orders distances by class", () => {
  const rows = [0, 10, 0, 10].map((a) => ({ a, kind: a ? "far" : "near" }));
  const cells = [...parsed(distancePlot(rows, { by: "kind" })).querySelectorAll('[aria-label="rect"] rect')];
  // Viridis starts at this purple.
  expect(cells.map((cell) => Number(cell.getAttribute("fill") !== "#440154")).join("")).toBe("0011001111001100");
});

it("writes correlations before and after whitening", () => {
  const rows = [
    [1, 2],
    [2, 1],
    [3, 4],
    [4, 3],
  ];
  expect(cellTexts(correlationPlot(rows, { scale: "zca" })).join(" ")).toBe("1.00 0.60 0.60 1.00 1.00 0.00 0.00 1.00");
});

it("puts true classes in the rows of a confusion matrix", () => {
  const train = [
    { a: 0, kind: "p" },
    { a: 10, kind: "q" },
  ];
  const test = [0, 10, 10, 10, 10].map((a, i) => ({ a, kind: i < 3 ? "p" : "q" }));
  const evaluation = evaluate(train, { target: "kind", features: ["a"], k: 1, test });
  expect(cellTexts(confusionPlot(evaluation))).toEqual(["1", "2", "0", "2"]);
  expect(() => residualPlot(evaluation)).toThrow(/Draw the confusion instead/);
});

it("draws a PNG's text with its own font", () => {
  const [titled, blank] = ["Title", "\u00a0"].map((title) =>
    decode(toPng(scatterPlot(penguins, { title, width: 400 }))),
  );
  expect(titled.width).toBe(800);
  expect(Buffer.compare(titled.data as Uint8Array, blank.data as Uint8Array)).not.toBe(0);
});
