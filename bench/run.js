// Runs the workloads of bench/suites beside their peers, one process at a time, and prints a Markdown table.
//
//   npm run bench                      everything
//   npm run bench -- fashion pdist     workloads whose suite or name holds one of these words
//   npm run bench -- --no-peers sky    nearkin alone
//
// A suite exports a list of workloads:
//   name, target    the row, and the ratio to the fastest peer that we aim for
//   data(folder)    named matrices, made from a seed; it may write files too. Undefined skips the workload.
//   ours, peers     contenders; `peers` is keyed by name. Each is one of
//                     { prepare?(data), run(data, folder), answer?(result, data) }   `run` is timed, in a fresh process
//                     { python: "file.py:function" }                 in bench/peers; see harness/contender.py
//                     { command(folder): argv, answer?(folder) }     a whole process
//   expected(data)  optional: the right answer, a list of numbers. Without it, peers are compared with ours.
//   tolerance       optional: how far an answer may be off, relatively. The default is 1e-9.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { timeContender } from "./harness/contenders.js";
import { saveMatrices } from "./harness/matrices.js";

const { values: flags, positionals: words } = parseArgs({
  allowPositionals: true,
  options: { "no-peers": { type: "boolean" } },
});

function shownTime(seconds) {
  return seconds >= 1 ? `${seconds.toPrecision(3)} s` : `${Number((1000 * seconds).toPrecision(3))} ms`;
}

function mismatches(answer, expected, tolerance = 1e-9) {
  if (answer.length !== expected.length) return expected.length;
  return answer.filter((value, i) => !(Math.abs(value - expected[i]) <= tolerance * Math.abs(expected[i]) + 1e-14))
    .length;
}

function shownResult({ seconds, peakBytes }) {
  return peakBytes ? `${shownTime(seconds)}, ${Math.round(peakBytes / 2 ** 20)} MB` : shownTime(seconds);
}

async function rowOf(suite, workload, folder) {
  const data = await workload.data(folder);
  if (!data) return ["skipped: its data is not installed", "", "", "", ""];
  saveMatrices(folder, data);
  const time = (name, contender) => timeContender({ suite, workload: workload.name, name, contender, folder });
  const ours = time("", workload.ours);
  const expected = workload.expected ? Array.from(workload.expected(data)) : ours.answer;
  if (mismatches(ours.answer, expected, workload.tolerance) > 0)
    throw new Error(`Wrong answer to "${workload.name}": ${ours.answer.slice(0, 5)}, not ${expected.slice(0, 5)}`);
  const peers = Object.entries(flags["no-peers"] ? {} : (workload.peers ?? {}))
    .map(([name, contender]) => ({ name, ...time(name, contender) }))
    .sort((a, b) => (a.seconds ?? Number.POSITIVE_INFINITY) - (b.seconds ?? Number.POSITIVE_INFINITY));
  const shownPeers = peers.map((peer) => {
    if (peer.seconds === undefined) return `${peer.name} not installed`;
    // Some peers work in float32.
    const wrong = mismatches(peer.answer, expected, Math.max(workload.tolerance ?? 0, 1e-4));
    return `${peer.name} ${shownResult(peer)}${wrong > 0 ? ` (${wrong} of ${expected.length} answers differ)` : ""}`;
  });
  const ratio = peers[0]?.seconds / ours.seconds;
  const verdict = ratio
    ? `${Number(ratio.toPrecision(ratio < 100 ? 2 : 3))}×${ratio < workload.target ? " **missed**" : ""}`
    : "";
  return [
    shownResult(ours),
    shownTime(ours.firstSeconds),
    shownPeers.join("; "),
    verdict,
    workload.target ? `${workload.target}×` : "",
  ];
}

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}\n`);
console.log("| Work | nearkin | First run | Peers | Ratio | Target |\n|---|---|---|---|---|---|");
for (const suite of readdirSync(new URL("suites/", import.meta.url)).filter((name) => name.endsWith(".js"))) {
  for (const workload of (await import(`./suites/${suite}`)).default) {
    const label = `${suite} ${workload.name}`.toLowerCase();
    if (words.length > 0 && !words.some((word) => label.includes(word.toLowerCase()))) continue;
    const folder = mkdtempSync(join(tmpdir(), "nearkin-bench-"));
    try {
      console.log(`| ${[workload.name, ...(await rowOf(suite, workload, folder))].join(" | ")} |`);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}
