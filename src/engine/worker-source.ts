import { MOST_BALLAST_BYTES } from "./machine.js";

/** The slots of a job's shared counters. */
export const NEXT = 0;
export const DONE = 1;
export const FAILED = 2;

/** An idle worker ends, and so lets go of every memory that it has seen. */
const IDLE_MILLISECONDS = 1500;

/** The worker, as text: bundlers and CDNs break a library's worker URLs, and test tools rewrite its functions. */
export const WORKER_SOURCE = `
const { parentPort, workerData: { module, hasEnded } } = process.getBuiltinModule("node:worker_threads");
// See Machine.ballast.
const ballast = new WeakMap();
let machineId, runTask;
const end = () => {
  Atomics.store(hasEnded, 0, 1);
  parentPort.close();
};
const idle = setTimeout(end, ${IDLE_MILLISECONDS});
parentPort.on("message", ({ id, memory, counters, task, blocks, thread }) => {
  if (id !== machineId) {
    const imports = { env: { memory }, endings: { hostDistance() {} } };
    runTask = new WebAssembly.Instance(module, imports).exports.runTask;
    machineId = id;
    const weight = Math.min(memory.buffer.byteLength, ${MOST_BALLAST_BYTES});
    ballast.set(memory, new ArrayBuffer(weight, { maxByteLength: weight }));
  }
  for (let block; (block = Atomics.add(counters, ${NEXT}, 1)) < blocks; ) {
    try {
      runTask(task, block, thread);
    } catch {
      Atomics.store(counters, ${FAILED}, 1);
    }
    Atomics.add(counters, ${DONE}, 1);
    Atomics.notify(counters, ${DONE});
  }
  idle.refresh();
});
`;
