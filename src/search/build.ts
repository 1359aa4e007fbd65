// Builds what a plan asks for in a shard's machine: a tree of points, or sketches and a tree of those.
import type { Float64Matrix } from "../core/matrix.js";
import { fillSequence } from "../core/random.js";
import { PANEL_ROWS, SKETCH_BLOCK, Task } from "../engine/codes.generated.js";
import { aligned, type Machine } from "../engine/machine.js";
import { runJob, threadsFor } from "../engine/threads.js";

const POINTS_PER_LEAF = 30;
/** Rows that need wide sketches are seldom ruled out by a box, so they get fewer, larger leaves. */
const sketchesPerLeaf = (width: number): number => (width < 48 ? 128 : 256);
const SUBTREES_PER_THREAD = 8;

export interface Level {
  width: number;
  /** As in kernel/state.ts: 0 for the principal axes, or how many columns or bits make a coordinate. */
  group: number;
  steps: number;
  margin: number;
}

/** How rows are sketched. See kernel/sketch.ts. */
export interface SketchPlan {
  norm: number;
  center: Float64Array;
  clamp: number;
  axes?: Float64Matrix;
  /** From coarse to fine. */
  levels: Level[];
}

/** Rows in a machine, in their stored form. */
export interface Points {
  address: number;
  count: number;
  rowBytes: number;
}

/** Rough nanoseconds to grow a tree of items this large. */
export function treeCost(count: number, itemBytes: number): number {
  return count * Math.max(1, Math.log2(count / 16)) * (2.5 + itemBytes / 16);
}

/** How many leading coordinates of the coarsest sketch the tree's boxes hold. */
export function boxWidth({ width, group }: Level): number {
  return Math.min(width, group === 0 ? 24 : 64);
}

function axesNeeded(levels: readonly Level[]): number {
  return Math.max(...levels.map(({ width, group }) => (group === 0 ? width : 0)));
}

export function sketchCost(columns: number, levels: readonly Level[]): number {
  return 10 + columns * (0.4 * (1 + levels.length) + 0.11 * axesNeeded(levels));
}

export function buildTree(
  machine: Machine,
  points: Points,
  rows: number,
  columns: number,
  threads: number | undefined,
): void {
  growTree(machine, points, rows, columns, POINTS_PER_LEAF, threads);
}

export function buildFilter(machine: Machine, points: Points, plan: SketchPlan, threads: number | undefined): void {
  const { count } = points;
  const [coarsest] = sketchPoints(machine, points, plan, threads);
  const slots = machine.allocate(4 * count);
  fillSequence(machine.intsAt(slots, count));
  const sketches = { address: coarsest, count, rowBytes: 2 * plan.levels[0].width };
  growTree(machine, sketches, slots, boxWidth(plan.levels[0]), sketchesPerLeaf(plan.levels[0].width), threads);
}

/** Returns where each level's sketches are. */
export function sketchPoints(machine: Machine, points: Points, plan: SketchPlan, limit: number | undefined): number[] {
  const { kernel } = machine;
  const { levels, axes } = plan;
  const columns = plan.center.length;
  const axisCount = axesNeeded(levels);
  const panels = machine.allocate(8 * columns * axisCount);
  const center = machine.put(plan.center);
  const room = points.count + PANEL_ROWS;
  kernel.setSketch(plan.norm, levels.length, center, plan.clamp, panels, axisCount, machine.allocate(4 * room));
  const addresses = levels.map(({ width, group, steps, margin }, depth) => {
    const address = machine.allocate(2 * width * room);
    kernel.setLevel(depth, width, group, steps, margin, address);
    return address;
  });
  const top = machine.top;
  if (axes && axisCount > 0) kernel.packPanels(machine.put(axes.data), axisCount, 8 * columns, 8 * columns, panels);
  const threads = threadsFor(points.count * sketchCost(columns, levels), limit);
  const scratchBytes = aligned(kernel.sketchScratchBytes());
  kernel.setScratch(machine.allocate(threads * scratchBytes), scratchBytes);
  const blockSize = 4 * SKETCH_BLOCK;
  kernel.setBatch(points.address, 0, points.count, blockSize);
  runJob(machine, { task: Task.SketchRows, blocks: Math.ceil(points.count / blockSize), threads });
  machine.top = top;
  return addresses;
}

function growTree(
  machine: Machine,
  items: Points,
  labels: number,
  axes: number,
  leafSize: number,
  limit: number | undefined,
): void {
  const { kernel } = machine;
  const threads = threadsFor(treeCost(items.count, items.rowBytes), limit);
  const subtrees = threads === 1 ? 1 : 2 ** Math.ceil(Math.log2(SUBTREES_PER_THREAD * threads));
  const nodes = machine.allocate(kernel.setTree(items.address, items.rowBytes, labels, axes, leafSize, subtrees));
  for (let layer = 1; layer <= subtrees; layer *= 2) {
    kernel.setGrowth(nodes, layer);
    runJob(machine, { task: Task.Grow, blocks: layer, threads });
  }
  const top = machine.top;
  kernel.setScratch(machine.allocate(PANEL_ROWS * items.rowBytes), 0);
  kernel.finishTree();
  machine.top = top;
}
