import type { Command } from "commander";
import { type OutlierOptions, scoreOutliers } from "../../analysis/outliers.js";
import { withAdded } from "../../io/write.js";
import { addExamples, addFlags, FEATURE_FLAGS, type Flags, featureOptions, READ_FLAGS } from "../flags.js";
import { readInput, readReference } from "../input.js";
import { note, workOptions } from "../messages.js";
import { writeRows } from "../output.js";

export function define(command: Command): void {
  command
    .description("Score how unusual each row is: the rows of FILE among themselves, or those of NEW against FILE.")
    .argument("<file>", "the table, or - for standard input")
    .argument("[new]", "rows to score against the table")
    .option("--method <method>", "lof, the local outlier factor (default), or distance, to the k-th nearest row")
    .action(outliers);
  addFlags(command, "k", "id", ...FEATURE_FLAGS, "threads", "output", "json", ...READ_FLAGS);
  addExamples(command, "nearkin outliers birds.csv", "nearkin outliers known.csv new.csv --method distance -k 5");
}

async function outliers(
  file: string,
  fresh: string | undefined,
  flags: Flags & Pick<OutlierOptions, "method">,
): Promise<void> {
  const table = await (fresh === undefined ? readInput : readReference)(file, flags);
  const queries = fresh === undefined ? undefined : await readInput(fresh, flags);
  const { method, k, id } = flags;
  const options = { ...featureOptions(flags), method, k, id, queries, ...workOptions(flags, "Searching") };
  const { scores, notes } = scoreOutliers(table, options);
  note(...notes);
  const columns = withAdded((queries ?? table).columns, [{ name: "score", cell: (row) => scores[row] }]);
  await writeRows(flags, (write) => write(scores.length, columns));
}
