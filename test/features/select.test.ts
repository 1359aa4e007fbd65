import { describe, expect, test } from "vitest";
import { asTable } from "../../src/features/data.js";
import { compareLabels } from "../../src/features/labels.js";
import { nameColumn } from "../../src/features/roles.js";
import { describeSelection, selectFeatures } from "../../src/features/select.js";
import { chooseTask } from "../../src/features/task.js";
import { parseTable } from "../../src/io/parse.js";
import { columnFromValues } from "../../src/table/build.js";

const tableOf = (rows, columns) =>
  asTable(
    Array.from({ length: rows }, (_, i) => Object.fromEntries(Object.entries(columns).map(([k, f]) => [k, f(i)]))),
    "the data",
  );

/** What becomes of a column that stands beside a real measurement. */
function fate(name, rows, value, options = {}) {
  const { features, leftOut } = selectFeatures(tableOf(rows, { [name]: value, mass: (i) => 2 + Math.sin(i) }), options);
  return features.find((feature) => feature.name === name)?.kind ?? leftOut[0].reason;
}

describe("a column's role", () => {
  test.each([
    ["blank", 9, () => null, "empty"],
    ["site", 9, () => "north", "constant"],
    ["gain", 9, () => 0.1, "constant"],
    ["PassengerId", 5, (i) => i + 1, "running number"],
    ["No.", 5, (i) => i + 1, "running number"],
    ["Unnamed: 0", 5, (i) => i, "running number"],
    ["X1", 60, (i) => ((i * 7) % 60) + 1, "running number"],
    ["Sample Number", 200, (i) => i % 90, "identifier"],
    ["patient_id", 8, (i) => 1000 + i * i, "identifier"],
    ["animal", 4, (i) => `beast${i}`, "different in every row"],
    ["ticket", 200, (i) => `T${i % 150}`, "too many different values"],
    ["remark", 40, (i) => (i % 2 ? "ok" : "lost"), "free text"],
    ["story", 40, (i) => `it was seen on day ${i}`, "free text"],
    ["laid", 40, (i) => `2007-11-${10 + (i % 3)}`, "dates or times"],
    ["when", 40, (i) => `${1 + (i % 3)}/3/2004 18:00`, "dates or times"],
    ["flag", 40, (i) => ["a", "b"][i % 10], "mostly empty text"],
  ])("%s is left out", (name, rows, value, reason) => expect(fate(name, rows, value)).toBe(reason));

  test.each([
    ["legs", 12, (i) => i + 1, "number"],
    ["dose", 100, (i) => i, "number"],
    ["year", 60, (i) => 1960 + i, "number"],
    ["height", 100, (i) => 100 + 3 * i, "number"],
    ["body mass index", 40, (i) => 18 + i, "number"],
    ["NO", 40, (i) => (i * i) % 97, "number"],
    ["acid", 40, (i) => i * i, "number"],
    ["rare", 40, (i) => (i < 3 ? i / 2 : null), "number"],
    ["colour", 4, (i) => ["red", "blue", "red", "green"][i], "category"],
    ["site_id", 40, (i) => 7 * (i % 3), "category"],
    ["fed", 6, (i) => (i % 2 ? "Yes" : "no"), "boolean"],
  ])("%s is kept", (name, rows, value, kind) => expect(fate(name, rows, value)).toBe(kind));

  test("a run is kept when it is asked for, or is all there is", () => {
    expect(fate("id", 50, (i) => i, { features: ["id", "mass"] })).toBe("number");
    expect(selectFeatures(tableOf(50, { level: (i) => i }), {}).features).toHaveLength(1);
  });

  test("a constant counts under a metric that it changes", () => {
    for (const metric of ["jaccard", "cosine", "braycurtis"])
      expect(fate("moss", 9, () => 1, { metric })).toBe("number");
  });

  test("numeric rows use every column", () => {
    const rows = Array.from({ length: 50 }, (_, i) => [i, 1, i * i]);
    expect([...selectFeatures(asTable(rows, "rows"), {}).values.data]).toEqual(rows.flat());
  });

  test("what was used and left out is said", () => {
    const table = parseTable('"",a,kind,b,c\n"1",1.5,x,0,0\n"2",2.5,y,0,0\n"3",4,x,0,0\n');
    expect(describeSelection(selectFeatures(table, {}))).toEqual([
      "Using 2 columns: a, kind (2 categories).",
      "Left out: column1 (row names); b, c (constant).",
    ]);
  });
});

describe("a bad choice of columns", () => {
  const table = tableOf(3, { name: (i) => `n${i}`, mass: (i) => i / 2, lat: (i) => i, lon: (i) => i });
  test.each([
    [{ features: ["mas"] }, /Did you mean "mass"/],
    [{ features: "mass" }, /must be an array/],
    [{ features: ["mass", "MASS"] }, /named twice/],
    [{ exclude: ["mass", "lat", "lon"] }, /No column.*name \(different in every row\)/],
    [{ lat: "lat" }, /either lat and lon/],
    [{ lat: "lat", lon: "lon", metric: "cosine" }, /haversine or geodesic/],
    [{ lat: "lat", lon: "lon", scale: "standard" }, /cannot be scaled/],
    [{ ra: "lon", dec: "lat", unit: "km" }, /angles/],
    [{ unit: "km" }, /Only positions/],
    [{ missing: "fil" }, /Did you mean "fill"/],
  ])("%j", (options, message) => expect(() => selectFeatures(table, options)).toThrow(message));

  test("the target is no feature", () => {
    expect(() => selectFeatures(table, { features: ["mass"] }, [table.columns[1]])).toThrow(/is the target/);
  });

  test("a stray word is named by line", () => {
    expect(() => selectFeatures(parseTable("a,b\n1.5,1\n2.5,2\noops,4\n3.5,1\n"), {})).toThrow(/"oops".*line 4/);
  });
});

test("the task is classification for text or a few repeating whole numbers", () => {
  const task = (values) => chooseTask(columnFromValues("y", values));
  for (const values of [
    ["a", "b"],
    [true, false],
    [0, 1, null],
    [3, 4, 5, 3, 4, 5],
  ]) {
    expect(task(values)).toBe("classification");
  }
  for (const values of [[10, 20, 99], [0.5, 0.5, 1.5, 1.5], Array.from({ length: 200 }, (_, i) => i % 40)]) {
    expect(task(values)).toBe("regression");
  }
});

test("labels are ordered by value, then by character", () => {
  expect(["b", "10", "1.10", "B", "9", "1.1"].sort(compareLabels)).toEqual(["1.1", "1.10", "9", "10", "B", "b"]);
});

test("rows are named by the first column that tells them apart", () => {
  const named = (columns) => nameColumn(tableOf(30, columns))?.name;
  expect(named({ kind: (i) => "ab"[i % 2], day: (i) => `2020-01-${i + 1}`, star: (i) => `HD${i}` })).toBe("star");
  expect(named({ mass: (i) => i * i, source_id: (i) => 9 * i })).toBe("source_id");
  expect(named({ mass: (i) => i * i })).toBeUndefined();
});
