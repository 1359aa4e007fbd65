import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { type ErrorCode, NearkinError } from "../core/errors.js";
import { JOB_FILE, MARK, type NeighborJob, type PredictJob, pack, unpack, WORKER_FILE } from "./protocol.js";
import { type Input, WILDCARD } from "./sql.js";

const URL_START = /^[a-z][a-z\d+.-]+:\//i;
const PARQUET = /\.(?:parquet|parq|pq)\/?$/i;
const SAID = new RegExp(`${MARK}([\\w+/=]+)`, "g");
/** The exit status for a missing program. */
const NOT_FOUND = 127;

/** A path with no scheme is on this machine. Its wildcards count only if no file has that very name. */
export function inputAt(path: string): Input {
  if (path === "-") throw new NearkinError("BAD_OPTION", "Spark cannot read standard input. Name a file or a folder.");
  const stats = URL_START.test(path) ? undefined : statSync(path, { throwIfNoEntry: false });
  const names = stats?.isDirectory() ? [path, ...readdirSync(path, { recursive: true, encoding: "utf8" })] : [path];
  const url = stats ? urlOf(path).replace(new RegExp(WILDCARD, "g"), "\\$&") : urlOf(path);
  return { path: url, format: names.some((name) => PARQUET.test(name)) ? "parquet" : "text" };
}

/** Spark itself refuses a folder elsewhere that holds anything. */
export function outputAt(path: string): string {
  const isUrl = URL_START.test(path);
  if (isUrl ? !WILDCARD.test(path) : !existsSync(path)) return urlOf(path);
  throw new NearkinError(
    "BAD_OPTION",
    `${path} ${isUrl ? "holds wildcards" : "exists already"}. Name a new folder with -o.`,
  );
}

function urlOf(path: string): string {
  return URL_START.test(path) ? path : `file:${resolve(path)}`;
}

/** Writes all that the job needs into a new folder, and gives the command to run there. */
export function prepareJob(
  master: string,
  sql: string,
  job: PredictJob | NeighborJob,
): { folder: string; words: string[] } {
  const folder = mkdtempSync(join(tmpdir(), "nearkin-spark-"));
  // This code is in dist/chunks.
  copyFileSync(new URL("../spark-worker.mjs", import.meta.url), join(folder, WORKER_FILE));
  writeFileSync(join(folder, JOB_FILE), pack(job));
  writeFileSync(join(folder, "job.sql"), `${sql}\n`);
  // No metastore is touched, and the added files land in the folder where the workers start.
  const settings = ["sql.catalogImplementation=in-memory", "sql.artifact.isolation.enabled=false"];
  // Spark would otherwise open unguarded ports to the network, for a job that never leaves this machine.
  if (isLocal(master)) settings.push("ui.enabled=false", "driver.host=127.0.0.1", "driver.bindAddress=127.0.0.1");
  const program = process.env.SPARK_HOME ? resolve(process.env.SPARK_HOME, "bin", "spark-sql") : "spark-sql";
  const words = [
    program,
    "--master",
    master,
    ...settings.flatMap((setting) => ["--conf", `spark.${setting}`]),
    "-S",
    "-f",
    "job.sql",
  ];
  return { folder, words: isLocal(master) ? ["env", "SPARK_LOCAL_IP=127.0.0.1", ...words] : words };
}

/** Spark moves its files into the output folder, and adds _SUCCESS, only once every task has succeeded. */
export async function runJob(
  { folder, words }: ReturnType<typeof prepareJob>,
  output: string,
  note: (...sentences: string[]) => void,
): Promise<void> {
  const env = { ...process.env, PATH: `${process.env.PATH}${delimiter}${dirname(process.execPath)}` };
  const spark = spawn(words[0], words.slice(1), { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
  const stop = (): void => void spark.kill();
  process.on("SIGINT", stop).on("SIGTERM", stop);
  createInterface(spark.stdout).on("line", (line) => {
    for (const [, packed] of line.matchAll(SAID)) note(...unpack<string[]>(packed));
  });
  const log: string[] = [];
  createInterface(spark.stderr).on("line", (line) => {
    if (!/^\s+(?:at|\.\.\.) /.test(line) && log.push(line) > 2000) log.splice(0, 1000);
  });
  const [status] = await once(spark, "close").catch(() => [NOT_FOUND]);
  process.off("SIGINT", stop).off("SIGTERM", stop);
  rmSync(folder, { recursive: true, force: true });
  if (!URL_START.test(output) && existsSync(output)) tidy(output, status === 0);
  if (status === 0) return;
  throw spark.killed ? new NearkinError("JOB_FAILED", "The Spark job was stopped.") : failure(status, log.join("\n"));
}

/** Spark names verbatim text .txt, adds hidden checksums, and leaves a folder behind when it fails. */
function tidy(output: string, succeeded: boolean): void {
  for (const name of readdirSync(output)) {
    if (succeeded ? name.endsWith(".crc") : name === "_temporary") rmSync(join(output, name), { recursive: true });
    else if (succeeded) renameSync(join(output, name), join(output, name.replace(/\.txt$/, ".csv")));
  }
  if (readdirSync(output).length === 0) rmdirSync(output);
}

function failure(status: number, log: string): NearkinError {
  if (status === NOT_FOUND) {
    return new NearkinError(
      "JOB_FAILED",
      `Cannot start spark-sql. Install Spark and Java, as with "micromamba create -n spark -c conda-forge pyspark openjdk=17", then activate that or set SPARK_HOME. Or leave out --spark.\n${log}`.trim(),
    );
  }
  const said = [...log.matchAll(SAID)].at(-1);
  if (said) return new NearkinError(...unpack<[ErrorCode, string]>(said[1]));
  const reason = [...log.matchAll(/^\S*?(?:Exception: |\[[A-Z_.]+\] ).*/gm)].at(-1)?.[0] ?? log.slice(-1000);
  const detail = process.env.NEARKIN_DEBUG ? log : `${reason}\nSet NEARKIN_DEBUG=1 to see Spark's log.`;
  return new NearkinError("JOB_FAILED", `The Spark job failed: ${detail}`);
}

function isLocal(master: string): boolean {
  return master.startsWith("local");
}
