import type { Command } from "commander";
import { findFills, type ImputeOptions } from "../../analysis/impute.js";
import { likeColumn, type OutputColumn } from "../../io/write.js";
import type { Cell, Column } from "../../table/table.js";
import { addExamples, addFlags, type Flags, READ_FLAGS } from "../flags.js";
import { readInput } from "../input.js";
import { note, workOptions } from "../messages.js";
import { writeRows } from "../output.js";

export function define(command: Command): void {
  command
    .description("Fill each gap from the nearest rows that have that column. Every other cell comes out as it came in.")
    .argument("<file>", "the table, or - for standard input")
    .option("--scale <method>", "how columns are weighed: standard (default), minmax, robust or none")
    .action(impute);
  addFlags(command, "k", "features", "exclude", "id", "threads", "output", "json", ...READ_FLAGS);
  addExamples(command, "nearkin impute birds.csv -o filled.csv");
}

async function impute(file: string, flags: Flags & Pick<ImputeOptions, "scale">): Promise<void> {
  const table = await readInput(file, flags);
  const { k, scale, features, exclude, id } = flags;
  const { fills, notes } = findFills(table, { k, scale, features, exclude, id, ...workOptions(flags, "Filling") });
  note(...notes);
  const columns = table.columns.map((column) => withFills(column, fills.get(column)));
  await writeRows(flags, (write) => write(table.rows, columns));
}

function withFills(column: Column, fills?: Map<number, Cell>): OutputColumn {
  if (!fills) return column;
  // The last digits of a mean are rounding: 4.3999999999999995.
  const tidy = (cell?: Cell): Cell | undefined => (typeof cell === "number" ? Number(cell.toPrecision(14)) : cell);
  return {
    ...likeColumn(column),
    type: column.type,
    cell: (row) => tidy(fills.get(row)) ?? column.cell(row),
    numbers: () => column.numbers().map((value, row) => (tidy(fills.get(row)) as number) ?? value),
  };
}
