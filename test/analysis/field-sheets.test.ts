import { expect, test } from "vitest";
import { findNeighbors } from "../../src/analysis/index.js";
import { parseTable } from "../../src/io/parse.js";

const table = (...lines) => parseTable(`${lines.join("\n")}\n`);
const nearest = (data, options) => findNeighbors(data, { k: 1, ...options });
const BRAY = { metric: "braycurtis" };

test("a site's number and its total are no species", () => {
  const sites = Array.from({ length: 6 }, (_, i) => `${101 + i},${i * i},${2 * i + 1},${(i + 1) ** 2}`);
  const { features, distances } = nearest(table("Site,oak,ash,Total", ...sites), BRAY);
  expect(features).toEqual(["oak", "ash"]);
  expect(distances[0]).toBeCloseTo((1 + 2) / (1 + 4), 12);
  expect(nearest(table("fish,crab", "1,0", "2,7", "3,7"), BRAY).features).toEqual(["fish", "crab"]);
});

test("blanks for absent species are refused, but a few gaps are filled", () => {
  expect(() => nearest(table("oak,ash,elm", "3,,1", ",2,", "5,4,", ",,9"), BRAY)).toThrow(/absence as 0/);
  expect(nearest(table("oak,ash,elm", "3,,1", "2,2,8", "5,4,2"), BRAY).rowNotes.get(0)).toBe("filled ash");
});

test("present and absent are 1 and 0", () => {
  const sites = table("oak,ash,elm", "present,absent,absent", "absent,present,absent", "present,present,present");
  expect(findNeighbors(sites, { of: 0, metric: "jaccard" }).distances).toEqual(Float64Array.of(2 / 3, 1));
});

test("a column named for radians is read in them", () => {
  const stars = table("ra_rad,dec_rad", "0,0", `${Math.PI},${Math.PI / 2}`);
  expect(nearest(stars, { ra: "ra_rad", dec: "dec_rad" }).distances[0]).toBeCloseTo(90, 9);
});

test.each([{ metric: "mahalanobis" }, { scale: "zca" }])(
  "%j says when it leaves nothing to tell rows by",
  (options) => {
    const rows = [
      [1, 5],
      [2, 3],
      [7, 4],
      [0, 0],
    ];
    expect(nearest(rows.slice(0, 3), options).notes.join()).toMatch(/equally far/);
    expect(nearest(rows, options).notes.join()).not.toMatch(/equally far/);
  },
);

test.each([
  [["Mean,2,3", "SD,1,1"], 2],
  [["", "* by hand", "Source: notebook,2019,"], 2],
  [["SD,1,1"], 3],
])("with %j at its foot, a table has %i rows", (foot, rows) => {
  expect(
    parseTable(
      ["state,a,b,c", "TX,1,2,3", "NY,3,4,5", ...foot.map((line) => (line.includes(",") ? `${line},` : line))].join(
        "\n",
      ),
    ).rows,
  ).toBe(rows);
});

test.each([
  ["b1,ND?,ND?", {}, 3],
  [",<LOD,<LOD", {}, 3],
  [",trace,trace", { na: ["trace"] }, 3],
  ["name,mm,g", {}, 2],
])("%s under the header, with %j, makes %i rows", (first, options, rows) => {
  expect(parseTable(`bird,bill,mass\n${first}\nb2,39,3700\nb3,41,3900\n`, options).rows).toBe(rows);
});
