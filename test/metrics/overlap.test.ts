import { expect, test } from "vitest";
import {
  intersectionOverUnion,
  jaccardSimilarity,
  matchingSimilarity,
  presenceCounts,
} from "../../src/metrics/overlap.js";

test("a leopard and a lizard share a tail, and the lack of wings", () => {
  const [leopard, lizard] = [
    [true, false, false],
    [1, 7, 0],
  ];
  expect(presenceCounts(leopard, lizard)).toEqual({ both: 1, onlyFirst: 0, onlySecond: 1, neither: 1 });
  expect(matchingSimilarity(leopard, lizard)).toBe(2 / 3);
  expect(jaccardSimilarity(leopard, lizard)).toBe(1 / 2);
  expect(jaccardSimilarity(new Set(["tail"]), new Set(["scales", "tail"]))).toBe(1 / 2);
});

test("two empty rows or sets are alike", () => {
  expect([jaccardSimilarity([0, 0], [0, 0]), jaccardSimilarity(new Set(), new Set())]).toEqual([1, 1]);
});

test.each([
  [[0, 0, 2, 2], [1, 1, 3, 3], 1 / 7],
  [{ x: 1, y: 1, width: 2, height: 2 }, [0, 0, 4, 4], 1 / 4],
  [[0, 0, 1, 1], [2, 2, 3, 3], 0],
  [[1, 1, 1, 1], [1, 1, 1, 1], 0],
  [[0, 3], [2, 4], 1 / 4],
  [[0, 0, 0, 2e200, 2e200, 2e200], [0, 0, 0, 1e200, 1e200, 1e200], 1 / 8],
])("the boxes %j and %j overlap by %d", (a, b, expected) => {
  expect(intersectionOverUnion(a, b)).toBeCloseTo(expected, 15);
});

test("bad input is named", () => {
  expect(() => presenceCounts([1, 0], [1])).toThrow(/has 1 value, but row 0 has 2/);
  expect(() => jaccardSimilarity(["a"], ["b"])).toThrow(/new Set/);
  expect(() => intersectionOverUnion([0, 0, 1, 1], [5, 5, 2, 2])).toThrow(/second box ends before it starts/);
  expect(() => intersectionOverUnion({ x: 0, y: 0, w: 1, h: 1 }, [0, 0, 1, 1])).toThrow(/width and height/);
});
