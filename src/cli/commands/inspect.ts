import type { Command } from "commander";
import { NearkinError } from "../../core/errors.js";
import { counted } from "../../core/words.js";
import { describeGapCodes } from "../../features/gap-codes.js";
import { profileOf } from "../../features/roles.js";
import { planFeatures } from "../../features/select.js";
import { chooseTask } from "../../features/task.js";
import { findColumn } from "../../table/find.js";
import type { Column, Table } from "../../table/table.js";
import { addExamples, addFlags, FEATURE_FLAGS, type Flags, featureOptions, READ_FLAGS } from "../flags.js";
import { readReference } from "../input.js";
import { note, printable } from "../messages.js";
import { writeOutput, writesJson } from "../output.js";
import { textTable } from "../text-table.js";

const EXAMPLES = 3;

export function define(command: Command): void {
  command
    .description("Show how a file is read, and which of its columns a model would use.")
    .argument("<file>", "the table, or - for standard input")
    .action(inspect);
  addFlags(command, "target", "id", ...FEATURE_FLAGS, "output", "json", ...READ_FLAGS);
  addExamples(command, "nearkin inspect birds.csv --target species", "nearkin inspect survey.xlsx --sheet 2 --na -999");
}

async function inspect(file: string, flags: Flags): Promise<void> {
  const table = await readReference(file, flags);
  const { source, format, rows, notes } = table;
  const problems = new Map(table.columns.flatMap(problemIn));
  const uses = usesOf(table, flags, [...problems.keys()]);
  const columns = table.columns.map((column) => {
    const { name, type, missing } = column;
    return {
      name,
      type,
      missing,
      use: uses.get(column) ?? "unused",
      examples: examplesOf(column, rows),
      problem: problems.get(column),
    };
  });
  note(...problems.values());
  if (writesJson(flags)) {
    const report = { format, rows, header: !table.headerless, columns, notes };
    return writeOutput(flags.output, `${JSON.stringify(report, null, 2)}\n`);
  }
  const title = `${source} (${format}), ${counted(rows, "row")} and ${counted(columns.length, "column")}`;
  const lines = columns.map(({ name, type, missing, use, examples }, i) => [
    i + 1,
    name,
    type,
    missing,
    use,
    examples.join(" | "),
  ]);
  await writeOutput(
    flags.output,
    `${printable(textTable(title, [["#", "name", "type", "gaps", "use", "first values"], ...lines]))}\n`,
  );
}

/** A stray word stops a model, but here it is one of the things to show. */
function problemIn(column: Column): [Column, string][] {
  try {
    if (column.type === "number") column.numbers();
    return [];
  } catch (error) {
    if (error instanceof NearkinError) return [[column, error.message]];
    throw error;
  }
}

function usesOf(table: Table, flags: Flags, faulty: Column[]): Map<Column, string> {
  const uses = new Map(faulty.map((column) => [column, "needs correcting"]));
  if (flags.id !== undefined) uses.set(findColumn(table, flags.id), "row names");
  const target = flags.target === undefined ? undefined : findColumn(table, flags.target);
  if (target && !uses.has(target)) uses.set(target, `target (${chooseTask(target)})`);
  try {
    const options = {
      ...featureOptions(flags),
      exclude: [...(flags.exclude ?? []), ...faulty.map(({ name }) => name)],
    };
    const reserved = [...uses.keys()].filter((column) => !faulty.includes(column));
    const {
      features,
      leftOut,
      suspects = [],
    } = planFeatures(table, options, reserved, (column) => profileOf(column, table.rows));
    note(...describeGapCodes(suspects));
    for (const { name, kind, labels } of features) {
      uses.set(
        findColumn(table, name),
        `feature (${labels ? counted(labels.length, "category", "categories") : kind})`,
      );
    }
    for (const { name, reason } of leftOut) uses.set(findColumn(table, name), `left out (${reason})`);
  } catch (error) {
    // A table with nothing to compare was still read, and that is what was asked about.
    if (!(error instanceof NearkinError && error.code === "BAD_SHAPE")) throw error;
    note(error.message);
  }
  return uses;
}

function examplesOf(column: Column, rows: number): string[] {
  const examples = new Set<string>();
  for (let row = 0; row < Math.min(rows, 20_000) && examples.size < EXAMPLES; row++) {
    const text = String(column.cell(row) ?? "").trim();
    if (text !== "") examples.add(text);
  }
  return [...examples];
}
