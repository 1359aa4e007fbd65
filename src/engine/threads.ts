// Runs a kernel task's blocks on several threads behind a synchronous call. Threads take blocks from a shared
// counter, and the caller takes them too, so a worker that is slow to start, or never does, only fails to help.
import { NearkinError } from "../core/errors.js";
import type { Task } from "./codes.generated.js";
import { kernelModule, type Machine } from "./machine.js";
import { DONE, FAILED, NEXT, WORKER_SOURCE } from "./worker-source.js";

/** Work, in nanoseconds of one core, that repays starting a worker, and that repays waking one. */
const REPAYS_START = 25e6;
const REPAYS_WAKING = 0.4e6;
const WAIT_MILLISECONDS = 100;
/** A worker that was killed cannot say so. After this many waits with no block finished, it is taken for dead. */
const MOST_WAITS = 600;

/** Undefined in a browser, where everything runs on the calling thread. */
const builtin = globalThis.process?.getBuiltinModule;

interface Helper {
  worker: import("node:worker_threads").Worker;
  hasEnded: Int32Array;
}

let helpers: Helper[] = [];
let cores: number | undefined;
/** Small jobs that follow one another add up to a reason to start workers. */
let recentWork = 0;
let lastJobTime = 0;

export interface Job {
  task: Task;
  blocks: number;
  /** From `threadsFor`. */
  threads: number;
  /** The caller's own business, done while the workers start on the blocks. */
  meanwhile?: () => void;
  onBlocksDone?: (blocks: number) => void;
}

/** How many threads work of this many nanoseconds should use. Starts the workers, so that they are ready sooner. */
export function threadsFor(work: number, limit: number | undefined): number {
  if (work < REPAYS_WAKING || limit === 1 || !builtin) return 1;
  cores ??= builtin("node:os").availableParallelism();
  const most = Math.min(limit ?? cores, 4 * cores, Math.ceil((2 * work) / REPAYS_WAKING));
  const now = performance.now();
  recentWork = work + (now - lastJobTime < 1000 ? recentWork : 0);
  lastJobTime = now;
  helpers = helpers.filter(({ hasEnded }) => Atomics.load(hasEnded, 0) === 0);
  const repaid = Math.min(most - 1, Math.floor(recentWork / REPAYS_START));
  try {
    while (helpers.length < repaid) helpers.push(startHelper());
  } catch {
    // Where workers are forbidden, as under Node's permission model, the caller does it all.
  }
  return Math.min(most, helpers.length + 1);
}

function startHelper(): Helper {
  const hasEnded = new Int32Array(new SharedArrayBuffer(4));
  const { Worker } = builtin("node:worker_threads");
  // The user's loaders and preloads are not for this worker.
  const worker = new Worker(WORKER_SOURCE, {
    eval: true,
    execArgv: [],
    env: {},
    workerData: { module: kernelModule(), hasEnded },
  });
  const markEnded = (): void => void Atomics.store(hasEnded, 0, 1);
  worker.on("error", markEnded).on("exit", markEnded).unref();
  return { worker, hasEnded };
}

export function runJob(machine: Machine, job: Job): void {
  const { task, blocks, meanwhile, onBlocksDone } = job;
  const threads = Math.min(job.threads, blocks + (meanwhile ? 1 : 0));
  if (threads > 1) {
    runShared(machine, job, helpers.slice(0, threads - 1));
    return;
  }
  meanwhile?.();
  for (let block = 0; block < blocks; block++) {
    machine.kernel.runTask(task, block, 0);
    onBlocksDone?.(block + 1);
  }
}

function runShared(
  { id, memory, kernel }: Machine,
  { task, blocks, meanwhile, onBlocksDone }: Job,
  crew: Helper[],
): void {
  const counters = new Int32Array(new SharedArrayBuffer(12));
  for (const [i, { worker }] of crew.entries())
    worker.postMessage({ id, memory, counters, task, blocks, thread: i + 1 });
  try {
    meanwhile?.();
    for (let block = Atomics.add(counters, NEXT, 1); block < blocks; block = Atomics.add(counters, NEXT, 1)) {
      let done: number;
      try {
        kernel.runTask(task, block, 0);
      } finally {
        done = Atomics.add(counters, DONE, 1) + 1;
      }
      onBlocksDone?.(done);
    }
  } finally {
    // Even after an error in a callback, no worker may still be writing when the memory is next used.
    awaitBlocks(counters, Math.min(Atomics.exchange(counters, NEXT, blocks), blocks));
  }
  onBlocksDone?.(blocks);
}

function awaitBlocks(counters: Int32Array, taken: number): void {
  let waits = 0;
  for (
    let done = Atomics.load(counters, DONE);
    done < taken && waits < MOST_WAITS;
    done = Atomics.load(counters, DONE)
  ) {
    waits = Atomics.wait(counters, DONE, done, WAIT_MILLISECONDS) === "timed-out" ? waits + 1 : 0;
  }
  if (waits < MOST_WAITS && Atomics.load(counters, FAILED) === 0) return;
  for (const { worker } of helpers.splice(0)) worker.terminate();
  throw new NearkinError("JOB_FAILED", "A worker thread failed. Try again with threads: 1, or --threads 1.");
}
