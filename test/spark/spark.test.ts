// Needs spark-sql on the PATH, or SPARK_HOME. Each test starts Spark afresh, on 127.0.0.1 alone.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { csvRows, folderWith, nearkin } from "../cli/run.js";

const CLUSTER = "local-cluster[2,1,1024]";
/** Spark starts sooner without its optimising compiler. */
const QUICK = { JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" };
const PARQUET = fileURLToPath(new URL("../fixtures/spark.parquet", import.meta.url));
const ODD_NAME = `it's "a"; $\{x} -- [1] 100%20 é`;
const HEADER = `name,"x ""1""\t\`a\`","y;\nz",kind\n`;
const ODD_CELLS = ["007", '"say ""hi"", twice"', '"tab\there"', '"two\nlines"', "\\N", " é ", "=1+1", "C:\\"];

/** Points on a coarse grid, so that most neighbours are tied, and drifting, so that no part has the whole's scale. */
function lines(count, seed) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, row) => {
    const [x, y] = [Math.floor(20 * random() + (10 * row) / count), Math.floor(30 * random()) / 10];
    return `${ODD_CELLS[row % 1000] ?? `n${row}`},${x},${y},${x + 20 * random() > 25 ? "007" : "None"}\n`;
  });
}

function partsOf(folder) {
  const names = readdirSync(folder).filter((name) => !name.startsWith("."));
  expect(names.filter((name) => !/^part-.*\.csv$/.test(name))).toEqual(["_SUCCESS"]);
  const parts = names.filter((name) => name !== "_SUCCESS").sort();
  return parts.map((name) => readFileSync(join(folder, name), "utf8")).filter((text) => text !== "");
}

/** A `node` whose first worker for this stage kills its own executor, once that has begun to send it rows. */
function killerOf(stage, cwd) {
  const script = `#!/bin/sh
if [ "$2" = ${stage} ] && ps -ww -o args= -p $PPID | grep -q ExecutorBackend && mkdir "${cwd}/killed" 2>/dev/null; then
  head -c 1000 >/dev/null; kill -9 $PPID; exit 1
fi
exec "${process.execPath}" "$@"`;
  mkdirSync(join(cwd, "bin"));
  writeFileSync(join(cwd, "bin/node"), script);
  chmodSync(join(cwd, "bin/node"), 0o755);
  return { PATH: `${join(cwd, "bin")}:${process.env.PATH}` };
}

/** Runs the command both ways. `alone` replaces arguments for the run on one machine. */
function compare(args, cwd, { kill, alone = {} } = {}) {
  const single = nearkin(
    args.map((word) => alone[word] ?? word),
    { cwd },
  );
  const env = { ...QUICK, ...(kill && killerOf(kill, cwd)) };
  const output = kill ? `out ${ODD_NAME}` : `it's 100%20 "é"`;
  const spark = nearkin([...args, "--spark", CLUSTER, "-o", output], { cwd, env });
  expect(single, single.stderr).toMatchObject({ status: 0 });
  expect(spark, spark.stderr).toMatchObject({ status: 0, stdout: "" });
  expect(existsSync(join(cwd, "killed"))).toBe(kill !== undefined);
  const parts = partsOf(join(cwd, output));
  const expected = csvRows(single.stdout).map((row, i) =>
    args[0] === "predict" ? { ...row, row: String(i + 1) } : row,
  );
  const found = parts.flatMap(csvRows);
  const wrong = expected.findIndex((row, i) => JSON.stringify(row) !== JSON.stringify(found[i]));
  expect(JSON.stringify(found[wrong])).toBe(JSON.stringify(expected[wrong]));
  expect(found).toHaveLength(expected.length);
  return { parts, found, notes: spark.stderr };
}

test("predictions are those of one machine, after an executor is killed", () => {
  const files = {
    "known.csv": HEADER + lines(3000, 1).join(""),
    [`${ODD_NAME}.csv`]: `${HEADER + lines(20_000, 2).join("")},,,\ngap,,1,\n`,
  };
  const args = ["predict", "known.csv", `${ODD_NAME}.csv`, "--target", "kind", "-k", "4"];
  const { parts, found } = compare(args, folderWith(files), { kill: "predict" });
  expect(parts.length).toBeGreaterThan(1);
  expect(found.some(({ note }) => /tie/.test(note))).toBe(true);
});

test("predictions from Parquet are those of one machine", () => {
  const { found } = compare(
    ["predict", PARQUET, PARQUET, "--target", "kind", "--exclude", "id", "-k", "3"],
    folderWith(),
  );
  expect(found[0].id).toBe("5853498713190525696");
});

test("neighbours in a folder of files are those of one machine, after an executor is killed", () => {
  const reference = lines(20_000, 3);
  const cwd = folderWith({ "whole.csv": HEADER + reference.join(""), "new.csv": HEADER + lines(6000, 4).join("") });
  mkdirSync(join(cwd, "parts"));
  writeFileSync(join(cwd, "parts/a.csv"), HEADER + reference.slice(0, 15_000).join(""));
  writeFileSync(join(cwd, "parts/b.csv"), HEADER + reference.slice(15_000).join(""));
  const args = ["neighbors", "parts", "new.csv", "-k", "15", "--join"];
  const { found, notes } = compare(args, cwd, { kill: "search", alone: { parts: "whole.csv" } });
  expect(found[0].distance).toBe(found[1].distance);
  expect(notes).toMatch(/Using 3 columns.*after standard scaling/s);
});

test("each row's own neighbours are those of one machine, in a file with decimal commas and gaps", () => {
  const random = seededRandom(5);
  const line = (_, row) => `${Math.floor(60 * random())},5;${row % 999 === 7 ? "NA" : Math.floor(40 * random())}\r\n`;
  const cwd = folderWith({ "points.csv": `\uFEFFa;b\r\n${Array.from({ length: 14_000 }, line).join("")}` });
  const { found } = compare(["neighbors", "points.csv", "-k", "4", "--radius", "0.07", "--missing", "drop"], cwd);
  expect(found.filter(({ query }) => query === "8")).toMatchObject([
    { neighbor: "", note: expect.stringMatching(/missing b/) },
  ]);
});

test("a whitening is fitted on the whole reference", () => {
  const random = seededRandom(6);
  const line = (_, row) => `${row / 100 + random()},${row / 50 + 9 * random()}\n`;
  const cwd = folderWith({ "points.csv": `a,b\n${Array.from({ length: 14_000 }, line).join("")}` });
  const args = ["neighbors", "points.csv", "-k", "2", "--scale", "zca"];
  const expected = csvRows(nearkin(args, { cwd }).stdout);
  expect(nearkin([...args, "--spark", "local[2]", "-o", "out"], { cwd, env: QUICK })).toMatchObject({ status: 0 });
  const found = partsOf(join(cwd, "out")).flatMap(csvRows);
  expect(found.map(({ neighbor }) => neighbor).join()).toBe(expected.map(({ neighbor }) => neighbor).join());
  expect(Math.max(...found.map(({ distance }, i) => Math.abs(distance / expected[i].distance - 1)))).toBeLessThan(1e-9);
});

test("a failed job names the cell, and leaves no output", () => {
  const cwd = folderWith({ "known.csv": "x,y\n1,a\n2,a\n8,b\n", "new.csv": `x\n${"1.5\n".repeat(50_000)}oops\n` });
  const args = ["predict", "known.csv", "new.csv", "--target", "y", "--spark", "local[2]", "-o", "out"];
  const { status, stderr } = nearkin(args, { cwd, env: QUICK });
  expect(stderr).toMatch(/error: .*"oops".*row 50001 of .*new\.csv|error: .*row 50001 of .*new\.csv.*"oops"/);
  expect(status).toBe(1);
  expect(readdirSync(cwd).sort()).toEqual(["known.csv", "new.csv"]);
});
