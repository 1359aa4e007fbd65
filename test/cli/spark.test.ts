// What --spark does before Spark starts. The jobs themselves are run in test/spark.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, nearkin } from "./run.js";

function neighbors(...args) {
  const cwd = folderWith({ "a'; --.csv": "x\n1\n2\n" });
  const env = { SPARK_HOME: join(cwd, "no-spark"), TMPDIR: cwd };
  return { cwd, ...nearkin(["neighbors", "a'; --.csv", ...args], { cwd, env }) };
}

test.each(["local", "yarn"])("a missing Spark gets a way to install it, with the master %s", (master) => {
  const { status, stderr, cwd } = neighbors("--spark", master, "-o", "out");
  expect(stderr).toMatch(/micromamba create .* pyspark/);
  expect(status).toBe(1);
  expect(readdirSync(cwd)).toHaveLength(1);
});

test("the job can be printed, and a path stays text in it", () => {
  const { status, stdout, stderr } = neighbors("--spark", "local[2]", "--spark-print", "-o", "hdfs://store/out");
  expect(status).toBe(0);
  expect(stdout).toContain("a\\u0027\\u003b -\\u002d.csv'");
  expect(stdout).toContain("LOCATION 'hdfs://store/out'");
  const [, folder] = /^cd (\S+) && .*--master 'local\[2\]' .*ui\.enabled=false/m.exec(stderr);
  expect(readFileSync(join(folder, "job.sql"), "utf8")).toBe(stdout);
});

test.each([
  [["--spark", "local"], /Name a new one with -o/],
  [["--spark", "local", "-o", "."], /folder/],
  [["--spark", "local", "-o", "out", "--json"], /cannot be used with/],
  [["--spark", "local", "-o", "out", "--metric", "cosin"], /Did you mean "cosine"/],
  [["--spark-print"], /master/],
])("%j is refused", (args, message) => {
  expect(neighbors(...args).stderr).toMatch(message);
});
