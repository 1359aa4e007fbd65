import { basename } from "node:path";
import type { Command } from "commander";
import { counted } from "../../core/words.js";
import { PENGUINS_CREDIT, penguins } from "../../data/penguins.js";
import { candidateColumns } from "../../features/select.js";
import { explorerPage } from "../../page/explorer/page.js";
import type { Settings } from "../../page/explorer/protocol.js";
import { tableFromObjects } from "../../table/build.js";
import { findColumn } from "../../table/find.js";
import { addExamples, addFlags, type Flags, READ_FLAGS } from "../flags.js";
import { readReference } from "../input.js";
import { note } from "../messages.js";
import { writeOutput } from "../output.js";

export function define(command: Command): void {
  command
    .description("Write one page that runs nearkin in a browser, with no server. The page holds the file's rows.")
    .argument("[file]", "the table to open on (default: the penguins)")
    .option("-o, --output <page>", "where to write the page", "nearkin-explorer.html")
    .option("-x <column>", "the column across")
    .option("-y <column>", "the column upward")
    .action(explore);
  addFlags(command, "target", "task", "k", "weights", "metric", "scale", "features", "exclude", ...READ_FLAGS);
  addExamples(command, "nearkin explore", "nearkin explore birds.csv --target species -o birds.html");
}

async function explore(file: string | undefined, flags: Flags & { x?: string; y?: string }): Promise<void> {
  const table = file === undefined ? tableFromObjects(penguins, "the penguins") : await readReference(file, flags);
  const { task, k, weights, metric, scale, features, exclude, output } = flags;
  // Named now, since a position would mean another column once some are left out.
  const named = [flags.target, flags.x, flags.y].map((name) => (name === undefined ? name : findColumn(table, name)));
  const [target, x, y] = named.map((column) => column?.name);
  const kept = new Set([...candidateColumns(table, { features, exclude }, []), ...named]);
  const columns = table.columns.filter((column) => kept.has(column));
  const settings = {
    target,
    task,
    x,
    y,
    k,
    weights,
    scale,
    ...(metric && { metric }),
    allColumns: features !== undefined,
  } as Partial<Settings>;
  const about =
    file === undefined
      ? { name: "Palmer penguins", credit: PENGUINS_CREDIT }
      : { name: file === "-" ? "standard input" : basename(file) };
  await writeOutput(output, explorerPage(table, columns, { ...about, settings }));
  if (output !== "-")
    note(
      `Open ${output} in a browser. It holds ${counted(table.rows, "row")} and ${counted(columns.length, "column")}, for anyone who has the page to read.`,
    );
}
