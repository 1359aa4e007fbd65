import { expect, test } from "vitest";
import { nearkin } from "./run.js";

const distances = (input, ...flags) => nearkin(["distances", "-", ...flags], { input });

test("the matrix has row names along both sides, kept as text", () => {
  expect(distances("site,x,y\n=a,0,0\nb,3,4\n", "--scale", "none").stdout).toBe("site,'=a,b\n'=a,0,5\nb,5,0\n");
});

test("columns are standardised by default, and rows without names are numbered", () => {
  expect(distances("x,y\n0,0\n3,4000\n", "--metric", "minkowski:1").stdout).toBe(",1,2\n1,0,4\n2,4,0\n");
});

test("abundances are taken as given", () => {
  const [first] = JSON.parse(
    distances("\tp\tq\tr\n1\t1\t0\t4\n2\t3\t2\t4\n", "--metric", "braycurtis", "--json").stdout,
  );
  expect(first["2"]).toBeCloseTo(4 / 14, 12);
});

test("a row with nothing to compare is left out and named", () => {
  const { stdout, stderr } = distances("name,x\na,1.5\nb,NA\nc,3.5\n");
  expect(stdout).toBe("name,a,c\na,0,2\nc,2,0\n");
  expect(stderr).toContain("line 3");
});

test("blocks join up", () => {
  const values = Array.from({ length: 1500 }, (_, i) => (i * 37) % 1009);
  const lines = distances(`x\n${values.join("\n")}`, "--scale", "none")
    .stdout.trimEnd()
    .split("\n");
  expect(lines.slice(1)).toEqual(values.map((a, i) => `${i + 1},${values.map((b) => Math.abs(a - b))}`));
});
