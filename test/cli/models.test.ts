import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { penguins } from "../../src/data/penguins.js";
import { csvRows, folderWith, nearkin } from "./run.js";

const csv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row.map((cell) => cell ?? "NA")}\n`).join("");
const FILES = {
  "birds.csv": csv(penguins),
  "whole.csv": csv(penguins.filter((row) => !Object.values(row).includes(null))),
  "new.csv": "ring,Flipper_Length_mm,bill_length_mm\n007,211,45.0\n008,,\n009,190,40\n",
};
const TWO = "--features bill_length_mm,flipper_length_mm -k 10 --scale none";
const AT = "--at bill_length_mm=45,flipper_length_mm=211";
const run = (line, cwd = folderWith(FILES), input = undefined) => nearkin(line.split(" "), { cwd, input });

describe("predict", () => {
  test("writes the new rows as they came, with an answer or a reason", () => {
    const { status, stdout, stderr } = run(`predict whole.csv new.csv --target species ${TWO}`);
    expect(stdout.split("\n")).toEqual([
      "ring,Flipper_Length_mm,bill_length_mm,prediction,confidence,note",
      "007,211,45.0,Gentoo,0.9,",
      "008,,,,,no value in any feature",
      "009,190,40,Adelie,1,",
      "",
    ]);
    expect(stderr).toMatch(/species \(classification.*333 rows.*1 row got no prediction/s);
    expect(status).toBe(0);
  });

  test("streams many rows from standard input, in order", () => {
    const rows = Array.from({ length: 150_000 }, (_, i) => `${i},${i % 2 ? "45,211" : "40,190"}\n`);
    const { stdout } = run(
      `predict whole.csv - -t species ${TWO}`,
      undefined,
      `n,bill_length_mm,flipper_length_mm\n${rows.join("")}`,
    );
    const expected = rows.map((row, i) => `${row.trim()},${i % 2 ? "Gentoo,0.9" : "Adelie,1"},\n`).join("");
    expect(stdout.slice(stdout.indexOf("\n") + 1) === expected).toBe(true);
  });

  test("compares one point by the columns that it names", () => {
    const { stdout } = run(`predict whole.csv --target species -k 10 --scale none ${AT}`);
    expect(stdout).toBe("bill_length_mm,flipper_length_mm,prediction,confidence,note\n45,211,Gentoo,0.9,\n");
  });

  test("explains in words, in columns and in JSON", () => {
    expect(run(`predict whole.csv -t species ${TWO} ${AT} --explain`).stdout).toMatch(
      /^species: Gentoo\nVotes: Gentoo 90%.*Gentoo +0\.4 +10%.*bill_length_mm +\d/s,
    );
    const [row] = csvRows(run(`predict whole.csv new.csv -t species ${TWO} --explain --coverage 0.9`).stdout);
    expect(row.neighbors.split(" | ")).toHaveLength(10);
    expect(row.labels).toBe("Gentoo");
    const [object] = JSON.parse(run(`predict whole.csv new.csv -t species ${TWO} --explain --json`).stdout);
    expect(object.neighbors[0]).toMatchObject({ target: "Gentoo", vote: 0.1 });
  });

  test("gives a number its spread and interval", () => {
    const cwd = folderWith({ "a.csv": "x,y\n1,0.1\n2,0.2\n3,0.3\n4,0.4\n" });
    expect(csvRows(run("predict a.csv -t y -k 2 --at x=1.5 --coverage 0.7", cwd).stdout)).toEqual([
      { x: "1.5", prediction: "0.15", confidence: "", spread: "0.05", low: expect.any(String), high: "0.3", note: "" },
    ]);
  });

  test("keeps labels as typed", () => {
    const cwd = folderWith({ "a.csv": "x,y\n1,1.1\n2,1.10\n3,007\n4,__proto__\n5,None\n" });
    const rows = csvRows(run("predict a.csv a.csv -t y -k 1 --task classification", cwd).stdout);
    expect(rows.map(({ prediction }) => prediction)).toEqual(["1.1", "1.10", "007", "__proto__", "None"]);
  });

  test.each([
    ["predict birds.csv new.csv", /--target/],
    ["predict birds.csv -t species", /either a file of new rows or/],
    ["predict birds.csv new.csv -t speceis", /Did you mean "species"/],
    ["predict birds.csv -t species --at bill_lenght_mm=4", /Did you mean "bill_length_mm"/],
    ["predict birds.csv -t species --at bill_length_mm=long", /"long".*--at/],
    ["predict birds.csv -t species --at 45,211", /name and value/],
    ["predict birds.csv birds.csv -t species -k 400", /k is 400.*344/],
    ["predict birds.csv birds.csv -t species --coverage 90", /between 0 and 1/],
  ])("refuses %s", (line, message) => {
    const { status, stdout, stderr } = run(line);
    expect(stderr).toMatch(message);
    expect([stdout, status === 1 || status === 2]).toEqual(["", true]);
  });

  test.each([
    ["predict known.csv new.csv -t kind", 1],
    ["evaluate known.csv --test new.csv -t kind", 1],
    ["neighbors known.csv new.csv --exclude kind", 1],
    ["outliers known.csv new.csv --exclude kind -k 2", 1],
    ["predict new.csv new.csv -t kind --features x,y", 2],
  ])("tells a file that lacks a column from a wrong name in a flag: %s", (line, code) => {
    const known = "x,y,kind\n1.5,2.5,a\n2.5,0.5,b\n0.5,1.5,a\n3.5,3.5,b\n";
    const { status, stderr } = run(line, folderWith({ "known.csv": known, "new.csv": "x,kind\n1.5,a\n2.5,b\n" }));
    expect(stderr).toMatch(/no column "y" in new.csv/);
    expect(status).toBe(code);
  });
});

describe("fit", () => {
  test("saves a model that predicts as the data does, and that no flag can change", () => {
    const cwd = folderWith(FILES);
    expect(run("fit birds.csv -t species -o m.model", cwd).stderr).toMatch(/contains the training rows/);
    const saved = run("predict m.model birds.csv --explain --coverage 0.95 -t species", cwd).stdout;
    expect(csvRows(saved)).toHaveLength(344);
    expect(saved).toBe(run("predict birds.csv birds.csv --explain --coverage 0.95 -t species", cwd).stdout);
    expect(csvRows(run(`predict m.model ${AT}`, cwd).stdout)[0].note).toMatch(/^filled island/);
    expect(run("predict m.model birds.csv -k 77", cwd).stderr).toMatch(/-k cannot change it/);
  });

  test("leaves the old model whole when it fails, and names a cut one", () => {
    const cwd = folderWith({ ...FILES, "m.model": "old" });
    expect(run("fit birds.csv -t species -k 999 -o m.model", cwd).status).toBe(2);
    expect([readFileSync(join(cwd, "m.model"), "utf8"), readdirSync(cwd).length]).toEqual(["old", 4]);
    run("fit birds.csv -t species -o m.model", cwd);
    writeFileSync(join(cwd, "cut.model"), readFileSync(join(cwd, "m.model")).subarray(0, 5000));
    expect(run("predict cut.model birds.csv", cwd).stderr).toMatch(/cut\.model.*cut short/);
  });
});

describe("evaluate", () => {
  test("prints a short summary", () => {
    const { stdout } = run(`evaluate whole.csv -t species ${TWO} --cv loo`);
    expect(stdout).toMatch(/94\.6%.*315 of 333 \(leave-one-out\).*Adelie gets 43\.8%.*large-sample.*Misclassified/s);
    expect(stdout.split("\n").length).toBeLessThan(30);
  });

  test("has everything in JSON", () => {
    const result = JSON.parse(run("evaluate birds.csv -t body_mass_g --tune --group island --json").stdout);
    expect(result).toMatchObject({ task: "regression", rows: 342, validation: { method: "groups", folds: 3 } });
    expect(result.predictions).toHaveLength(342);
    expect(result.importance).toHaveLength(result.features.length);
    expect(result.tuning[0]).toMatchObject({ metric: result.metric, k: result.k });
  });

  test("scores a test file", () => {
    expect(run(`evaluate whole.csv -t species ${TWO} --test whole.csv`).stdout).toMatch(/317 of 333 \(whole\.csv\)/);
  });
});
