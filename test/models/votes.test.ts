import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { permutation, seededRandom } from "../../src/core/random.js";
import { evaluate, fitClassifier, fitRegressor } from "../../src/index.js";
import { classify, leaveOneOutLoss, regress } from "./oracle.js";
import { bird, completePenguins, noisyRows, TEXTBOOK } from "./samples.js";

const column = (values) => values.map((value) => [value]);

describe("the penguins, by bill and flipper length", () => {
  const model = fitClassifier(completePenguins, TEXTBOOK);

  test("(45, 211) is a Gentoo by 9 to 1, and (40, 190) an Adelie", () => {
    expect(model.rows).toBe(333);
    expect(model.predict([bird(45, 211), bird(40, 190)])).toEqual(["Gentoo", "Adelie"]);
    expect(model.details([bird(45, 211)])).toEqual([{ prediction: "Gentoo", confidence: 0.9, note: "" }]);
    expect(model.explain(bird(45, 211)).neighbors.map(({ distance }) => Number(distance.toFixed(6)))).toEqual([
      0.4, 1.004988, 1.004988, 1.019804, 1.044031, 1.1, 1.118034, 1.118034, 1.280625, 1.345362,
    ]);
  });

  test("317 of the training rows themselves come out right", () => {
    const predicted = model.predict(completePenguins);
    expect(completePenguins.filter(({ species }, i) => species === predicted[i]).length).toBe(317);
  });

  test.each([
    ["first", 314, [458, 497, 545]],
    ["share", 315, [429, 524, 547]],
  ])("with ties %s, leave-one-out gets %i and the grid divides as %j", (ties, right, counts) => {
    expect(evaluate(completePenguins, { ...TEXTBOOK, ties, cv: "loo" }).accuracy).toBe(right / 333);
    const grid = Array.from({ length: 25 * 60 }, (_, i) => [35 + (i % 25), 170 + Math.floor(i / 25)]);
    const predicted = fitClassifier(completePenguins, { ...TEXTBOOK, ties }).predict(grid);
    expect(model.classes.map((label) => predicted.filter((one) => one === label).length)).toEqual(counts);
  });
});

describe("ties and votes", () => {
  test("rows tied at the k-th place share its votes, unless the first are asked for", () => {
    const target = Array.from({ length: 100 }, (_, i) => i);
    const rows = column(target.map((i) => i % 5));
    expect(fitRegressor(rows, { target, k: 3 }).predict([[2]])).toEqual([49.5]);
    expect(fitRegressor(rows, { target, k: 3, aggregate: "median" }).predict([[2]])).toEqual([49.5]);
    expect(fitRegressor(rows, { target, k: 3, ties: "first" }).predict([[2]])).toEqual([7]);
  });

  test("a tied vote goes to the nearer class however the labels are spelled, and is noted", () => {
    for (const far of ["apple", "zucchini"]) {
      const model = fitClassifier([[1], [9]], { target: ["pear", far], k: 2 });
      expect(model.details([[2]])).toEqual([{ prediction: "pear", confidence: 0.5, note: "tie" }]);
    }
  });

  test("then to the commoner class, and last to label order", () => {
    expect(fitClassifier(column([1, 3, 50]), { target: ["a", "b", "b"], k: 2 }).predict([[2]])).toEqual(["b"]);
    expect(fitClassifier(column([1, 3]), { target: [10, 9], k: 2 }).predict([[2]])).toEqual([9]);
  });

  test('under "first" a tied vote goes to the first label', () => {
    const model = fitClassifier([[1], [9]], { target: ["pear", "apple"], k: 2, ties: "first" });
    expect(model.predict([[2]])).toEqual(["apple"]);
  });

  test("exact matches alone decide under distance weights", () => {
    const model = fitRegressor(column([4, 4, 5]), { target: [10, 20, 99], k: 3, weights: "distance" });
    expect(model.details([[4]])).toEqual([{ prediction: 15, spread: 5, note: "" }]);
  });

  test("distance weights survive distances too small to invert", () => {
    const options = { target: [10, 40], k: 2, weights: "distance", scale: "none", metric: "manhattan" } as const;
    expect(fitRegressor(column([0, 3e-320]), options).predict([[1e-320]])[0]).toBeCloseTo(20, 6);
  });

  test("labels are kept as typed", () => {
    const target = ["__proto__", "1.1", "1.10", "007", "None", "constructor"];
    const rows = column(target.map((_, i) => i));
    const model = fitClassifier(rows, { target, k: 1 });
    expect(model.predict(rows)).toEqual(target);
    expect(fitClassifier([[0], [1]], { target: [true, false], k: 1 }).predict([[0]])).toEqual([true]);
  });

  test("200,000 rows holding three points are three voters", () => {
    const target = Float64Array.from({ length: 200_001 }, (_, i) => i);
    const rows = { data: target.map((i) => i % 3), rows: target.length, columns: 1 };
    for (const aggregate of ["mean", "median"] as const) {
      const model = fitRegressor(rows, { target, aggregate });
      expect(model.predict(rows).slice(0, 3)).toEqual([99_999, 100_000, 100_001]);
      const { neighbors, voters } = model.explain([1]);
      expect([neighbors.length, voters]).toEqual([model.k + 100, 66_667]);
    }
  });
});

describe("against the naive rules", () => {
  // Few values, so that duplicates and ties are the rule.
  const point = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 2, maxLength: 2 });
  const sample = fc.record({
    table: fc.array(fc.tuple(point, fc.integer({ min: 0, max: 3 })), { minLength: 3, maxLength: 25, size: "max" }),
    queries: fc.array(point, { minLength: 1, maxLength: 5 }),
    k: fc.integer({ min: 1, max: 12 }),
    weights: fc.constantFrom("uniform", "distance"),
    ties: fc.constantFrom("share", "first"),
    aggregate: fc.constantFrom("mean", "median"),
  });
  const check = (holds, numRuns) =>
    fc.assert(
      fc.property(sample, ({ table, k, ...rest }) =>
        holds({
          ...rest,
          k: Math.min(k, table.length),
          rows: table.map(([row]) => row),
          values: table.map(([, value]) => value),
          labels: table.map(([, value]) => "abcd"[value]),
        }),
      ),
      { seed: 1, numRuns },
    );

  test("predictions agree", () => {
    check(({ rows, values, labels, queries, aggregate, ...options }) => {
      const classifier = fitClassifier(rows, { ...options, target: labels, scale: "none" });
      const numbers = fitRegressor(rows, { ...options, aggregate, target: values, scale: "none" }).predict(queries);
      const shares = classifier.probabilities(queries);
      classifier.details(queries).forEach(({ prediction, confidence, note }, i) => {
        const expected = classify(rows, labels, queries[i], options);
        expect([prediction, note.includes("tie")]).toEqual([expected.prediction, expected.tied]);
        expect(confidence).toBeCloseTo(expected.confidence, 12);
        expect(shares.data[i * shares.columns + classifier.classes.indexOf(prediction)]).toBe(confidence);
        expect(numbers[i]).toBeCloseTo(regress(rows, values, queries[i], { ...options, aggregate }), 12);
      });
    }, 400);
  });

  test.each(["uniform", "distance"] as const)("so do %s medians of many copies, with and without a row", (weights) => {
    const { rows: fine, values } = noisyRows(700, 3, 2);
    const rows = fine.map((row) => row.map((value) => Math.round(value * 1.6)));
    const options = {
      target: values.map((value) => Math.round(value * 20)),
      scale: "none",
      aggregate: "median",
    } as const;
    const queries = [
      [0, 0],
      [0.5, 0.5],
      [1, 1],
      [0.4, 1.7],
    ];
    for (const k of [1, 30, 200, 700]) {
      const expected = queries.map((query) => regress(rows, options.target, query, { ...options, k, weights }));
      expect(fitRegressor(rows, { ...options, k, weights }).predict(queries)).toEqual(expected);
    }
    const { scoreByK } = evaluate(rows, { ...options, task: "regression", cv: "loo" });
    const { score } = scoreByK.find((one) => one.k === 30 && one.weights === weights);
    expect(score ** 2).toBeCloseTo(leaveOneOutLoss(rows, options.target, { ...options, k: 30, weights }), 9);
  });

  test.each(["share", "first"] as const)(
    "so does every k counted in one walk, among many classes, under %s",
    (ties) => {
      const random = seededRandom(4);
      const rows = Array.from({ length: 70 }, () => [Math.floor(12 * random()), Math.floor(12 * random())]);
      const target = rows.map(() => "abcdefghi"[Math.floor(9 * random() ** 2)]);
      const { scoreByK } = evaluate(rows, { target, k: 1, ties, scale: "none", cv: "loo" });
      expect(scoreByK).toHaveLength(60);
      for (const { k, weights, score } of scoreByK) {
        expect(1 - score).toBeCloseTo(leaveOneOutLoss(rows, target, { k, weights, ties }), 12);
      }
    },
  );

  test("the chosen k and weights have the least leave-one-out loss", () => {
    check(({ rows, values, labels, ties, aggregate }) => {
      const models = [
        [labels, fitClassifier(rows, { target: labels, ties, scale: "none" })],
        [values, fitRegressor(rows, { target: values, ties, aggregate, scale: "none" })],
      ];
      for (const [target, model] of models) {
        const lossAt = (k, weights) => leaveOneOutLoss(rows, target, { k, weights, ties, aggregate });
        const all = rows.slice(1).flatMap((_, i) => [lossAt(i + 1, "uniform"), lossAt(i + 1, "distance")]);
        expect(lossAt(model.k, model.weights)).toBeCloseTo(Math.min(...all), 9);
      }
    }, 50);
  });
});

describe("row order, column order and units", () => {
  const shuffled = (items, seed) => Array.from(permutation(items.length, seededRandom(seed)), (i) => items[i]);
  const converted = (row) => ({
    ...row,
    bill_length_mm: row.bill_length_mm / 25.4,
    flipper_length_mm: row.flipper_length_mm * 0.1 + 7,
  });
  const grid = Array.from({ length: 25 * 30 }, (_, i) => bird(35 + (i % 25), 170 + 2 * Math.floor(i / 25)));
  const { features } = TEXTBOOK;

  test.each([{ k: 4 }, { k: 10 }, {}])("change no prediction with %j", (options) => {
    for (const [fitter, target] of [
      [fitClassifier, "species"],
      [fitRegressor, "bill_depth_mm"],
    ]) {
      const settings = { ...options, target, weights: "uniform" };
      const other = fitter(shuffled(completePenguins, 1).map(converted), {
        ...settings,
        features: features.toReversed(),
      });
      expect(other.predict(grid.map(converted))).toEqual(
        fitter(completePenguins, { ...settings, features }).predict(grid),
      );
    }
  });

  test("nor the rows sampled to choose k in a large table", () => {
    const { rows, values } = noisyRows(120_000, 2, 2);
    const order = shuffled([...rows.keys()], 3);
    const moved = order.map((i) => [rows[i][1] * 1000, rows[i][0] - 5]);
    const scores = (data, target) =>
      evaluate(data, {
        target,
        test: data.slice(0, 1),
        testTarget: [0],
        scale: "standard",
        metric: "euclidean",
        tune: true,
        importance: false,
      }).tuning[0];
    const [first, second] = [
      scores(rows, values),
      scores(
        moved,
        order.map((i) => values[i]),
      ),
    ];
    expect(second).toEqual({ ...first, score: expect.closeTo(first.score, 9) });
  }, 30_000);
});
