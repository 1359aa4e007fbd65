import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fitClassifier } from "../../dist/index.js";
import { NEARKIN, PYTHON } from "../harness/contenders.js";
import { asArrays, clusters, normalSource, rowAt, tabulate } from "../harness/data.js";

const SCRIPT = fileURLToPath(new URL("../peers/models.py", import.meta.url));
const PENGUINS = new URL("../../node_modules/@observablehq/sample-datasets/penguins.csv", import.meta.url);
/** Odd, so that two classes never tie and both programs must agree. */
const K = 11;

/** Overlapping clusters, in stripes of classes with ragged edges. */
function labelled(count, columns, classes) {
  const rows = clusters(count, columns, { apart: 2 });
  const normal = normalSource(9);
  const classOf = ([x, y]) => Math.abs(Math.floor((x + y + 0.3 * normal()) / 2)) % classes;
  return { rows, labels: tabulate(count, 1, (row) => classOf(rowAt(rows, row))) };
}

function writeLabelled(trainRows, newRows, columns) {
  return (folder) => {
    const { rows, labels } = labelled(trainRows + newRows, columns, 2);
    const header = Array.from({ length: columns }, (_, i) => `x${i}`).join();
    const lines = asArrays(rows).map((row) => row.map((value) => value.toFixed(5)).join());
    const known = lines.slice(0, trainRows).map((line, i) => `${line},${labels.data[i] ? "Gentoo" : "Adelie"}`);
    writeFileSync(join(folder, "train.csv"), `${header},species\n${known.join("\n")}\n`);
    writeFileSync(join(folder, "new.csv"), `${header}\n${lines.slice(trainRows).join("\n")}\n`);
    return {};
  };
}

/** The species and the four measurements, of the birds that have them all. */
function writePenguins(folder) {
  const rows = readFileSync(PENGUINS, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","))
    .map(([species, , ...rest]) => [...rest.slice(0, 4), species])
    .filter(([length], i) => i === 0 || Number(length) > 0);
  writeFileSync(join(folder, "train.csv"), rows.join("\n"));
  writeFileSync(join(folder, "new.csv"), rows.map((row) => row.slice(0, 4)).join("\n"));
  return {};
}

function firstPredictions(folder) {
  const [header, ...lines] = readFileSync(join(folder, "out.csv"), "utf8").split("\n", 301);
  const column = header.split(",").indexOf("prediction");
  return lines.map((line) => line.split(",")[column].charCodeAt(0));
}

/** The script is always given k. Where nearkin has to choose it, their answers are not compared. */
function predict(name, target, data) {
  return [true, false].map((given) => {
    const answer = given ? firstPredictions : undefined;
    const flags = ["--target", "species", "-o", "out.csv", ...(given ? ["-k", String(K)] : [])];
    return {
      name: `nearkin predict, ${name}, k ${given ? "given" : "chosen"}`,
      target,
      data,
      ours: { command: () => [...NEARKIN, "predict", "train.csv", "new.csv", ...flags], answer },
      peers: {
        "pandas + scikit-learn": {
          command: () => [PYTHON, SCRIPT, "train.csv", "new.csv", "species", String(K), "out.csv"],
          answer,
        },
      },
    };
  });
}

export default [
  {
    name: "Choose k from 1 to 30, 20k × 16",
    target: 50,
    data: () => labelled(20_000, 16, 5),
    ours: { run: ({ rows, labels }) => fitClassifier(rows, { target: labels.data }) },
    peers: { GridSearchCV: { python: "models.py:grid_search" } },
  },
  ...predict("penguins", 5, writePenguins),
  ...predict("1M new rows × 4 from 10k", 2, writeLabelled(10_000, 1_000_000, 4)),
  ...predict("1k new rows × 4 from 1M", 2, writeLabelled(1_000_000, 1000, 4)),
];
