import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import Papa from "papaparse";

const text = readFileSync(createRequire(import.meta.url).resolve("@observablehq/sample-datasets/penguins.csv"), "utf8");
const measured = (cell) => (cell === "NaN" ? null : Number(cell));
const rows = Papa.parse(text.trim())
  .data.slice(1)
  .map(([species, island, billLength, billDepth, flipperLength, mass, sex]) => [
    species,
    island,
    ...[billLength, billDepth, flipperLength, mass].map(measured),
    sex.toLowerCase() || null,
  ]);

// The package sorts the species by name. Restore the published order, so that row numbers match other tools'.
const SPECIES = ["Adelie", "Gentoo", "Chinstrap"];
rows.sort(([a], [b]) => SPECIES.indexOf(a) - SPECIES.indexOf(b));

writeFileSync(
  "src/data/penguins.generated.ts",
  `import type { PenguinRow } from "./penguins.js";\n\nexport const ROWS: PenguinRow[] = ${JSON.stringify(rows)};\n`,
);
