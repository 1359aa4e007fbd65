import { expect, test } from "vitest";
import { csvRows, nearkin } from "./run.js";

const scale = (input, ...flags) => nearkin(["scale", "-", ...flags], { input });

test("other columns and gaps come out as they came in", () => {
  const { stdout } = scale(
    'id,code,x,y,kind\n1,007,1,1.10,"a, b"\n2,010,NA,2.0,c\n3,020,3,7,c\n',
    "--exclude",
    "y",
    "--method",
    "robust",
  );
  expect(stdout).toBe('id,code,x,y,kind\n1,007,-1,1.10,"a, b"\n2,010,NA,2.0,c\n3,020,1,7,c\n');
});

test("a constant column becomes 0, and a decimal comma stays one", () => {
  expect(scale("x;y\n0,1;1,5\n0,1;2,5\n0,1;3,5\n", "--method", "minmax").stdout).toBe('x,y\n0,0\n0,"0,5"\n0,1\n');
});

test("along rows, each row runs from 0 to 1", () => {
  expect(scale("name,p,q,r\na,0,5,10\nb,0,40,10\nc,,,\n", "--rows").stdout).toBe(
    "name,p,q,r\na,0,0.5,1\nb,0,1,0.25\nc,,,\n",
  );
});

test("whitening gives an identity covariance, with gaps filled", () => {
  const lines = Array.from(
    { length: 50 },
    (_, i) => `${Math.sin(i)},${i === 7 ? "" : 100 * Math.sin(i) + Math.cos(5 * i)}`,
  );
  const rows = csvRows(scale(`x,y\n${lines.join("\n")}`, "--method", "zca").stdout);
  const moment = (a, b) => rows.reduce((sum, row) => sum + Number(row[a]) * Number(row[b]), 0) / 49;
  expect(moment("x", "x")).toBeCloseTo(1, 9);
  expect(moment("y", "y")).toBeCloseTo(1, 9);
  expect(moment("x", "y")).toBeCloseTo(0, 9);
});

test("words cannot be scaled, and no row is dropped unasked", () => {
  expect(scale("x,kind\n1.5,a\n2,b\n", "--features", "kind").stderr).toMatch(/"a" in column "kind" at line 2/);
  expect(scale(`x,y\n${"1.5,2\n".repeat(300)}3\n1,2\n`)).toMatchObject({ status: 1, stdout: "" });
});
