import { NearkinError } from "../core/errors.js";
import { readInBatches, readWhole } from "../io/read.js";
import { openSource, type Source } from "../io/source.js";
import type { FileTable, ReadOptions } from "../io/types.js";
import { type Flags, readOptions } from "./flags.js";
import { note, progress } from "./messages.js";

/** A path, or one that is open already because its first bytes had to be seen. */
type Input = string | Source;

type RowRule = Pick<ReadOptions, "badRows" | "keepEmptyRows">;

const EVERY_ROW: RowRule = { badRows: "error", keepEmptyRows: true };

/** A file whose every row matters, as when rows pass through to the output. A row of the wrong width is an error. */
export function readInput(input: Input, flags: Flags): Promise<FileTable> {
  return read(input, flags, EVERY_ROW);
}

/**
 * A file to learn from or search in. A rare row of the wrong width is left out, with a note. Where rows go by their
 * number, the empty ones must be kept.
 */
export function readReference(input: Input, flags: Flags, keepEmptyRows = false): Promise<FileTable> {
  return read(input, flags, { badRows: "skip-rare", keepEmptyRows });
}

/** One or more tables with the same columns, in bounded memory. */
export async function* readBatches(input: Input, flags: Flags, batchRows?: number): AsyncGenerator<FileTable> {
  const source = await open(input);
  const report = reporter(source, "Working through");
  const said = new Set<string>();
  for await (const batch of readInBatches(source, optionsFor(source, flags, EVERY_ROW), batchRows)) {
    note(...batch.notes.filter((text) => !said.has(text)).map((text) => `${source.name}: ${text}`));
    for (const text of batch.notes) said.add(text);
    yield batch;
    report();
  }
}

async function read(input: Input, flags: Flags, rule: RowRule): Promise<FileTable> {
  const source = await open(input);
  const table = await readWhole(source, optionsFor(source, flags, rule), reporter(source, "Reading"));
  note(...table.notes.map((text) => `${source.name}: ${text}`));
  return table;
}

function optionsFor({ path }: Source, flags: Flags, { badRows, keepEmptyRows }: RowRule): ReadOptions {
  return {
    ...readOptions(flags, path),
    badRows: flags.skipBadRows ? "skip" : badRows,
    keepEmptyRows,
  };
}

async function open(input: Input): Promise<Source> {
  if (typeof input !== "string") return input;
  if (input === "-" && process.stdin.destroyed) {
    throw new NearkinError(
      "BAD_OPTION",
      "Standard input can be read only once. Name a file in place of one of the dashes.",
    );
  }
  return openSource(input);
}

function reporter(source: Source, verb: string): () => void {
  const report = progress(`${verb} the file`);
  return () => report?.(source.progress() ?? 0, 1);
}
