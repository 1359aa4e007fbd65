import type { Command } from "commander";
import { addExamples, addFlags, type Flags, READ_FLAGS } from "../flags.js";
import { readReference } from "../input.js";
import { writeOutput } from "../output.js";

export function define(command: Command): void {
  command
    .description("Show how a file is read.")
    .argument("<file>", "the table, or - for standard input")
    .action(inspect);
  addFlags(command, "output", "json", ...READ_FLAGS);
  addExamples(command, "nearkin inspect birds.csv");
}

async function inspect(file: string, flags: Flags): Promise<void> {
  const { rows, format, columns } = await readReference(file, flags);
  const report = { format, rows, columns: columns.map(({ name, type, missing }) => ({ name, type, missing })) };
  await writeOutput(flags.output, `${JSON.stringify(report)}\n`);
}
