import type { Command } from "commander";
import { sliceRows } from "../../core/matrix.js";
import { counted } from "../../core/words.js";
import { fitEncoder } from "../../features/encoder.js";
import { nameColumn } from "../../features/roles.js";
import { describeSelection, selectFeatures } from "../../features/select.js";
import { cdist } from "../../metrics/pairwise.js";
import { findColumn } from "../../table/find.js";
import { addExamples, addFlags, FEATURE_FLAGS, type Flags, featureOptions, READ_FLAGS } from "../flags.js";
import { readReference } from "../input.js";
import { note, progress, workOptions } from "../messages.js";
import { writeRows } from "../output.js";

/** How many distances are held at once. */
const BLOCK = 2 ** 21;

export function define(command: Command): void {
  command
    .description("Write the square matrix of distances between rows, with their names along the top and the side.")
    .argument("<file>", "the table, or - for standard input")
    .action(distances);
  addFlags(command, "id", ...FEATURE_FLAGS, "threads", "output", "json", ...READ_FLAGS);
  addExamples(
    command,
    "nearkin distances sites.csv --metric braycurtis -o matrix.csv",
    "nearkin distances towns.csv --lat lat --lon lon --id town",
  );
}

async function distances(file: string, flags: Flags): Promise<void> {
  const table = await readReference(file, flags);
  const given = flags.id === undefined ? undefined : findColumn(table, flags.id);
  const selection = selectFeatures(table, featureOptions(flags), given ? [given] : []);
  const { metric, scale, training } = fitEncoder(selection, undefined, workOptions(flags, "Filling gaps"));
  const { matrix, rows, filled } = training;
  note(...describeSelection(selection));
  if (scale !== "none") note(`Scaled by ${scale}; --scale none takes the numbers as given.`);
  if (filled > 0) note(`Filled the gaps in ${counted(filled, "row")} from the nearest rows.`);
  if (rows.length < table.rows) {
    const gapAt = rows.findIndex((row, i) => row !== i);
    const row = gapAt < 0 ? rows.length : gapAt;
    note(
      `Left out ${counted(table.rows - rows.length, "row")}, such as ${table.place(row)}: ${training.notes.get(row)}.`,
    );
  }

  const id = given ?? nameColumn(table);
  const names = Array.from(rows, (row) => String(id ? (id.cell(row) ?? "") : row + 1));
  const count = names.length;
  const step = Math.ceil(BLOCK / count);
  let [first, block] = [0, new Float64Array(0) as Float64Array];
  const columns = [
    { name: id?.name ?? "row", heading: id ? id.heading : "", cell: (row: number) => names[first + row] },
    ...names.map((name, i) => ({ name, cell: (row: number) => block[row * count + i] })),
  ];
  const report = progress("Measuring");
  await writeRows(flags, (write) => {
    for (; first < count; first += step) {
      const part = sliceRows(matrix, first, first + step);
      block = cdist(part, matrix, metric, { threads: flags.threads }).data;
      write(part.rows, columns);
      report?.(first + part.rows, count);
    }
  });
}
