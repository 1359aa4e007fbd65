import type { Command } from "commander";
import { saveModel } from "../../models/model-file.js";
import { addExamples, addFlags, READ_FLAGS } from "../flags.js";
import { readReference } from "../input.js";
import { note } from "../messages.js";
import { addFitFlags, type FitFlags, fitTable } from "../models.js";
import { writeOutput } from "../output.js";

export function define(command: Command): void {
  command
    .description("Fit a model and save it for nearkin predict. The model file contains the training rows.")
    .argument("<file>", "the rows to learn from, or - for standard input")
    .requiredOption("-o, --output <model>", "the model file to write")
    .action(fit);
  addFlags(addFitFlags(command), "threads", ...READ_FLAGS);
  addExamples(command, "nearkin fit known.csv --target species -o birds.model", "nearkin predict birds.model new.csv");
}

async function fit(file: string, flags: FitFlags): Promise<void> {
  const model = fitTable(await readReference(file, flags), flags);
  await writeOutput(flags.output, saveModel(model));
  if (flags.output !== "-") note(`Saved ${flags.output}. It contains the training rows.`);
}
