// Times one JavaScript contender. Peak memory is the whole process's, input included, after the first run.
import { wantsAnotherRun } from "./contenders.js";
import { loadMatrices } from "./matrices.js";

const [suite, workloadName, peer, folder] = process.argv.slice(2);
const workload = (await import(`../suites/${suite}`)).default.find(({ name }) => name === workloadName);
const { prepare = (data) => data, run, answer = () => [] } = peer ? workload.peers[peer] : workload.ours;
const data = prepare(loadMatrices(folder));
const times = [];
let first;
while (wantsAnotherRun(times)) {
  globalThis.gc();
  const start = performance.now();
  const result = await run(data, folder);
  times.push((performance.now() - start) / 1000);
  first ??= { peakBytes: 1024 * process.resourceUsage().maxRSS, answer: Array.from(answer(result, data)) };
}
console.log(JSON.stringify({ seconds: Math.min(...times), firstSeconds: times[0], ...first }));
