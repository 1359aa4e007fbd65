import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const PYTHON = process.env.NEARKIN_PYTHON ?? "python3";
export const NEARKIN = [process.execPath, fileURLToPath(new URL("../../dist/cli.js", import.meta.url))];
/** A contender gets its best time of 5 runs. A slow one has fewer, and a quick one goes on for a third of a second. */
export function wantsAnotherRun(times) {
  const seconds = times.reduce((a, b) => a + b, 0);
  return times.length < 5 ? seconds < 6 : times.length < 200 && seconds < 1 / 3;
}

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
// These pin OpenBLAS to older instructions, which would slow the peers.
const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;

/** It reports a command's peak memory. It also stands between, since a child's own peak starts from its parent's size. */
const TIME = existsSync("/usr/bin/time") && process.platform === "linux" ? ["/usr/bin/time", "-f", "%M"] : [];

/** Undefined where the program, or a Python module that it needs, is not installed. */
function run(argv, options) {
  const [program, ...args] = [...TIME, ...argv];
  const result = spawnSync(program, args, { env, encoding: "utf8", maxBuffer: 2 ** 30, ...options });
  if (result.error?.code === "ENOENT" || result.status === 127 || result.stderr.includes("ModuleNotFoundError"))
    return undefined;
  if (result.status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${result.stderr}`);
  return result;
}

function timeCommand({ command, answer }, folder) {
  const times = [];
  let result;
  while (wantsAnotherRun(times)) {
    const start = performance.now();
    result = run(command(folder), { cwd: folder });
    if (!result) return {};
    times.push((performance.now() - start) / 1000);
  }
  const peakBytes = TIME.length > 0 ? 1024 * Number(result.stderr.trim().split("\n").at(-1)) : undefined;
  return { seconds: Math.min(...times), firstSeconds: times[0], peakBytes, answer: Array.from(answer?.(folder) ?? []) };
}

/** Gives { seconds, firstSeconds, peakBytes, answer }, or {} for a peer that is not installed. */
export function timeContender({ suite, workload, name, contender, folder }) {
  if (contender.command) return timeCommand(contender, folder);
  const result = contender.python
    ? run([PYTHON, here("contender.py"), contender.python, folder], { env: { ...env, ...contender.env } })
    : run([process.execPath, "--expose-gc", here("contender.js"), suite, workload, name, folder]);
  return result ? JSON.parse(result.stdout.trim().split("\n").at(-1)) : {};
}
