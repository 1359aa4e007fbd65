import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { penguins } from "../../src/data/penguins.js";
import { evaluate, fitClassifier, fitRegressor } from "../../src/index.js";
import { describeEvaluation } from "../../src/models/describe.js";
import { coverHart, scoreClasses } from "../../src/models/scores.js";
import { expectClose, reference } from "../fixtures/reference.js";
import { leaveOneOutLoss } from "./oracle.js";
import { completePenguins, noisyRows, TEXTBOOK } from "./samples.js";

describe.each(reference("models"))("$task on scikit-learn's folds", ({ task, rows, target, folds, runs }) => {
  const data = rows.map(([a, b, c], i) => ({ a, b, c, y: target[i], fold: folds[i] }));

  test.each(runs)("gives its predictions and scores with $options", ({ options, predicted, scores }) => {
    const result = evaluate(data, { ...options, task, target: "y", group: "fold", ties: "first" });
    expectClose(
      result.predictions.map((one) => one.predicted),
      predicted,
      1e-9,
    );
    // These groups are only folds, and SciPy's interval is for independent rows.
    if (task === "classification") result.interval = scoreClasses(target, predicted).interval;
    for (const [name, expected] of Object.entries(scores)) {
      expectClose([result[name] ?? result.classes.map((one) => one[name])].flat(), [expected].flat(), 1e-9);
    }
  });
});

test("with no groups, k and weights are those of scikit-learn's leave-one-out search", () => {
  const { rows, target, folds, chosenByRow } = reference("models")[1];
  for (let fold = 0; fold < 3; fold++) {
    const part = (list, held) => list.filter((_, i) => (folds[i] === fold) === held);
    const model = fitRegressor(part(rows, false), { target: part(target, false), ties: "first" });
    expectClose(model.predict(part(rows, true)), part(chosenByRow, true), 1e-9);
  }
});

describe("folds", () => {
  test("are stratified and seeded, and the penguins score at least 97%", () => {
    const result = evaluate(penguins, { target: "species" });
    expect(result).toMatchObject({ task: "classification", rows: 344, validation: { method: "folds", folds: 10 } });
    expect(result.accuracy).toBeGreaterThan(0.97);
    expect(result.baseline).toEqual({ label: "Adelie", accuracy: 152 / 344 });
    for (let fold = 0; fold < 10; fold++) {
      const chinstraps = result.predictions.filter((one) => one.fold === fold && one.actual === "Chinstrap");
      expect([6, 7]).toContain(chinstraps.length);
    }
    expect(JSON.parse(JSON.stringify(result))).toEqual(evaluate(penguins, { target: "species" }));
    const foldsOf = ({ predictions }) => predictions.map(({ fold }) => fold);
    expect(foldsOf(evaluate(penguins, { target: "species", seed: 1 }))).not.toEqual(foldsOf(result));
  });

  test("learn gaps, scaling and k from their own training rows alone", () => {
    const options = { target: "bill_depth_mm" } as const;
    const { predictions } = evaluate(penguins, { ...options, cv: 3 });
    const rowsOf = (held) => predictions.filter(({ fold }) => (fold === 1) === held);
    const model = fitRegressor(
      rowsOf(false).map(({ row }) => penguins[row]),
      options,
    );
    expect(rowsOf(true).map(({ predicted }) => predicted)).toEqual(
      model.predict(rowsOf(true).map(({ row }) => penguins[row])),
    );
  });

  test("score pure noise as chance, even when tuned", () => {
    const scores = Array.from({ length: 12 }, (_, seed) => {
      const { rows } = noisyRows(60, seed, 5);
      return evaluate(rows, { target: rows.map((_, i) => i % 2 === 0), tune: true, importance: false, cv: 5 });
    });
    const mean = (pick) => scores.reduce((sum, one) => sum + pick(one), 0) / scores.length;
    expect(mean((one) => one.accuracy)).toBeLessThan(0.55);
    expect(mean((one) => one.tuning[0].score)).toBeGreaterThan(0.58);
  }, 30_000);

  test("keep a group together, so that repeats of one animal do not flatter", () => {
    const random = seededRandom(1);
    const animals = Array.from({ length: 60 }, (_, i) => ({
      animal: `a${i}`,
      x: random(),
      y: random(),
      sick: i % 2 === 0,
    }));
    const data = animals.flatMap((one) => [one, one, one, one]);
    const leaky = evaluate(data, { target: "sick", features: ["x", "y"] });
    expect(leaky).toMatchObject({ accuracy: 1, duplicates: 180 });
    expect(describeEvaluation(leaky).at(-1)).toMatch(/180 rows are exact duplicates/);
    const fair = evaluate(data, { target: "sick", group: "animal" });
    expect(fair.features).toEqual(["x", "y"]);
    expect(fair.accuracy).toBeLessThan(0.65);
    // Four copies say no more than one: the interval is that of 60 rows, about ± 1.96 √(1/4 / 60), and not of 240.
    expect(fair.interval[1] - fair.interval[0]).toBeCloseTo(0.25, 1);
    expect(new Set(fair.predictions.map(({ row, fold }) => `${data[row].animal} ${fold}`)).size).toBe(60);
    expect(evaluate(data, { target: "sick", group: "animal", cv: "loo" }).validation.folds).toBe(60);
  });

  test("choose k and calibrate without the row's group, whose repeats would favour k = 1", () => {
    const random = seededRandom(2);
    const visitsOf = (animals) =>
      Array.from({ length: animals }, (_, animal) => {
        const x = random();
        const y = x + random();
        return [0, 1, 2].map(() => ({ animal, x: x + 1e-6 * random(), y }));
      }).flat();
    const data = visitsOf(200);
    const options = { target: "y", features: ["x"] } as const;
    expect(fitRegressor(data, options).details(data, { coverage: 0.9 })[0].spread).toBeLessThan(0.01);
    const model = fitRegressor(data, { ...options, group: "animal" });
    expect(model.k).toBeGreaterThan(15);
    expect(fitRegressor(data.toReversed(), { ...options, group: "animal" }).k).toBe(model.k);
    // The noise alone has an RMSE of √(1/12) = 0.289, and one neighbour gives √2 times that.
    const { k, rmse } = evaluate(data, { ...options, group: "animal" });
    expect([k, rmse < 0.33]).toEqual([model.k, true]);
    const fresh = visitsOf(500);
    const held = model
      .details(fresh, { coverage: 0.9 })
      .filter(({ interval: [low, high] }, i) => low <= fresh[i].y && fresh[i].y <= high);
    expect(held.length / fresh.length).toBeGreaterThan(0.85);
  });

  test.each([{ ties: "share" }, { ties: "first", weights: "distance" }] as const)(
    "leave one out of over 2,000 rows exactly, with %j",
    (rules) => {
      const { rows, labels } = noisyRows(2010, 4);
      const coarse = rows.map((row) => row.map((value) => Math.round(value * 9)));
      const options = { ...rules, k: 4, scale: "none" } as const;
      const { predictions } = evaluate(coarse, { ...options, target: labels, cv: "loo" });
      for (const { row, predicted } of predictions.filter((_, i) => i % 10 === 0)) {
        const others = fitClassifier(coarse.toSpliced(row, 1), { ...options, target: labels.toSpliced(row, 1) });
        expect([predicted]).toEqual(others.predict([coarse[row]]));
      }
    },
  );

  test("leave one out of a large table without a fit for every row", () => {
    const { rows, labels } = noisyRows(520, 2);
    const coarse = rows.map((row) => row.map((value) => Math.round(value * 9)));
    const { scoreByK, validation } = evaluate(coarse, { target: labels, cv: "loo", scale: "none" });
    expect(validation).toMatchObject({ method: "leave-one-out", folds: 10 });
    for (const { k, weights, score } of [scoreByK[0], scoreByK[33]]) {
      expect(score).toBeCloseTo(1 - leaveOneOutLoss(coarse, labels, { k, weights }), 12);
    }
  });

  test.each([
    [{ k: 10 }, /k is 10, but a fold has only 9 training rows/],
    [{ cv: 11 }, /11 folds from 10 rows/],
    [{ cv: 1 }, /cv must be/],
    [{ cv: 2, test: [[1, 2, 3]], testTarget: ["low"] }, /not both/],
    [{ test: [[1, 2, 3]] }, /testTarget/],
    [{ rules: { mine: () => undefined } }, /"mine" gave undefined for row 0/],
  ])("refuse %j", (options, message) => {
    const { rows, labels } = noisyRows(10, 1);
    expect(() => evaluate(rows, { target: labels, ...options })).toThrow(message);
  });
});

test("test rows are scored by a model of all the data, and may hold a new class or a gap", () => {
  const data = [0, 1, 10, 11].map((x) => ({ x, kind: x < 5 ? "b" : "c" }));
  const rows = [
    { kind: "b", x: 2 },
    { kind: null, x: 2 },
    { kind: "a", x: 9 },
    { kind: "c", x: 9 },
    { kind: "c", x: null },
  ];
  const result = evaluate(data, { target: "kind", test: rows, k: 1 });
  expect(result.confusion).toEqual([
    [0, 0, 1],
    [0, 1, 0],
    [0, 0, 1],
  ]);
  expect(result.misclassified).toEqual([{ row: 2, name: "3", fold: 0, actual: "a", predicted: "c", confidence: 1 }]);
  expect(result.notes.at(-1)).toMatch(/1 row got no answer/);
  expect(result.scoreByK.map(({ k }) => k)).toEqual([1, 2, 3, 4, 1, 2, 3, 4]);
});

test("a hand-written rule is scored on the same rows", () => {
  const byEye = (row) => (row.flipper_length_mm > 205 ? "Gentoo" : row.bill_length_mm > 45 ? "Chinstrap" : "Adelie");
  const { rules } = evaluate(completePenguins, { ...TEXTBOOK, rules: { byEye } });
  expect(rules).toMatchObject([{ name: "byEye", accuracy: 315 / 333 }]);
  const line = evaluate([[1], [2], [3], [4]], { target: [2.5, 4.5, 6.5, 8.5], rules: { double: ([x]) => 2 * x } });
  expect(line.rules).toEqual([{ name: "double", rmse: 0.5, mae: 0.5, r2: 0.95 }]);
  expect(line.baseline).toEqual({ rmse: Math.sqrt(5), mae: 2, r2: 0 });
});

test("the Cover–Hart range inverts the bound", () => {
  // With two classes a best error of 0.1 allows 2 × 0.1 × 0.9.
  expect(coverHart(0.18, 2).bestError).toEqual([expect.closeTo(0.1, 12), 0.18]);
  expect(coverHart(0.6, 2).bestError).toEqual([0.5, 0.5]);
  expect(coverHart(0, 1).bestError).toEqual([0, 0]);
});

test("the Cover–Hart range allows for a small sample, and for neighbours that tie", () => {
  // Wilson's upper limit for none in n is z² / (n + z²).
  expect(coverHart(0, 3, 344).bestError).toEqual([0, expect.closeTo(3.8415 / 347.8415, 5)]);
  // At each of two points a fifth of the rows go against the rest: the best error is 0.2, and one neighbour's 0.32.
  const data = Array.from({ length: 1000 }, (_, i) => ({ x: i % 2, sick: (i % 2 === 0) === (i % 5 === 0) }));
  const { nearestNeighborError, bestError } = evaluate(data, { target: "sick" }).coverHart;
  expect(nearestNeighborError).toBeCloseTo(0.32, 2);
  expect([bestError[0] > 0.17, bestError[0] < 0.2]).toEqual([true, true]);
});

test("tuning finds the metric that suits, and ranks the rest", () => {
  const random = seededRandom(3);
  // The class is in the direction alone, and the lengths vary a millionfold.
  const target = Array.from({ length: 120 }, (_, i) => "abc"[i % 3]);
  const rows = target.map((_, i) => {
    const length = 10 ** (6 * random());
    return [0, 1, 2, 3].map((j) => length * (1 + 0.1 * random() + (j === i % 3 ? 0.3 : 0)));
  });
  const { metric, accuracy, tuning } = evaluate(rows, { target, tune: true, cv: 4 });
  expect([metric, tuning[0].metric, accuracy]).toEqual(["cosine", "cosine", 1]);
  expect(tuning.map(({ score }) => score)).toEqual(tuning.map(({ score }) => score).sort((a, b) => b - a));
});

test.each([{ cv: 5 }, { cv: "loo" }, { test: noisyRows(200, 8).rows, testTarget: noisyRows(200, 8).values }])(
  "importance ranks the columns by their effect (%#)",
  (options) => {
    const { rows, values } = noisyRows(600, 7);
    const { importance } = evaluate(rows, { ...options, target: values, importance: true });
    expect(importance.map(({ name }) => name)).toEqual(["column1", "column2", "column3"]);
    expect(Math.abs(importance[2].loss)).toBeLessThan(0.02);
  },
);

test("progress only goes forward, and ends at the total", () => {
  const shares = [];
  evaluate(completePenguins, { target: "species", cv: 3, onProgress: (done, total) => shares.push(done / total) });
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
});

describe("rows that are not new to the model", () => {
  const random = seededRandom(8);
  const mice = Array.from({ length: 60 }, (_, i) => ({ mouse_id: `m${i % 20}`, x: random(), ill: i % 20 < 9 }));

  test("test rows that repeat training rows are counted, and those with no target too", () => {
    const [training, fresh] = [mice.slice(0, 40), mice.slice(37, 50)];
    const options = { target: "ill", features: ["x"] };
    const result = evaluate([...training, training[0]], { ...options, test: [...fresh, { x: 0.5, ill: null }] });
    expect(result.duplicates).toBe(3);
    expect(result.notes).toContain("Left out 1 test row with no ill.");
    expect(describeEvaluation(result).join(" ")).not.toMatch(/has not seen/);
    expect(describeEvaluation(evaluate(training, { ...options, test: mice.slice(40) }))[0]).toMatch(/has not seen/);
  });

  test("an identifier that repeats with one target is named, until it is the group", () => {
    expect(describeEvaluation(evaluate(mice, { target: "ill" }))[1]).toMatch(/--group mouse_id/);
    expect(evaluate(mice, { target: "ill", group: "mouse_id" }).subjects).toBeUndefined();
    expect(evaluate(mice, { target: "x" }).subjects).toBeUndefined();
    expect(evaluate(mice.slice(0, 20), { target: "ill" }).subjects).toBeUndefined();
  });

  test("a group given as values is refused", () => {
    expect(() => evaluate(mice, { target: "ill", group: [1, 2] })).toThrow(/Give a column's name, not an array/);
  });
});

test("a number that seems to stand for a gap is named, in features and target", () => {
  const rows = Array.from({ length: 12 }, (_, i) => ({
    coded: i === 3 ? -999 : i / 2,
    wide: i === 3 ? -999 : 200 * i,
    high: i === 5 ? 9999 : i % 5,
    y: i === 7 ? -999 : i / 3,
  }));
  expect(fitRegressor(rows, { target: "y" }).notes.filter((note) => note.includes("--na"))).toEqual([
    expect.stringMatching(/^-999 .* of y, coded\. .*--na -999/),
    expect.stringMatching(/^9999 .* of high\. /),
  ]);
});
