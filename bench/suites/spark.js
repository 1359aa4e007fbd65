// What --spark costs on the same cores. These rows are there to be lost.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NEARKIN } from "../harness/contenders.js";
import { clusters, rowAt } from "../harness/data.js";

const COLUMNS = [..."abcdefgh"];

function writeTables(folder, known, asked) {
  const matrix = clusters(known + asked, COLUMNS.length);
  const lines = Array.from({ length: matrix.rows }, (_, row) =>
    Array.from(rowAt(matrix, row), (x) => x.toFixed(4)).join(),
  );
  writeFileSync(join(folder, "known.csv"), [COLUMNS, ...lines.slice(0, known)].join("\n"));
  writeFileSync(join(folder, "new.csv"), [COLUMNS, ...lines.slice(known)].join("\n"));
}

function workload(name, known, asked, [command, ...flags], answerField) {
  const words = [...NEARKIN, command, "known.csv", "new.csv", "-k", "5", ...flags];
  const answersIn = (path) =>
    readFileSync(path, "utf8")
      .split("\n", 41)
      .slice(1)
      .map((line) => Number(line.split(",")[answerField]));
  return {
    name: `Spark ${command}, ${name}`,
    data(folder) {
      if (!process.env.SPARK_HOME && spawnSync("which", ["spark-sql"]).status !== 0) return undefined;
      writeTables(folder, known, asked);
      return {};
    },
    ours: {
      command: () => ["sh", "-c", 'rm -rf parts && exec "$@"', "sh", ...words, "--spark", "local[2]", "-o", "parts"],
      answer: (folder) => answersIn(join(folder, "parts", readdirSync(join(folder, "parts")).sort()[1])),
    },
    peers: {
      "without Spark": {
        command: () => [...words, "-o", "one.csv"],
        answer: (folder) => answersIn(join(folder, "one.csv")),
      },
    },
  };
}

export default [
  workload("100 rows", 100, 100, ["predict", "--target", "h"], 8),
  workload("1M rows from 10k", 10_000, 1e6, ["predict", "--target", "h"], 8),
  workload("100 rows", 100, 100, ["neighbors"], 3),
  workload("200k rows in 200k", 200_000, 200_000, ["neighbors"], 3),
];
