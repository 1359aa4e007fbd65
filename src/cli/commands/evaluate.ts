import { basename } from "node:path";
import type { Command } from "commander";
import { evaluate } from "../../models/evaluate.js";
import { evaluationText } from "../evaluation-text.js";
import { addExamples, addFlags, READ_FLAGS } from "../flags.js";
import { readReference } from "../input.js";
import { note, workOptions } from "../messages.js";
import { addFitFlags, addValidationFlags, evaluateOptions, type ValidationFlags } from "../models.js";
import { writeOutput, writesJson } from "../output.js";

interface EvaluateFlags extends ValidationFlags {
  importance?: boolean;
  report?: string;
}

export function define(command: Command): void {
  command
    .description("Score predictions on rows that the model has not seen.")
    .argument("<file>", "the rows to learn from, or - for standard input")
    .option("--importance", "measure how much each column matters (--tune does so too)")
    .option("--report <page>", "also write a report with pictures, as one HTML file")
    .action(run);
  addFlags(addFitFlags(addValidationFlags(command)), "threads", "output", "json", ...READ_FLAGS);
  addExamples(
    command,
    "nearkin evaluate birds.csv --target species",
    "nearkin evaluate birds.csv --target species --tune --report report.html",
    "nearkin evaluate birds.csv --target body_mass_g --group nest --json",
  );
}

async function run(file: string, flags: EvaluateFlags): Promise<void> {
  const data = await readReference(file, flags);
  const options = { ...(await evaluateOptions(data, flags)), importance: flags.importance, threads: flags.threads };
  const evaluation = evaluate(data, { ...options, ...workOptions(flags, "Scoring") });
  note(...evaluation.notes);
  await writeOutput(flags.output, writesJson(flags) ? `${JSON.stringify(evaluation)}\n` : evaluationText(evaluation));
  if (flags.report === undefined) return;
  const { reportPage } = await import("../../page/report.js");
  const args = process.argv.slice(2);
  await writeOutput(
    flags.report,
    reportPage({ evaluation, data, test: options.test, options, source: basename(file), args }),
  );
  note(`Wrote ${flags.report}.`);
}
