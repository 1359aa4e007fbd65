import type { Command } from "commander";
import { NearkinError } from "../../core/errors.js";
import { type Float64Matrix, rowOf } from "../../core/matrix.js";
import { checkChoice } from "../../core/options.js";
import { counted, listed } from "../../core/words.js";
import { fitEncoder } from "../../features/encoder.js";
import { judge, profileOf } from "../../features/roles.js";
import { candidateColumns, selectFeatures } from "../../features/select.js";
import type { Selection } from "../../features/types.js";
import { likeColumn } from "../../io/write.js";
import { minmaxRows } from "../../scaling/columnwise.js";
import { fitMatrixScaler, isColumnwise, SCALE_METHODS, type ScaleMethod } from "../../scaling/scaler.js";
import { findColumn } from "../../table/find.js";
import type { Cell, Column, Table } from "../../table/table.js";
import { addExamples, addFlags, type Flags, nameList, READ_FLAGS } from "../flags.js";
import { readInput } from "../input.js";
import { note, workOptions } from "../messages.js";
import { writeRows, writesJson } from "../output.js";

interface ScaleFlags extends Flags {
  method?: string;
  rows?: boolean;
}

export function define(command: Command): void {
  command
    .description("Write the table with its measurements scaled or whitened, and its other columns as they were.")
    .argument("<file>", "the table, or - for standard input")
    .option("--method <method>", `${SCALE_METHODS.join(", ")} (default: standard)`)
    .option("--rows", "stretch each row from 0 to 1 on its own, as for images")
    .option("--features <columns>", "the columns to scale (default: all numbers but identifiers)", nameList)
    .option("--exclude <columns>", "columns to leave as they are", nameList)
    .option("-t, --target <column>", "a column to be predicted, which is left as it is")
    .action(scale);
  addFlags(command, "id", "threads", "output", "json", ...READ_FLAGS);
  addExamples(
    command,
    "nearkin scale wine.csv --method zca --exclude class -o white.csv",
    "nearkin scale images.npy --rows",
  );
}

async function scale(file: string, flags: ScaleFlags): Promise<void> {
  const method = checkChoice(flags.method ?? (flags.rows ? "minmax" : "standard"), SCALE_METHODS, "method");
  if (flags.rows && method !== "minmax")
    throw new NearkinError("BAD_OPTION", "--rows goes with minmax alone. Leave out --method.");
  const table = await readInput(file, flags);
  const chosen = measurements(table, flags);
  const selection = selectFeatures(table, { features: chosen.map(({ name }) => name), scale: "none" });
  const scaled = selection.features.map(({ name }) => findColumn(table, name));
  const { data, columns: width } = scaleValues(selection, method, flags);

  const position = new Map(scaled.map((column, i) => [column, i]));
  const names = (columns: readonly Column[]): string => listed(columns.map(({ name }) => name));
  note(`Scaled by ${method}${flags.rows ? " along rows" : ""}: ${names(scaled)}.`);
  if (width < table.columns.length)
    note(`Left as they were: ${names(table.columns.filter((column) => !position.has(column)))}.`);
  if (method.startsWith("pca"))
    note("The scaled columns now hold the principal components, largest first, whatever their names.");
  // In CSV a gap keeps its spelling.
  const asJson = writesJson(flags);
  const columns = table.columns.map((column) => {
    const i = position.get(column);
    if (i === undefined) return column;
    const cell = (row: number): Cell | null =>
      Number.isNaN(data[row * width + i]) && !asJson ? column.cell(row) : data[row * width + i];
    return { ...likeColumn(column), cell };
  });
  await writeRows(flags, (write) => write(table.rows, columns));
}

function measurements(table: Table, flags: Flags): Column[] {
  const reserved = [flags.target, flags.id].flatMap((name) => (name === undefined ? [] : findColumn(table, name)));
  const candidates = candidateColumns(table, flags, reserved);
  // Throws at the first word in a column that was asked for.
  if (flags.features) return candidates.filter((column) => column.numbers());
  const chosen = candidates.filter((column) => {
    if (column.type !== "number" || column === table.rowNames) return false;
    // Judged as for the cosine, to which a constant column belongs too.
    const verdict = judge(profileOf(column, table.rows), "cosine");
    return "kind" in verdict && verdict.kind === "number";
  });
  if (chosen.length > 0) return chosen;
  throw new NearkinError(
    "BAD_SHAPE",
    `There is no column of measurements in ${table.source}. Name some with --features.`,
  );
}

/** One row for each of the table's, with NaN where a gap stays. */
function scaleValues(selection: Selection, method: ScaleMethod, flags: ScaleFlags): Float64Matrix {
  const { values } = selection;
  const result = { ...values, data: values.data.slice() };
  if (isColumnwise(method) && !flags.rows) {
    const work = { threads: flags.threads };
    fitMatrixScaler(values, method, true, work).apply(result, work);
    return result;
  }
  // Each result now draws on its whole row, so gaps are filled first.
  const plan = { ...selection, scale: flags.rows ? "none" : method } as const;
  const { matrix, rows, filled } = fitEncoder(plan, undefined, workOptions(flags, "Filling gaps")).training;
  if (filled > 0) note(`Filled the gaps in ${counted(filled, "row")} from the nearest rows.`);
  const scaled = flags.rows ? minmaxRows(matrix) : matrix;
  if (rows.length === values.rows) return scaled;
  for (let i = 0; i < rows.length; i++) result.data.set(rowOf(scaled, i), rows[i] * result.columns);
  return result;
}
