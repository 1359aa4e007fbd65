import type { Command } from "commander";
import { counted } from "../../core/words.js";
import { PENGUINS_CREDIT, penguins } from "../../data/penguins.js";
import { formatCsv } from "../../io/write.js";
import { describeEvaluation, percent } from "../../models/describe.js";
import { evaluate } from "../../models/evaluate.js";
import { fitClassifier } from "../../models/fit.js";
import { reportPage } from "../../page/report.js";
import { tableFromObjects } from "../../table/build.js";
import { addExamples } from "../flags.js";
import { writeOutput } from "../output.js";

const BIRD = { bill_length_mm: 45, flipper_length_mm: 211 };

export function define(command: Command): void {
  command
    .description("Score a model of the built-in Palmer penguins, predict a new one's species, and write a report.")
    .option("--report <page>", "where to write the report", "nearkin-demo.html")
    .option("--csv", "only write the penguins to standard output, to try other commands on")
    .action(demo);
  addExamples(command, "nearkin demo", "nearkin demo --csv > penguins.csv");
}

async function demo({ report, csv }: { report: string; csv?: boolean }): Promise<void> {
  const data = tableFromObjects(penguins, "the penguins");
  if (csv) return writeOutput(undefined, formatCsv(data.rows, data.columns));

  const evaluation = evaluate(data, { target: "species" });
  const [score, , baseline] = describeEvaluation(evaluation);
  const model = fitClassifier(penguins, { target: "species", features: ["bill_length_mm", "flipper_length_mm"] });
  const { prediction, confidence, neighbors } = model.explain(BIRD);
  const source = "the Palmer penguins";
  await writeOutput(
    report,
    reportPage({ evaluation, data, options: {}, source, args: ["demo"], credit: PENGUINS_CREDIT }),
  );
  const at = Object.entries(BIRD).map((entry) => entry.join("="));
  await writeOutput(
    undefined,
    `Which species is a penguin? nearkin asks the most similar of ${counted(data.rows, "measured bird")}.

A fair score
  ${score}
  ${baseline}

A prediction
  A bird with a ${BIRD.bill_length_mm} mm bill and ${BIRD.flipper_length_mm} mm flippers is a ${prediction},
  by ${percent(confidence ?? 0)} of the votes of the ${neighbors.length} birds most like it.

A report with pictures
  Open ${report} in a browser.

Try next (in a clone, put npx before each)
  nearkin explore -o nearkin-explorer.html      change k and the axes in a browser
  nearkin demo --csv > penguins.csv             then do as you would with your own file:
  nearkin evaluate penguins.csv --target species
  nearkin predict penguins.csv --target species --at ${at.join(",")}
  nearkin plot landscape penguins.csv --target species -o landscape.png

${PENGUINS_CREDIT}
`,
  );
}
