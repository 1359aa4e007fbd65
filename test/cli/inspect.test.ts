import { expect, test } from "vitest";
import { csvRows, folderWith, nearkin } from "./run.js";

const input = "Birds\n\nid;kind;mass;ringed;site\n1;wren;9,5;yes;A\n2;jay;NA;no;A\n3;wren;10,5;no;A\n";

test("it gives each column's type, gaps and use", () => {
  const { stdout, stderr } = nearkin(["inspect", "-", "--json", "--target", "kind"], { input });
  expect(JSON.parse(stdout)).toMatchObject({
    format: "text, separated by semicolons",
    rows: 3,
    columns: [
      { name: "id", type: "number", missing: 0, use: "left out (running number)" },
      { name: "kind", type: "text", use: "target (classification)" },
      { name: "mass", type: "number", missing: 1, use: "feature (number)" },
      { name: "ringed", type: "boolean", use: "feature (boolean)" },
      { name: "site", use: "left out (constant)" },
    ],
  });
  expect(stderr).toContain("line 1 above the table");
});

test("it names a stray word and still shows the rest", () => {
  const { stdout, stderr } = nearkin(["inspect", "-"], { input: "a,b\n1.5,2\nl.5,3.5\n2.5,9\n" });
  expect(stderr).toMatch(/"l.5" in column "a" at line 3/);
  expect(stdout).toMatch(/3 rows and 2 columns[\s\S]*needs correcting[\s\S]*feature/);
});

test("--text may name a column that only one of the files has", () => {
  const cwd = folderWith({ "known.csv": "x,chromosome\n1.5,1\n2.5,2\n3.5,2\n9.5,X\n" });
  const args = ["predict", "known.csv", "-", "--target", "chromosome", "--text", "chromosome", "-k", "1"];
  expect(csvRows(nearkin(args, { cwd, input: "x\n9\n" }).stdout)).toMatchObject([{ prediction: "X" }]);
});

test("the reading flags reach the reader", () => {
  const flags = ["--no-header", "--na", "-9", "--not-na", "NA", "--text", "3", "--skip-bad-rows"];
  const report = JSON.parse(
    nearkin(["inspect", "-", "--json", ...flags], { input: "NA,-9,1\nZA,2,2\n7,7\nNA,3,1\n" }).stdout,
  );
  expect(report).toMatchObject({ rows: 3, header: false, columns: [{ missing: 0 }, { missing: 1 }, { type: "text" }] });
});
