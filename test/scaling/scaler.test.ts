import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { covariance, fitScaler, minmaxRows, restoreScaler } from "../../src/index.js";
import { listRows } from "../../src/scaling/eigen.js";
import { fitMatrixScaler, SCALE_METHODS } from "../../src/scaling/scaler.js";
import { WHITENING_METHODS } from "../../src/scaling/whitening.js";
import { expectClose, reference } from "../fixtures/reference.js";

const T = 1_700_000_000;
const column = (...values) => values.map((value) => [value]);
const scaled = (rows, method) => fitScaler(rows, method).transform(rows);
const identity = (size) => Array.from({ length: size * size }, (_, at) => Number(at % (size + 1) === 0));
const inUnits = (rows, units) => rows.map((row) => row.map((value, j) => value * units[j]));
const distancesFromFirst = (matrix) =>
  listRows(matrix).map((row, _, [first]) => Math.hypot(...row.map((value, j) => value - first[j])));

function randomRows(rows, columns, seed = 1) {
  const random = seededRandom(seed);
  return Array.from({ length: rows }, () => {
    const shared = random();
    return Array.from({ length: columns }, () => shared + random());
  });
}

describe.each(reference("scalers"))("with $name", ({ rows, queries, ...expected }) => {
  test.each(Object.keys(expected.scaled))("%s agrees with scikit-learn and NumPy", (method) => {
    expectClose(fitScaler(rows, method).transform([...rows, ...queries]), expected.scaled[method], 1e-10);
  });

  test.each(SCALE_METHODS)("%s is undone, and survives being saved", (method) => {
    const scaler = fitScaler(rows, method);
    const restored = restoreScaler(JSON.parse(JSON.stringify(scaler)));
    expectClose(restored.transform(queries), scaler.transform(queries), 0);
    expectClose(restored.inverseTransform(scaler.transform(rows)), rows, 1e-10, 0);
  });

  test("min-max along rows agrees with scikit-learn", () => expectClose(minmaxRows(rows), expected.minmaxRows));
});

describe.each(SCALE_METHODS)("%s", (method) => {
  test("turns a constant column into zeros, and back", () => {
    const rows = column(0.1, 0.1, 0.1);
    expectClose(scaled(rows, method), [0, 0, 0], 0);
    expectClose(fitScaler(rows, method).inverseTransform(column(0, 0, 0)), rows, 0);
    expectClose(scaled([[5, 7]], method), [0, 0], 0);
  });

  test("does not magnify rounding", () => {
    expectClose(scaled(column(0.3, 0.1 + 0.2, 0.3, 0.1 + 0.2), method), [0, 0, 0, 0]);
  });

  test("gives the same distances beside a constant column", () => {
    const rows = randomRows(20, 3);
    const wider = rows.map(([first, ...rest]) => [first, T + 0.1, ...rest]);
    expectClose(distancesFromFirst(scaled(wider, method)), distancesFromFirst(scaled(rows, method)));
  });

  test("gives the same far from zero", () => {
    const rows = randomRows(32, 3).map((row) => row.map((value) => Math.round(20 * value)));
    const moved = rows.map((row) => row.map((value) => value + T));
    expectClose(scaled(moved, method), scaled(rows, method));
  });

  test.each([1e-300, 1e-19, 1e200, 1e307])("gives the same at a size of %d", (size) => {
    for (const rows of [randomRows(30, 3), randomRows(3, 5)]) {
      expectClose(scaled(inUnits(rows, Array(5).fill(size)), method), scaled(rows, method), 1e-10);
    }
  });

  test("takes Float32 and no rows, and leaves its argument alone", () => {
    const matrix = { data: Float32Array.of(1, 2, 4, 3, 9, 7), rows: 3, columns: 2 };
    expectClose(scaled(matrix, method), scaled(listRows(matrix), method), 0);
    expect([...matrix.data]).toEqual([1, 2, 4, 3, 9, 7]);
    expect(fitScaler(matrix, method).transform([])).toMatchObject({ rows: 0, columns: 2 });
  });

  test("refuses a range that no number can hold", () => {
    expect(() => fitScaler(column(-1.7e308, -1.7e308, 0, 1.7e308, 1.7e308), method)).toThrow(/Column 0 spans/);
  });
});

describe.each(WHITENING_METHODS)("%s", (method) => {
  test("whitens, whatever the columns' units", () => {
    const exponents = fc.array(fc.integer({ min: -200, max: 200 }), { minLength: 1, maxLength: 6 });
    fc.assert(
      fc.property(exponents, fc.nat(), (powers, seed) => {
        const units = powers.map((power) => 10 ** power);
        const rows = inUnits(randomRows(25, units.length, seed), units);
        const scaler = fitScaler(rows, method);
        expectClose(covariance(scaler.transform(rows)), identity(units.length));
        expectClose(scaler.inverseTransform(scaler.transform(rows)), rows, 1e-10, 0);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test("finds the rank whatever the units, and far from zero", () => {
    const free = randomRows(15, 3);
    const dependent = free.map(([a, b, c]) => [a, b, a + b, c, a]);
    const expected = distancesFromFirst(scaled(free, method));
    for (const units of [Array(5).fill(1), [1e9, 1e9, 1e9, 1e-9, 1e9], [1e-30, 1e20, 1, 1e-3, 1e100]]) {
      expectClose(distancesFromFirst(scaled(inUnits(dependent, units), method)), expected, 1e-9);
    }
    const moved = dependent.map((row) => row.map((value) => value + 100 * T));
    expectClose(distancesFromFirst(scaled(moved, method)), expected, 1e-3);
  });

  test("refuses a spread too small to divide by", () => {
    expect(() => fitScaler(inUnits(randomRows(9, 2), [1, 1e-310]), method)).toThrow(/Column 1 varies too little/);
  });

  test("puts n rows of 20,000 columns all equally far apart", () => {
    const rows = randomRows(6, 20_000);
    const scaler = fitScaler(rows, method);
    const white = listRows(scaler.transform(rows));
    const squares = white.map((row) => row.reduce((sum, value, j) => sum + (value - white[0][j]) ** 2, 0));
    expectClose(squares, [0, 10, 10, 10, 10, 10]);
    expectClose(listRows(scaler.inverseTransform(white))[5], rows[5]);
  });
});

test("ZCA of 10,000 × 15 is white, symmetric and undone", () => {
  const rows = randomRows(10_000, 15);
  const scaler = fitScaler(rows, "zca");
  const { forward } = scaler.toJSON();
  expectClose(covariance(scaler.transform(rows)), identity(15));
  expectClose(
    forward,
    forward.map((row, i) => row.map((_, j) => forward[j][i])),
  );
  expectClose(listRows(scaler.inverseTransform(scaler.transform(rows)))[9999], rows[9999]);
});

// White scores whose axes are at right angles, longest first, can only be the principal components.
test.each([0, 3, 8, 60])("the axes of pca are at right angles when units differ by up to 1e%d", (orders) => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 24 }), fc.nat(), fc.constantFrom(1, 1e-2, 1e-3), (columns, seed, own) => {
      const random = seededRandom(seed);
      const units = Array.from({ length: columns }, () => 10 ** (orders * random()));
      const alike = randomRows(80, columns + 1, seed).map(([first, ...rest]) => rest.map((x) => first + own * x));
      const rows = inUnits(alike, units);
      const scaler = fitScaler(rows, "pca");
      const { backward } = scaler.toJSON();
      const lengths = units.map((_, k) => Math.hypot(...backward.map((row) => row[k])));
      const cosine = (k, l) => backward.reduce((sum, row) => sum + (row[k] / lengths[k]) * (row[l] / lengths[l]), 0);
      expectClose(
        units.flatMap((_, k) => units.map((_, l) => cosine(k, l))),
        identity(columns),
        1e-8,
      );
      expect(lengths).toEqual(lengths.toSorted((a, b) => b - a));
      expectClose(covariance(scaler.transform(rows)), identity(columns), 1e-13 / own ** 2 + 1e-12);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  [150_001, 7],
  [3001, 130],
])("%d × %d is scaled to the same bits on any number of threads", (rows, columns) => {
  const random = seededRandom(3);
  const matrix = { data: Float64Array.from({ length: rows * columns }, random), rows, columns };
  const differing = (a, b) => a.data.filter((value, at) => !(Math.abs(value - b.data[at]) <= 1e-12)).length;
  for (const method of ["minmax", "zca"]) {
    const [alone, ...shared] = [1, 4, 4, 4].map((threads) => fitScaler(matrix, method, { threads }));
    const expected = alone.transform(matrix);
    for (const scaler of shared) {
      expect(scaler.toJSON()).toEqual(alone.toJSON());
      expect(scaler.transform(matrix).data.every((value, at) => value === expected.data[at])).toBe(true);
    }
    expect(differing(shared[0].inverseTransform(expected), matrix)).toBe(0);
  }
  matrix.data[(rows - 2) * columns + 1] = NaN;
  expect(() => covariance(matrix)).toThrow(`row ${rows - 2}, column 1`);
});

test("quartiles are those of the sorted values, for any count and with repeats", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 1, maxLength: 14 }), (values) => {
      const sorted = values.toSorted((a, b) => a - b);
      const [lower, median, upper] = [0.25, 0.5, 0.75].map((fraction) => {
        const at = fraction * (values.length - 1);
        return sorted[Math.floor(at)] * (1 - (at % 1)) + sorted[Math.ceil(at)] * (at % 1);
      });
      const state = fitScaler(column(...values), "robust").toJSON();
      expect(state).toMatchObject({ center: [median], scale: [upper - lower || 1] });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("rounding in the sums of many one-hot rows is not taken for a direction", () => {
  const random = seededRandom(2);
  const matrix = { data: new Float64Array(3 * 500_000), rows: 500_000, columns: 3 };
  for (let row = 0; row < matrix.rows; row++) matrix.data[3 * row + Math.floor(3 * random() ** 2)] = 1;
  expect(fitScaler(matrix, "pca").toJSON().forward).toHaveLength(2);
});

test.each([1, 2, 3, 4, 5, 7, 64, 65])("a row of %d columns is whitened alike alone and in a batch", (columns) => {
  const rows = randomRows(2101, columns);
  const scaler = fitScaler(rows, "cholesky");
  const white = scaler.transform(rows);
  expectClose(covariance(white), identity(columns));
  for (const row of [0, 3, 2048, 2100]) expectClose(scaler.transform([rows[row]]), listRows(white)[row], 0);
});

test("a hand-made example comes out exact", () => expectClose(scaled(column(1, 3), "standard"), [-1, 1], 0));

test("min-max scales tiny values", () =>
  expectClose(scaled(column(1e-19, 2e-19, 3e-19), "minmax"), [0, 0.5, 1], 1e-15));

test("a flat row becomes zeros", () =>
  expectClose(
    minmaxRows([
      [7, 7, 7],
      [2, 6, 4],
    ]),
    [0, 0, 0, 0, 1, 0.5],
    0,
  ));

test("the internal form skips gaps, and scales in place", () => {
  const gappy = () => ({ data: Float64Array.of(1, NaN, NaN, NaN, 5, NaN), rows: 3, columns: 2 });
  for (const [method, low] of [
    ["standard", -1],
    ["minmax", 0],
    ["robust", -1],
  ]) {
    const matrix = gappy();
    restoreScaler(fitMatrixScaler(matrix, method).toJSON()).apply(matrix);
    expect([...matrix.data].map((value) => Math.round(value * 1e12) / 1e12)).toEqual([low, NaN, NaN, NaN, 1, NaN]);
  }
  expect(fitMatrixScaler({ data: Float64Array.of(1, NaN, 5), rows: 3, columns: 1 }, "zca").toJSON().center).toEqual([
    3,
  ]);
  expect(() => fitMatrixScaler(gappy(), "zca")).toThrow(/2 rows with no gap, but found 0/);
});

test("bad input is named", () => {
  expect(() => fitScaler([[1]], "standrd")).toThrow(/Did you mean "standard"/);
  for (const method of SCALE_METHODS) {
    for (const bad of [NaN, Infinity, -Infinity]) {
      expect(() => fitScaler(column(1, bad), method)).toThrow(/row 1, column 0/);
      expect(() => fitScaler(column(1, 2), method).transform(column(1, bad))).toThrow(/row 1, column 0/);
      expect(() => fitScaler(column(1, 2), method).inverseTransform(column(1, bad))).toThrow(/row 1, column 0/);
    }
  }
  expect(() => fitScaler([[1, 2]]).transform([[1]])).toThrow(/Expected 2 columns .* found 1/);
  const state = fitScaler(randomRows(5, 2), "zca").toJSON();
  for (const damage of [
    { center: [] },
    { center: [1, null] },
    { forward: [[1, 2]] },
    { backward: 3 },
    { method: "robust" },
  ]) {
    expect(() => restoreScaler({ ...state, ...damage })).toThrow(/missing or damaged/);
  }
});
