import { extname } from "node:path";
import { NearkinError } from "../core/errors.js";
import { TextBuffer } from "../io/text-buffer.js";
import { csvFormat, jsonFormat, type OutputColumn, type RowFormat } from "../io/write.js";
import type { Flags } from "./flags.js";
import { withSink } from "./sink.js";

export type WriteRows = (count: number, columns: readonly OutputColumn[]) => void;

/** Writes a model, a picture, a page or a summary. With no path, or "-", it goes to standard output. */
export function writeOutput(path: string | undefined, content: string | Uint8Array): Promise<void> {
  return withSink(path, (write) => write(content));
}

/** Writes the rows that `produce` gives, in one call or many, where and how the flags say. */
export function writeRows(flags: Flags, produce: (write: WriteRows) => void | Promise<void>): Promise<void> {
  return withSink(flags.output, async (write) => {
    const format = rowFormat(flags, new TextBuffer(write));
    await produce(format.rows);
    format.end();
  });
}

export function writesJson(flags: Flags): boolean {
  return flags.json === true || [".json", ".jsonl", ".ndjson"].includes(endingOf(flags));
}

function endingOf({ output = "" }: Flags): string {
  return extname(output).toLowerCase();
}

/** Text under such a name would not open. */
export function checkEnding(flags: Flags): void {
  const ending = endingOf(flags);
  if ([".xlsx", ".xls", ".parquet", ".npy", ".gz", ".zip"].includes(ending)) {
    throw new NearkinError(
      "BAD_OPTION",
      `Rows cannot be written as ${ending}. End the name in .csv, .tsv, .json or .jsonl.`,
    );
  }
}

function rowFormat(flags: Flags, out: TextBuffer): RowFormat {
  const ending = endingOf(flags);
  if (writesJson(flags)) return jsonFormat(out, ending === ".jsonl" || ending === ".ndjson");
  return csvFormat(out, ending === ".tsv" ? "\t" : ",");
}
