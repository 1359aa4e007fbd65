// nearkin/io beside pandas with its default engines. Python saves the files, so without it these are skipped.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readTable } from "../../dist/io.js";
import { PYTHON } from "../harness/contenders.js";

const SCRIPT = fileURLToPath(new URL("../peers/files.py", import.meta.url));

const saved = (file) => (folder) => (spawnSync(PYTHON, [SCRIPT, join(folder, file)]).status === 0 ? {} : undefined);

/** Columns are typed when first used, so each is used. */
function reading(name, file) {
  const run = async (_, folder) =>
    (await readTable(join(folder, file))).columns.map((column) =>
      column.type === "text" ? column.categories() : column.numbers(),
    );
  return {
    name,
    target: 1,
    data: saved(file),
    ours: { run, answer: (columns) => columns[1].slice(-100) },
    peers: { pandas: { python: "files.py:read" } },
  };
}

export default [
  reading("Read CSV, 1M × 7", "long.csv"),
  reading("Read CSV, 300k × 7, every cell quoted", "quoted.csv"),
  reading("Read CSV, 1,000 × 5,000", "wide.csv"),
  reading("Read JSON Lines, 300k × 7", "lines.jsonl"),
  reading("Read xlsx, 30k × 7", "book.xlsx"),
  reading("Read Parquet, 1M × 7", "long.parquet"),
];
