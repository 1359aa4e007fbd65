// Chooses the filter's levels by trying them. The probes are a few real queries and a few rows. Each candidate width
// is sketched for a sample, which tells what share of rows it would let through; the cheapest cascade wins.
import quickselect from "quickselect";
import { createMatrix, type Float64Matrix, rowOf, sliceRows, stackRows, takeRows } from "../core/matrix.js";
import { permutation, sampleRows, seededRandom } from "../core/random.js";
import { withMachine } from "../engine/arena.js";
import { MOST_LEVELS, SKETCH_LIMIT, Term } from "../engine/codes.generated.js";
import { installFormula, pairCost, sideOf } from "../engine/formula.js";
import { measurePairs, placePatch } from "../engine/pairs.js";
import type { Space } from "../metrics/space.js";
import { boxWidth, type Level, type SketchPlan, sketchCost, sketchPoints, treeCost } from "./build.js";
import { principalAxes, reachFor, shapeOf } from "./sample-shape.js";

const MOST_SAMPLED = 3600;
const MOST_SAMPLED_BYTES = 2 ** 25;
const PROBES = 48;
const ROTATED_WIDTHS = [16, 24, 32, 48, 64, 96, 128];
const GROUP_SIZES = [64, 32, 16, 8, 4, 2];
/** What rounding can add to a coordinate of a difference, in steps. See the proof in kernel/sketch.ts. */
const ROUNDING_STEPS = 1.1;
/** Under norm 1 the tiles count modulo 2¹⁶, so two rows' lengths should add up to less. */
const TILE_LENGTH = 32_000;
/** Past this size, a row fetched at random comes from main memory. */
const CACHE_BYTES = 2 ** 23;

export interface FilterJob {
  space: Space;
  /** In their stored form. */
  points: Float64Matrix;
  k: number;
  queries: number;
  examples: Float64Matrix;
  threads: number | undefined;
}

export interface FilterPlan extends SketchPlan {
  /** In rough nanoseconds, like all costs. */
  queryCost: number;
  /** Of the build and all the queries. */
  totalCost: number;
}

interface Candidates extends SketchPlan {
  /** The most steps that the coarsest level may have. */
  tileSteps: number;
}

interface TriedLevel extends Level {
  /** The share of rows that it lets through. */
  passing: number;
}

function wholeVectors(coordinates: number): number {
  return Math.ceil(coordinates / 8) * 8;
}

function sampleSize(rows: number, columns: number, queries: number): number {
  return Math.floor(Math.max(192, Math.min(MOST_SAMPLED, MOST_SAMPLED_BYTES / (8 * columns), rows / 12, queries)));
}

/** The least that planning and building a filter can cost. */
export function leastFilterCost(rows: number, columns: number): number {
  return 500e3 + sampleSize(rows, columns, 0) * columns * 60 + rows * (40 + 3 * columns) + treeCost(rows, 2 * columns);
}

export function planFilter(job: FilterJob): FilterPlan | undefined {
  const { space, points } = job;
  const random = seededRandom(1);
  const rows = sampleRows(points.rows, sampleSize(points.rows, points.columns, job.queries), random);
  const sample = takeRows(
    points,
    permutation(rows.length, random).map((i) => rows[i]),
  );
  // Axes fit the rows that they came from too well, so levels are tried on other rows.
  const tested = sliceRows(sample, 0, sample.rows >> 2);
  const fitted = sliceRows(sample, tested.rows, sample.rows);
  const candidates = space.term === Term.Bits ? bitCandidates(space) : numericCandidates(job, tested, fitted);
  if (!candidates) return undefined;
  const tried = tryLevels(job, candidates, sample, tested);
  let best: FilterPlan | undefined;
  const extend = (levels: TriedLevel[], from: number): void => {
    for (let i = from; i < tried.length; i++) {
      const cascade = [...levels, levels.length === 0 ? asCoarsest(tried[i], candidates) : tried[i]];
      // Sketches may take half as much memory as the float64 rows.
      if (cascade.reduce((sum, { width }) => sum + width, 0) > 2 * space.givenColumns + 2) break;
      const costs = costsOf(cascade, tried, job);
      if (!best || costs.totalCost < best.totalCost) best = { ...candidates, levels: cascade, ...costs };
      if (cascade.length < MOST_LEVELS) extend(cascade, i + 1);
    }
  };
  extend([], 0);
  return best;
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

function numericCandidates(
  { space, queries, examples, threads }: FilterJob,
  tested: Float64Matrix,
  fitted: Float64Matrix,
): Candidates | undefined {
  const { norm, measuredColumns: columns } = space;
  const shape = shapeOf(sliceRows(tested, 0, 400), space.scales ?? new Float64Array(columns).fill(1), norm);
  const { center } = shape;
  const reach = reachFor(shape, examples, norm);
  const [spread, peak] = [reach * shape.spread, reach * shape.peak];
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
    const groups = GROUP_SIZES.filter((group) => columns / group >= 8);
    return { ...plan, levels: [...groups.map((group) => level(wholeVectors(columns / group), group)), whole] };
  }
  // Rotating costs the same however few the queries are, so few queries get few axes.
  const widths = (columns <= 8 ? [8] : ROTATED_WIDTHS).filter((width) => width <= Math.min(whole.width, queries / 12));
  const axes = widths.length > 0 ? principalAxes(fitted, shape, widths[widths.length - 1], threads) : undefined;
  return { ...plan, axes, levels: [...widths.map((width) => level(width, 0)), whole] };
}

function tryLevels(
  { space, points, examples, k, threads }: FilterJob,
  candidates: SketchPlan,
  sample: Float64Matrix,
  tested: Float64Matrix,
): TriedLevel[] {
  // The examples come first, so that the kernel finds a probe's sketch by its number.
  const sketched = stackRows(examples, tested);
  const probes = sliceRows(sketched, 0, PROBES);
  const apart = createMatrix(probes.rows, sample.rows);
  const [near, far] = [probes, sample].map((matrix) => sideOf(space, { matrix }, threads));
  measurePairs({ formula: space, near, far, threads, take: (patch) => placePatch(patch, apart.data, sample.rows) });
  // The neighbour in the sample that stands for the k-th in all the rows. A row is its own rank 0.
  const rank = Math.min(Math.ceil((k * sample.rows) / points.rows), sample.rows - 1);
  const limits = Array.from({ length: probes.rows }, (_, probe) => {
    const distances = rowOf(apart, probe);
    const place = probe < examples.rows ? rank - 1 : rank;
    quickselect(distances as unknown as number[], place);
    return distances[place];
  });
  // That neighbour may be much further than the k-th. A sketch's count falls more slowly with distance than the truth's.
  const nearer = ((k * sample.rows) / (rank * points.rows)) ** 0.4;
  return withMachine((machine) => {
    installFormula(machine, space);
    sketchPoints(
      machine,
      { address: machine.put(sketched.data), count: sketched.rows, rowBytes: 8 * tested.columns },
      candidates,
      threads,
    );
    return candidates.levels.map((level, depth) => {
      const passed = limits.reduce(
        (sum, limit, probe) => sum + machine.kernel.countPassing(depth, probe, limit, examples.rows),
        0,
      );
      return {
        ...level,
        passing: Math.min(1, (nearer * passed) / (probes.rows * tested.rows) + (2 * k) / points.rows),
      };
    });
  });
}

function costsOf(
  cascade: TriedLevel[],
  tried: TriedLevel[],
  { space, points, queries }: FilterJob,
): Pick<FilterPlan, "queryCost" | "totalCost"> {
  const { rows } = points;
  const fetching = (bytes: number): number => (rows * bytes > CACHE_BYTES ? 25 + bytes / 8 : 4 + bytes / 25);
  const [coarsest] = cascade;
  const asBoxes = tried.findLast(({ width, group }) => group === coarsest.group && width <= boxWidth(coarsest));
  // Boxes are far looser than the sketches in them.
  const visited = asBoxes ? Math.min(1, 1.3 * asBoxes.passing ** 0.35) : 1;
  let perRow = visited * (0.3 + coarsest.width / 28) + coarsest.passing * 15;
  for (let depth = 1; depth < cascade.length; depth++)
    perRow += cascade[depth - 1].passing * fetching(2 * cascade[depth].width);
  perRow += cascade[cascade.length - 1].passing * (fetching(8 * points.columns) + pairCost(space));
  const sketching = sketchCost(space.measuredColumns, cascade);
  const queryCost = sketching + rows * perRow;
  return { queryCost, totalCost: rows * sketching + treeCost(rows, 2 * coarsest.width) + queries * queryCost };
}
