// Chooses the filter's levels by trying them. A few indexed rows stand in for queries; each candidate width is
// sketched for a sample, which tells what share of rows it would let through; the cheapest cascade wins.
import type { Float64Matrix } from "../core/matrix.js";
import { withMachine } from "../engine/arena.js";
import { MOST_LEVELS, SKETCH_LIMIT, Term } from "../engine/codes.generated.js";
import { installFormula, pairCost } from "../engine/formula.js";
import type { Space } from "../metrics/space.js";
import { boxWidth, type Level, type SketchPlan, sketchCost, sketchPoints, treeCost } from "./build.js";
import { principalAxes, shapeOf } from "./sample-shape.js";

const ROTATED_WIDTHS = [8, 16, 24, 32, 48, 64, 96, 128, 192];
const GROUP_SIZES = [64, 32, 16, 8, 4, 2];
/** What rounding can add to a coordinate of a difference, in steps. See the proof in kernel/sketch.ts. */
const ROUNDING_STEPS = 1.1;
/** Under norm 1 the tiles count modulo 2¹⁶, so two rows' lengths should add up to less. */
const TILE_LENGTH = 32_000;

export interface Trial {
  space: Space;
  /** Indexed rows, in their stored form. */
  sample: Float64Matrix;
  /** Rows of the sample, each with the distance of its k-th neighbour in the whole shard. */
  probes: { row: number; distance: number }[];
  slots: number;
  k: number;
  queries: number;
  threads: number | undefined;
}

export interface FilterPlan extends SketchPlan {
  queryCost: number;
  /** Of the build and all the queries. */
  totalCost: number;
}

interface TriedLevel extends Level {
  /** The share of rows that it lets through. */
  passing: number;
}

function wholeVectors(coordinates: number): number {
  return Math.ceil(coordinates / 8) * 8;
}

export function planFilter(trial: Trial): FilterPlan | undefined {
  const candidates = trial.space.term === Term.Bits ? bitCandidates(trial.space) : numericCandidates(trial);
  if (!candidates?.levels.length) return undefined;
  const tried = tryLevels(trial, candidates);
  let best: FilterPlan | undefined;
  const extend = (levels: TriedLevel[], from: number): void => {
    for (let i = from; i < tried.length; i++) {
      const cascade = [...levels, levels.length === 0 ? asCoarsest(tried[i], candidates) : tried[i]];
      // Sketches may take half as much memory as the float64 rows.
      if (cascade.reduce((sum, { width }) => sum + width, 0) > 2 * trial.space.givenColumns + 2) break;
      const costs = costsOf(cascade, tried, trial);
      if (!best || costs.totalCost < best.totalCost) best = { ...candidates, levels: cascade, ...costs };
      if (cascade.length < MOST_LEVELS) extend(cascade, i + 1);
    }
  };
  extend([], 0);
  return best;
}

interface Candidates extends SketchPlan {
  /** The most steps that the coarsest level may have. */
  tileSteps: number;
}

function asCoarsest(level: TriedLevel, { tileSteps }: Candidates): TriedLevel {
  if (level.steps <= tileSteps) return level;
  // Coarser steps widen the margin, which lets somewhat more through than the trial did.
  return { ...level, steps: tileSteps, passing: Math.min(1, level.passing * (1 + level.width / 200)) };
}

function bitCandidates({ measuredColumns: words }: Space): Candidates {
  const levels = [32, 16, 8, 4].map((group) => ({
    width: wholeVectors((64 * words) / group),
    group,
    steps: 1,
    margin: 0,
  }));
  return { norm: 1, center: new Float64Array(words), clamp: 0, levels, tileSteps: 1 };
}

function numericCandidates({ space, sample, queries }: Trial): Candidates | undefined {
  const { norm, measuredColumns: columns } = space;
  const { center, spread, peak, bulk } = shapeOf(sample, space.scales ?? new Float64Array(columns).fill(1), norm);
  if (!(spread > 1e-130 && spread < 1e130)) return undefined;
  const clamp = 4 * spread;
  // The proof needs float64's own error to stay below a twentieth of a step.
  const mostSteps = 2 ** 53 / (20 * (columns + 4) * columns * clamp);
  const level = (width: number, group: number): Level => ({
    width,
    group,
    steps: Math.min(mostSteps, SKETCH_LIMIT / (norm === 2 ? spread : Math.min(spread, group * peak))),
    margin: ROUNDING_STEPS * width ** (1 / norm),
  });
  const plan = { norm, center, clamp, tileSteps: norm === 2 ? Number.POSITIVE_INFINITY : TILE_LENGTH / spread };
  const whole = level(wholeVectors(columns), 1);
  if (norm === 1) {
    const grouped = GROUP_SIZES.filter((group) => columns / group >= 8).map((group) =>
      level(wholeVectors(columns / group), group),
    );
    return { ...plan, levels: [...grouped, whole] };
  }
  // Rotating costs the same however few the queries are, so few queries get few axes.
  const widths = ROTATED_WIDTHS.filter((width) => width <= Math.min(whole.width, queries / 12));
  const axes = widths.length > 0 ? principalAxes(bulk, widths[widths.length - 1]) : undefined;
  return { ...plan, axes, levels: [...widths.map((width) => level(width, 0)), whole] };
}

function tryLevels({ space, sample, probes, slots, k, threads }: Trial, candidates: SketchPlan): TriedLevel[] {
  return withMachine((machine) => {
    installFormula(machine, space);
    const points = { address: machine.put(sample.data), count: sample.rows, rowBytes: 8 * sample.columns };
    sketchPoints(machine, points, candidates, threads);
    return candidates.levels.map((level, depth) => {
      const passed = probes.reduce(
        (sum, { row, distance }) => sum + machine.kernel.countPassing(depth, row, distance),
        0,
      );
      // A search starts with a looser bound than it ends with.
      return { ...level, passing: Math.min(1, (1.5 * passed) / (probes.length * sample.rows) + (4 * k) / slots) };
    });
  });
}

/** In rough nanoseconds. */
function costsOf(
  cascade: TriedLevel[],
  tried: TriedLevel[],
  trial: Trial,
): Pick<FilterPlan, "queryCost" | "totalCost"> {
  const { space, slots, queries } = trial;
  const [coarsest] = cascade;
  const boxed = boxWidth(coarsest);
  const asBoxes = tried.findLast(({ width, group }) => group === coarsest.group && width <= boxed);
  // Boxes are far looser than the sketches in them.
  const visited = asBoxes ? Math.min(1, 1.3 * asBoxes.passing ** 0.35) : 1;
  let perRow = visited * (0.25 + coarsest.width / 45);
  for (let depth = 1; depth < cascade.length; depth++)
    perRow += cascade[depth - 1].passing * (10 + cascade[depth].width / 9);
  perRow += cascade[cascade.length - 1].passing * (10 + 1.8 * pairCost(space));
  const sketching = sketchCost(space.measuredColumns, cascade);
  const queryCost = sketching + slots * perRow;
  return { queryCost, totalCost: slots * sketching + treeCost(slots, 2 * coarsest.width) + queries * queryCost };
}
