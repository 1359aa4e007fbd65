// What the command, the SQL and the workers agree on. Spark's pipe splits on commas and line breaks and has no escapes,
// so nothing of the user's enters it raw: files come in as hex, and all else travels as base64.
import { deserialize, serialize } from "node:v8";
import type { NeighborOptions } from "../analysis/neighbors.js";
import type { ReadOptions } from "../io/types.js";
import type { AnswerOptions } from "../models/answer-columns.js";

export const WORKER_FILE = "nearkin-worker.mjs";
export const JOB_FILE = "nearkin-job.bin";
/** Starts a packed error, or packed notes, among whatever else Spark prints. */
export const MARK = "nearkin-says:";

export interface PredictJob {
  read: ReadOptions;
  model: Uint8Array;
  options: AnswerOptions;
}

export interface NeighborJob {
  read: ReadOptions;
  options: NeighborOptions;
  /** The queries are the reference's own rows. */
  self: boolean;
  join: boolean;
  noMatch?: string;
}

/** A line from Spark, split into its fields. */
export type Lines = AsyncIterable<string[]>;
export type Output = AsyncIterable<(string | number)[]>;

export function pack(value: unknown): string {
  return serialize(value).toString("base64");
}

export function unpack<Value>(text: string): Value {
  return deserialize(Buffer.from(text, "base64"));
}
