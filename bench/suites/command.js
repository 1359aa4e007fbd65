// Whole processes, from a CSV file to a CSV file, beside the script that a Python user would write.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { NEARKIN, PYTHON } from "../harness/contenders.js";
import { asArrays, clusters, rowAt, sky, uniformSource } from "../harness/data.js";

const SCRIPT = fileURLToPath(new URL("../peers/command.py", import.meta.url));
const PENGUINS = new URL("../../node_modules/@observablehq/sample-datasets/penguins.csv", import.meta.url);
const CHECKED = 1000;

/** Six measurements in different units, and a kind that depends on them. */
function writeTables(folder, rowsByName, gapShare) {
  const uniform = uniformSource(4);
  const total = Object.values(rowsByName).reduce((sum, rows) => sum + rows);
  const matrix = clusters(total, 6, { count: 30, apart: 3, spread: (column) => 3 ** column });
  let row = 0;
  for (const [name, rows] of Object.entries(rowsByName)) {
    const lines = Array.from({ length: rows }, () => {
      const values = rowAt(matrix, row++);
      const kind = values[0] * values[1] > 5 ? "alpha" : values[2] > 0 ? "beta" : "gamma";
      return `${Array.from(values, (value) => (uniform() < gapShare ? "" : value.toFixed(3)))},${kind}\n`;
    });
    writeFileSync(join(folder, name), `a,b,c,d,e,f,kind\n${lines.join("")}`);
  }
  return {};
}

function writeSky(folder) {
  for (const [seed, name] of ["known.csv", "new.csv"].entries()) {
    const lines = asArrays(sky(3e5, seed + 1)).map((position) => position.map((degrees) => degrees.toFixed(6)));
    writeFileSync(join(folder, name), `dec,ra\n${lines.join("\n")}\n`);
  }
  return {};
}

function writePenguins(folder) {
  const lines = readFileSync(PENGUINS, "utf8")
    .split(/\r?\n/)
    .filter((line) => line !== "" && !/NaN|,,/.test(line));
  const text = lines.map((line) => line.split(",").filter((_, i) => i !== 1 && i < 6)).join("\n");
  for (const name of ["known.csv", "new.csv"]) writeFileSync(join(folder, name), text);
  return {};
}

/** One column of the first rows written, as numbers. A label counts as its first letter. */
function column(index) {
  return (folder) =>
    readFileSync(join(folder, "out.csv"), "utf8")
      .split("\n", CHECKED)
      .slice(1, -1)
      .map((line) => line.split(",")[index])
      .map((cell) => (Number.isNaN(Number(cell)) ? cell.charCodeAt(0) : Number(cell)));
}

function workload(name, target, data, [command, ...flags], answer, job = command) {
  return {
    name,
    target,
    data,
    ours: { command: () => [...NEARKIN, command, "known.csv", ...flags, "-o", "out.csv"], answer },
    peers: { "a pandas script": { command: () => [PYTHON, SCRIPT, job], answer } },
  };
}

const predict = (target) => ["predict", "new.csv", "--target", target, "-k", "10", "--ties", "first"];
const tables =
  (known, fresh = 1, gapShare = 0) =>
  (folder) =>
    writeTables(folder, { "known.csv": known, "new.csv": fresh }, gapShare);

const MODEL = ["--target", "kind", "-k", "10"];
const NUMBERS = ["--exclude", "kind"];
const PLANE = ["-x", "a", "-y", "b"];
const SKY = ["--ra", "ra", "--dec", "dec"];

function picture(kind, size, rows, flags) {
  return {
    name: `\`nearkin plot ${kind}\` as PNG, ${size}`,
    target: 2,
    data: tables(rows),
    ours: { command: () => [...NEARKIN, "plot", kind, "known.csv", ...flags, "-o", "out.png"] },
    peers: { "pandas + matplotlib": { command: () => [PYTHON, SCRIPT, "plot", kind] } },
  };
}

export default [
  workload("`nearkin predict`, penguins", 5, writePenguins, predict("species"), column(5)),
  workload("`nearkin predict`, 1M known rows and 10k new", 2, tables(1e6, 1e4), predict("kind"), column(7)),
  workload("`nearkin predict`, 10k known rows and 1M new", 2, tables(1e4, 1e6), predict("kind"), column(7)),
  workload("`nearkin evaluate`, 50k × 6", 2, tables(5e4), ["evaluate", ...MODEL]),
  workload("`nearkin fit`, 300k × 6", 2, tables(3e5), ["fit", ...MODEL]),
  workload("`nearkin inspect`, 300k × 6", 1, tables(3e5), ["inspect"]),
  workload("`nearkin scale`, 300k × 6", 2, tables(3e5), ["scale"], column(3)),
  workload("`nearkin distances`, 2,000 × 6", 2, tables(2000), ["distances", ...NUMBERS], column(3)),
  workload("`nearkin neighbors`, 100k × 6", 2, tables(1e5), ["neighbors", ...NUMBERS, "-k", "5"], column(3)),
  workload(
    "`nearkin neighbors --stream`, 1M × 6 and 10k queries",
    1,
    tables(1e6, 1e4),
    ["neighbors", "new.csv", ...NUMBERS, "--stream"],
    column(3),
    "stream",
  ),
  workload(
    "`nearkin neighbors` on the sky, 300k against 300k",
    2,
    writeSky,
    ["neighbors", "new.csv", ...SKY, "-k", "1"],
    column(3),
    "sky",
  ),
  workload("`nearkin outliers`, 100k × 6", 2, tables(1e5), ["outliers", ...NUMBERS], column(7)),
  workload(
    "`nearkin impute`, 30k × 6 with 1% gaps",
    2,
    tables(3e4, 1, 0.01),
    ["impute", ...NUMBERS, "--scale", "none"],
    column(3),
  ),
  workload("`nearkin cluster`, k = 8, 300k × 6", 2, tables(3e5), ["cluster", ...NUMBERS, "-k", "8"]),
  picture("scatter", "500 rows", 500, ["--color", "kind", ...PLANE]),
  picture("scatter", "300k rows", 3e5, ["--color", "kind", ...PLANE]),
  picture("landscape", "20k rows", 2e4, [...MODEL, ...PLANE]),
  picture("confusion", "20k rows", 2e4, MODEL),
  picture("correlation", "300k rows", 3e5, []),
];
