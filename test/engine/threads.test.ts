import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { STATE_START, Task } from "../../src/engine/codes.generated.js";
import { Machine } from "../../src/engine/machine.js";
import { runJob, threadsFor } from "../../src/engine/threads.js";
import { pdist } from "../../src/metrics/pairwise.js";
import { NeighborIndex } from "../../src/search/neighbor-index.js";
import { refusal } from "../refusal.js";
import { table } from "../tables.js";

const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;
const sameBytes = (a, b) => Buffer.from(a.buffer).equals(Buffer.from(b.buffer));

test.each([
  ["clusters", 60_000, 3],
  ["grid", 12_000, 14],
  ["clusters", 6000, 90],
])("the thread count changes nothing on %s, %i × %i", (shape, count, columns) => {
  const rows = table(shape, count, columns, 1);
  const [alone, ...others] = [1, 2, 5].map((threads) => {
    const index = new NeighborIndex(rows, { threads });
    const [nearest, tied] = [index.searchSelf({ k: 6 }), index.searchSelfWithTies({ k: 2 })];
    return [
      nearest.indices,
      nearest.distances,
      tied.offsets,
      tied.indices,
      pdist(rows.slice(0, 1500), "manhattan", { threads }),
    ];
  });
  for (const other of others)
    expect(other.map((values, i) => sameBytes(values, alone[i]))).toEqual(alone.map(() => true));
});

test("a worker that fails gives an error, and later jobs still run", () => {
  const machine = new Machine();
  const threads = threadsFor(1e9, 2);
  // The one block lies outside the memory. The caller stays busy until the worker has had ample time to take it.
  machine.kernel.setBatch(0, 2 ** 30, 1, 1);
  const meanwhile = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
  expect(() => runJob(machine, { task: Task.Touch, blocks: 1, threads, meanwhile })).toThrow(
    refusal("JOB_FAILED", /threads: 1/),
  );
  expect(new NeighborIndex(table("noise", 50_000, 3, 1)).searchSelf({ k: 1 }).distances.includes(0)).toBe(false);
});

/** Row i of a line has its neighbour at distance 1. */
const JOB = `
  const { NeighborIndex } = await import(${JSON.stringify(LIBRARY)});
  const data = Float64Array.from({ length: 3e5 }, (_, i) => i);
  const total = (threads) => new NeighborIndex({ data, rows: 3e5, columns: 1 }, { threads }).searchSelf({ k: 1 }).distances.reduce((a, b) => a + b);`;

function output(source) {
  return execFileSync(process.execPath, ["--input-type=module", "-e", source], {
    encoding: "utf8",
    timeout: 30_000,
  }).trim();
}

test("workers start only where allowed, and do not hold the process", () => {
  const source = `${JOB}
    let started = 0;
    process.on("worker", () => started++);
    const settled = () => new Promise((resolve) => setImmediate(() => resolve(started)));
    console.log(JSON.stringify([total(1), await settled(), total(2), await settled(), process.getActiveResourcesInfo().includes("MessagePort")]));`;
  expect(JSON.parse(output(source))).toEqual([3e5, 0, 3e5, 1, false]);
});

test("a user's own distance starts no worker, since none could call it", () => {
  const source = `const { NeighborIndex, pdist } = await import(${JSON.stringify(LIBRARY)});
    let started = 0;
    process.on("worker", () => started++);
    const [rows, metric] = [Array.from({ length: 800 }, (_, i) => [i]), (a, b) => Math.abs(a[0] - b[0])];
    const found = [pdist(rows, metric, { threads: 2 }).at(-1), new NeighborIndex(rows, { metric, threads: 2 }).searchSelf({ k: 2 }).distances.at(-1)];
    setImmediate(() => console.log(JSON.stringify([...found, started])));`;
  expect(JSON.parse(output(source))).toEqual([1, 2, 0]);
});

test("threads work inside a user's own worker", () => {
  const inner = `(async () => { ${JOB}\n (await import("node:worker_threads")).parentPort.postMessage(total(2)); })()`;
  const source = `import { Worker } from "node:worker_threads"; new Worker(${JSON.stringify(inner)}, { eval: true }).on("message", (total) => console.log(String(total)));`;
  expect(output(source)).toBe("300000");
});

test("the kernel's constant tables end before its state begins", () => {
  expect(new Machine().kernel.tablesEnd()).toBeLessThanOrEqual(STATE_START);
});
