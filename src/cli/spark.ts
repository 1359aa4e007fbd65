// Loaded only when --spark is given.
import { isDeepStrictEqual } from "node:util";
import type { NeighborOptions } from "../analysis/neighbors.js";
import { NearkinError } from "../core/errors.js";
import { chosenMetric } from "../features/position.js";
import { mostPasses } from "../features/streamed.js";
import type { ReadOptions } from "../io/types.js";
import { metricSpec } from "../metrics/catalog.js";
import type { AnswerOptions } from "../models/answer-columns.js";
import { saveModel } from "../models/model-file.js";
import type { Model } from "../models/types.js";
import type { NeighborJob, PredictJob } from "../spark/protocol.js";
import { neighborsSql, predictSql } from "../spark/sql.js";
import { inputAt, outputAt, prepareJob, runJob } from "../spark/submit.js";
import { readOptions } from "./flags.js";
import { note } from "./messages.js";
import { writeOutput } from "./output.js";
import type { SparkFlags } from "./spark-flags.js";

export function predictOnSpark(model: Model, file: string, options: AnswerOptions, flags: SparkFlags): Promise<void> {
  const sql = predictSql(inputAt(file), outputAt(flags.output as string));
  return submit(
    sql,
    { read: reading(flags, file), model: saveModel(model), options: { ...options, ...work(flags) } },
    flags,
  );
}

export function neighborsOnSpark(
  file: string,
  queries: string | undefined,
  { options, join, noMatch }: { options: NeighborOptions; join: boolean; noMatch?: string },
  flags: SparkFlags,
): Promise<void> {
  // A misspelled metric should not wait for Spark to start.
  metricSpec(chosenMetric(options));
  const self = queries === undefined;
  if (!self && !isDeepStrictEqual(reading(flags, file), reading(flags, queries))) {
    throw new NearkinError("BAD_OPTION", "Spark reads both files with the same flags. Save them in the same way.");
  }
  const shape = { parts: flags.sparkParts ?? 4, passes: mostPasses(options) };
  const sql = neighborsSql(inputAt(file), self ? undefined : inputAt(queries), outputAt(flags.output as string), shape);
  return submit(
    sql,
    { read: reading(flags, file), options: { ...options, ...work(flags) }, self, join, noMatch },
    flags,
  );
}

async function submit(sql: string, job: PredictJob | NeighborJob, flags: SparkFlags): Promise<void> {
  const prepared = prepareJob(flags.spark as string, sql, job);
  if (!flags.sparkPrint) return runJob(prepared, flags.output as string, note);
  await writeOutput(undefined, `${sql}\n`);
  const quoted = (word: string): string => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  note(
    "The job was not run. Its files are kept, and this runs it:",
    `cd ${quoted(prepared.folder)} && ${prepared.words.map(quoted).join(" ")}`,
  );
}

function reading(flags: SparkFlags, file: string): ReadOptions {
  return { ...readOptions(flags, file), badRows: flags.skipBadRows ? "skip" : "error", keepEmptyRows: true };
}

/** Spark gives each task one core. */
function work({ threads = 1 }: SparkFlags): { threads: number; onProgress: undefined } {
  return { threads, onProgress: undefined };
}
