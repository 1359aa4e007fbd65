import { readFileSync } from "node:fs";
import { fitClassifier } from "../../dist/index.js";
import { landscape } from "../../dist/plot.js";
import { asArrays, tabulate } from "../harness/data.js";

const SPECIES = ["Adelie", "Chinstrap", "Gentoo"];
const GRID = { x: "bill", y: "flipper", xRange: [35, 59.8], yRange: [170, 229.8], step: 0.2 };

/** Bill length, flipper length and species, of the 333 birds with no gap. */
function penguins() {
  const file = new URL("../../node_modules/@observablehq/sample-datasets/penguins.csv", import.meta.url);
  const lines = readFileSync(file, "utf8").trim().split(/\r?\n/).slice(1);
  const birds = lines.map((line) => line.split(",")).filter((cells) => /MALE/i.test(cells[6]));
  const rows = birds.map((cells) => [Number(cells[2]), Number(cells[4]), SPECIES.indexOf(cells[0])]);
  return { birds: tabulate(rows.length, 3, (row, column) => rows[row][column]) };
}

/** Both sides fit their model before the timing starts. */
function contender(ties) {
  return {
    prepare: (data) => {
      const birds = asArrays(data.birds).map(([bill, flipper, code]) => ({ bill, flipper, species: SPECIES[code] }));
      return { birds, model: fitClassifier(birds, { target: "species", k: 10, scale: "none", ties }) };
    },
    run: ({ birds, model }) => landscape(model, birds, GRID),
    answer: ({ predictions }) => SPECIES.map((species) => predictions.filter((label) => label === species).length),
  };
}

export default [
  { name: "Penguin landscape, 37,500 points (aim: under 50 ms)", data: penguins, ours: contender("share") },
  {
    name: "The same landscape, with scikit-learn's tie rule",
    target: 2,
    data: penguins,
    ours: contender("first"),
    peers: { "scikit-learn": { python: "pictures.py:landscape" } },
    // Which of several rows at the k-th distance scikit-learn takes depends on its tree.
    tolerance: 0.005,
  },
];
