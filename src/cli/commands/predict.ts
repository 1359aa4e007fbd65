import type { Command } from "commander";
import { NearkinError } from "../../core/errors.js";
import { counted } from "../../core/words.js";
import { openSource, type Source } from "../../io/source.js";
import { withAdded } from "../../io/write.js";
import { answerColumns, explainRows } from "../../models/answer-columns.js";
import type { Model } from "../../models/types.js";
import { checkCoverage } from "../../models/uncertainty.js";
import { CellColumn } from "../../table/cell-column.js";
import { findColumn } from "../../table/find.js";
import type { Table } from "../../table/table.js";
import { explanationText } from "../explanation-text.js";
import { addExamples, addFlags, READ_FLAGS, realNumber } from "../flags.js";
import { readBatches } from "../input.js";
import { note } from "../messages.js";
import { addFitFlags, type FitFlags, modelFrom, point } from "../models.js";
import { writeOutput, writeRows, writesJson } from "../output.js";
import { addSparkFlags, type SparkFlags } from "../spark-flags.js";

interface PredictFlags extends FitFlags, SparkFlags {
  at?: Map<string, string>;
  explain?: boolean;
  coverage?: number;
}

/** An explanation is many times the size of its row. */
const EXPLAINED_A_BATCH = 2000;

export function define(command: Command): void {
  command
    .description(
      "Write the new rows with a prediction, a confidence and a note. Numbers get a spread, and no confidence.",
    )
    .argument("<train>", "the rows to learn from, or a model from nearkin fit")
    .argument("[new]", "the rows to predict, or - for standard input")
    .option("--at <values>", "predict one point, given as a=1,b=2, in place of a file", point)
    .option("--explain", "add the neighbours, their votes, and each column's share of the distance")
    .option("--coverage <share>", "add label sets or intervals that hold the truth this often, such as 0.9", realNumber)
    .action(predict);
  addFlags(addFitFlags(command), "threads", "output", "json", ...READ_FLAGS);
  addSparkFlags(command, ["at"]);
  addExamples(
    command,
    "nearkin predict known.csv new.csv --target species -o predicted.csv",
    "nearkin predict known.csv --target species --at bill_length_mm=45,flipper_length_mm=211 --explain",
    "nearkin predict birds.model new.csv --coverage 0.9",
  );
}

async function predict(train: string, file: string | undefined, flags: PredictFlags): Promise<void> {
  const { at, explain, coverage, threads } = flags;
  if ((file === undefined) === (at === undefined)) {
    throw new NearkinError("BAD_OPTION", "Give either a file of new rows or one point with --at, as in --at x=1,y=2.");
  }
  if (coverage !== undefined) checkCoverage(coverage);
  // A wrong path should not cost a whole fit first.
  const input = file === undefined || file === "-" || flags.spark ? file : await openSource(file);
  const model = await modelFrom(train, flags, at && [...at.keys()]);
  if (flags.spark)
    return (await import("../spark.js")).predictOnSpark(model, file as string, { explain, coverage }, flags);
  const nested = writesJson(flags);
  if (at && explain && !nested && flags.output === undefined) {
    const [explanation] = explainRows(model, pointTable(model, at), { coverage, threads });
    return writeOutput(undefined, explanationText(model, explanation, coverage));
  }
  const batches = at
    ? [pointTable(model, at)]
    : readBatches(input as string | Source, flags, (explain && EXPLAINED_A_BATCH) || undefined);
  let unanswered = 0;
  await writeRows(flags, async (write) => {
    for await (const batch of batches) {
      const answers = answerColumns(model, batch, { explain, nested, coverage, threads });
      for (let row = 0; row < batch.rows; row++) if (answers[0].cell(row) === null) unanswered++;
      write(batch.rows, withAdded(batch.columns, answers));
    }
  });
  if (unanswered > 0) note(`${counted(unanswered, "row")} got no prediction. The note column says why.`);
}

/** One row of the model's features, with a gap for each that was not given. */
function pointTable({ features }: Model, at: Map<string, string>): Table {
  const values = new Map<string, string | null>(features.map((name) => [name, null]));
  const place = (): string => "the point given with --at";
  const tableOf = (source: string): Table => ({
    rows: 1,
    columns: [...values].map(([name, value]) => new CellColumn(name, [value], { place })),
    source,
    place,
  });
  const blank = tableOf("the model's features");
  for (const [name, value] of at) values.set(findColumn(blank, name).name, value);
  return tableOf("--at");
}
