import { statSync } from "node:fs";
import type { Command } from "commander";
import { listMatches, namesOf, rowNamed, type Side, sideOf } from "../../analysis/listing.js";
import { type Matches, NeighborFinder, type NeighborOptions } from "../../analysis/neighbors.js";
import { findNeighborsInParts } from "../../analysis/streamed.js";
import { NearkinError } from "../../core/errors.js";
import { counted } from "../../core/words.js";
import { subsetColumn } from "../../table/subset.js";
import type { Column, Table } from "../../table/table.js";
import { addExamples, addFlags, FEATURE_FLAGS, featureOptions, READ_FLAGS } from "../flags.js";
import { readBatches, readInput, readReference } from "../input.js";
import { note, workOptions } from "../messages.js";
import { writeRows } from "../output.js";
import { addSparkFlags, type SparkFlags } from "../spark-flags.js";

interface NeighborFlags extends SparkFlags {
  radius?: string;
  of?: string[];
  join?: boolean;
  stream?: boolean;
}

type Show = (matches: Matches, queries: Side, found: Side) => void;

/** A larger file is streamed without being asked. */
const MOST_BYTES_HELD = 2 * 2 ** 30;
const ROWS_A_PART = 2 ** 20;

export function define(command: Command): void {
  command
    .description("List the nearest rows of FILE to each row of QUERIES, or to each of its own rows.")
    .argument("<file>", "the table to search, or - for standard input")
    .argument("[queries]", "the rows to find neighbours for (default: the file's own)")
    .option("--radius <distance>", "every row within this, or with -k the nearest of them: 0.5, 5km, 2arcsec")
    .option("--of <name>", "ask about this row of FILE alone (can be repeated)", (name, before: string[] = []) => [
      ...before,
      name,
    ])
    .option("--join", "add the columns of both rows")
    .option("--stream", "read FILE in parts, past QUERIES (default: when it is over 2 GiB)")
    .action(neighbors);
  addFlags(command, "k", "id", ...FEATURE_FLAGS, "threads", "output", "json", ...READ_FLAGS);
  addSparkFlags(command, ["of", "stream"], { parts: true });
  addExamples(
    command,
    "nearkin neighbors words.csv --of dog --metric cosine -k 3",
    "nearkin neighbors catalogue.csv sources.csv --ra RA --dec Dec --radius 2arcsec -k 1 --join",
  );
}

async function neighbors(file: string, queries: string | undefined, flags: NeighborFlags): Promise<void> {
  const { k, radius, id, of, join, stream } = flags;
  if (of && queries !== undefined) {
    throw new NearkinError(
      "BAD_OPTION",
      "--of asks about a row of the first file. Leave out the second file, or --of.",
    );
  }
  const stats = file === "-" ? undefined : statSync(file, { throwIfNoEntry: false });
  if (stream && (queries === undefined || file === "-" || stats?.isFile() === false)) {
    throw new NearkinError(
      "BAD_OPTION",
      "--stream reads a file on disk more than once, past a second table. Name both.",
    );
  }
  const options = { ...featureOptions(flags), k, radius, id, ...workOptions(flags, "Searching") };
  const noMatch = radius === undefined ? (join ? "no match" : undefined) : `no match within ${radius}`;
  if (flags.spark)
    return (await import("../spark.js")).neighborsOnSpark(file, queries, { options, join: !!join, noMatch }, flags);
  let [asked, unmatched] = [0, 0];
  await writeRows(flags, (write) => {
    const show: Show = (matches, querySide, found) => {
      const listing = listMatches(matches, querySide, found, noMatch);
      write(listing.lines, listing.columns);
      asked += matches.offsets.length - 1;
      unmatched += listing.unmatched;
    };
    const inParts = queries !== undefined && (stream || (stats?.size ?? 0) > MOST_BYTES_HELD);
    return inParts ? searchInParts(file, queries, options, flags, show) : search(file, queries, options, flags, show);
  });
  if (unmatched > 0) note(`Found no neighbour for ${unmatched} of ${counted(asked, "query", "queries")}.`);
}

async function search(
  file: string,
  queries: string | undefined,
  options: NeighborOptions,
  flags: NeighborFlags,
  show: Show,
): Promise<void> {
  const { id, of, join = false } = flags;
  const table = await (queries === undefined && !of ? readInput(file, flags) : readReference(file, flags, true));
  const finder = new NeighborFinder(table, options);
  const { features, notes } = finder.prepared;
  const names = namesOf(table, id, features);
  const found = sideOf(table, names, join);
  const rows = of?.map((name) => rowNamed(table, names, name));
  note(...notes, names ? `Rows are named by ${names.name || "their row names"}.` : "Rows are numbered from 1.");
  if (rows) {
    const columns = found.columns.map((column) => subsetColumn(column, rows));
    show(finder.of(rows), { name: (query) => found.name(rows[query]), columns }, found);
  } else if (queries === undefined) show(finder.own(), found, found);
  else {
    let [firstRow, naming]: [number, number | undefined] = [0, undefined];
    for await (const batch of readBatches(queries, flags)) {
      // The first batch decides, so that the rows are named in one way throughout.
      naming ??= batch.columns.indexOf(namesOf(batch, id, features) as Column);
      show(finder.near(batch), sideOf(batch, batch.columns[naming], join, firstRow), found);
      firstRow += batch.rows;
    }
  }
}

async function searchInParts(
  file: string,
  queries: string,
  options: NeighborOptions,
  flags: NeighborFlags,
  show: Show,
): Promise<void> {
  const { id, join = false } = flags;
  const table = await readInput(queries, flags);
  const parts = (): AsyncIterable<Table> => readBatches(file, flags, ROWS_A_PART);
  const result = await findNeighborsInParts(parts, table, { ...options, onProgress: undefined }, join);
  note(...result.notes);
  show(result, sideOf(table, namesOf(table, id, result.features), join), result.found);
}
