// The program that Spark pipes each partition through. The build makes it one file that needs only Node.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { NearkinError } from "../core/errors.js";
import { withAdded } from "../io/write.js";
import { answerColumns } from "../models/answer-columns.js";
import { loadModel } from "../models/model-file.js";
import type { Model } from "../models/types.js";
import { partWriter, readBatches, tableOf } from "./batches.js";
import { fit, merge, search } from "./neighbors.js";
import {
  JOB_FILE,
  type Lines,
  MARK,
  type NeighborJob,
  type Output,
  type PredictJob,
  pack,
  unpack,
} from "./protocol.js";

/** Lines are start, data, in order. Gives CSV. */
async function* predict(lines: Lines, job: PredictJob): Output {
  const write = partWriter();
  let model: Model | undefined;
  for await (const [start, data] of lines) {
    model ??= loadModel(job.model);
    const table = tableOf(data, job.read);
    const identity = { name: "row", cell: (row: number): number => Number(start) + row + 1 };
    yield* write(table.rows, withAdded(table.columns, [...answerColumns(model, table, job.options), identity]));
  }
}

/** node:readline would read a thousand lines ahead, and a line can be megabytes. */
async function* inputLines(): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of process.stdin.setEncoding("latin1")) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) yield line.split(",");
  }
}

const STAGES = { read: (lines: Lines, job: PredictJob) => readBatches(lines, job.read), predict, fit, search, merge };
export type Stage = keyof typeof STAGES;

const input = inputLines();
try {
  const job = unpack<PredictJob & NeighborJob>(readFileSync(JOB_FILE, "latin1"));
  // With no `return`, a stage that stops early cannot close the input.
  const lines: Lines = { [Symbol.asyncIterator]: () => ({ next: () => input.next() }) };
  for await (const fields of STAGES[process.argv[2] as Stage](lines, job)) {
    if (!process.stdout.write(`${fields.join(",")}\n`)) await once(process.stdout, "drain");
  }
} catch (error) {
  const [code, message] =
    error instanceof NearkinError ? [error.code, error.message] : ["JOB_FAILED", `A Spark worker failed: ${error}`];
  // Spark passes on only the last 2 kB.
  process.stderr.write(`${MARK}${pack([code, message.slice(0, 600)])}\n`);
  process.exitCode = 1;
}
// Leaving input unread would make Spark report a broken pipe, and nothing else.
while (!(await input.next()).done);
