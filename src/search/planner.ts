// Decides when a shard is worth a structure, and which: a tree while it skips nearly everything, the filter
// where sketches discard enough, and otherwise whichever of tree and scan is left.
import { createMatrix, type Float64Matrix, stackRows, takeRows } from "../core/matrix.js";
import { sampleRows, seededRandom } from "../core/random.js";
import { Structure, Term } from "../engine/codes.generated.js";
import { pairCost, type Side, sideOf } from "../engine/formula.js";
import type { Machine } from "../engine/machine.js";
import type { Space } from "../metrics/space.js";
import { type Layout, searchBatches } from "./batches.js";
import { buildFilter, buildTree, treeCost } from "./build.js";
import { leastFilterCost, planFilter } from "./filter-plan.js";

const LEAST_TREE_ROWS = 48;
const LEAST_FILTER_ROWS = 96;
/** Up to this many columns a tree always wins. Beyond the second number the filter is tried first. */
const TREE_COLUMNS = 4;
const TRIED_TREE_COLUMNS = 32;
const TREE_PROBES = 32;
const MOST_EXAMPLES = 16;
/** Of a shard's rows, for one search with a filter. It bounds the memory that the search adds. */
const MOST_COPIED_SHARE = 1 / 4;
/** A filter planned for fewer queries than this is planned again after many times more. */
const AMPLE_QUERIES = 4000;
const REPLAN_FACTOR = 16;

/** A shard's rows in its machine, which has nothing above them. */
export interface Site {
  machine: Machine;
  space: Space;
  slots: number;
  address: number;
  firstRows: number;
  /** Tells the kernel which structure the shard has. */
  describe(structure: Structure): void;
}

export interface Demand {
  queries: number;
  /** A few of them, in their stored form, since they may be unlike the rows. */
  examples: Float64Matrix;
  k: number;
  threads: number | undefined;
}

export function scanLayout(space: Space, slots: number): Layout {
  const rowBytes = 8 * space.storedColumns;
  return { structure: Structure.None, rowBytes, slots, widths: [], queryCost: slots * pairCost(space) };
}

function allowsFilter({ norm, hasBoxes, measuredColumns, term }: Space, slots: number): boolean {
  const isNarrow = term === Term.Bits ? measuredColumns === 1 : hasBoxes && measuredColumns <= TREE_COLUMNS;
  return norm > 0 && slots >= LEAST_FILTER_ROWS && !isNarrow;
}

/** After this many queries, scanning has cost as much as a structure would. */
export function queriesBeforePlanning(space: Space, rows: number): number {
  if (rows < LEAST_TREE_ROWS) return Number.POSITIVE_INFINITY;
  const { storedColumns } = space;
  const cost = allowsFilter(space, rows)
    ? leastFilterCost(rows, storedColumns)
    : 1.5 * treeCost(rows, 8 * storedColumns);
  return cost / (rows * pairCost(space));
}

/** The first, and not a sample, so that a bad query is refused just as the search would refuse it. */
export function firstQueries(machine: Machine, { storedColumns }: Space, queries: Side | undefined): Float64Matrix {
  const examples = createMatrix(Math.min(queries?.rows ?? 0, MOST_EXAMPLES), storedColumns);
  const address = machine.allocate(examples.data.byteLength);
  queries?.load(machine, 0, examples.rows, address);
  examples.data.set(machine.floatsAt(address, examples.data.length));
  machine.top = address;
  return examples;
}

/** Whether copying out the allowed rows costs less than passing over the others on the way to these many neighbours. */
export function repaysOwnShard(space: Space, allowed: Uint8Array, neighbors: number): boolean {
  const count = allowed.reduce((sum, one) => sum + one, 0);
  if (count > MOST_COPIED_SHARE * allowed.length) return false;
  const passedOver = (neighbors * (allowed.length - count)) / count;
  return passedOver * (200 + 8 * pairCost(space)) > 50e3 + count * (150 + 10 * space.storedColumns);
}

/** Builds the best structure, and says after how many queries to think again. */
export function buildBest(site: Site, demand: Demand): { layout: Layout; planAt: number } {
  const { machine, space, slots } = site;
  const scan = scanLayout(space, slots);
  const settled = Number.POSITIVE_INFINITY;
  const bare = machine.top;
  const treeOrScan = (tree: Layout | undefined): Layout => {
    if (tree && (tree.queryCost < scan.queryCost || space.measuredColumns <= TREE_COLUMNS)) return tree;
    machine.top = bare;
    return scan;
  };
  if (!allowsFilter(space, slots)) return { layout: treeOrScan(tryTree(site, demand)), planAt: settled };

  // Real tables often vary in far fewer ways than they have columns. The only sure way to tell is to try.
  const filterOverhead = 2500 + 250 * demand.k;
  const isWorthTrying = (saving: number): boolean =>
    space.measuredColumns <= TRIED_TREE_COLUMNS && demand.queries * saving > 2 * treeCost(slots, scan.rowBytes);
  let tree = isWorthTrying(filterOverhead) ? tryTree(site, demand) : undefined;
  if (tree && tree.queryCost < Math.min(filterOverhead, scan.queryCost)) return { layout: tree, planAt: settled };

  const planAt = demand.queries < AMPLE_QUERIES ? REPLAN_FACTOR * demand.queries : settled;
  const filter = planFilter({ space, points: pointsOf(site), ...demand });
  const isUseful = filter && filter.queryCost < 0.6 * scan.queryCost;
  if (!isUseful || isWorthTrying(filter.queryCost / 5)) tree ??= tryTree(site, demand);
  if (!isUseful || (tree && tree.queryCost < filter.queryCost)) return { layout: treeOrScan(tree), planAt };
  machine.top = bare;
  site.describe(Structure.Filter);
  buildFilter(machine, { address: site.address, count: slots, rowBytes: scan.rowBytes }, filter, demand.threads);
  const widths = filter.levels.map(({ width }) => width);
  return { layout: { ...scan, structure: Structure.Filter, widths, queryCost: filter.queryCost }, planAt };
}

export function pointsOf({ machine, space, address, slots }: Site): Float64Matrix {
  return { data: machine.floatsAt(address, slots * space.storedColumns), rows: slots, columns: space.storedColumns };
}

/** Builds a tree, if the metric allows one, and measures what a query costs in it. */
function tryTree(site: Site, demand: Demand): Layout | undefined {
  const { machine, space, slots } = site;
  if (!space.hasBoxes || slots < LEAST_TREE_ROWS) return undefined;
  const layout = { ...scanLayout(space, slots), structure: Structure.Tree };
  site.describe(Structure.Tree);
  const points = { address: site.address, count: slots, rowBytes: layout.rowBytes };
  buildTree(machine, points, site.firstRows, space.measuredColumns, demand.threads);
  if (space.measuredColumns <= TREE_COLUMNS) return { ...layout, queryCost: 600 };
  // Boxes and missed guesses cost about as much again as the rows.
  return { ...layout, queryCost: 200 + 2 * rowsMeasured(site, layout, demand) * pairCost(space) };
}

/** By the average query, judged from the examples and a few of the rows. */
function rowsMeasured(site: Site, layout: Layout, { k, examples }: Demand): number {
  const { machine, space, slots } = site;
  const rows = takeRows(pointsOf(site), sampleRows(slots, TREE_PROBES - examples.rows, seededRandom(1)));
  const queries = sideOf(space, { matrix: stackRows(examples, rows) }, 1);
  const before = machine.kernel.rowsMeasuredInTrees();
  // A row finds itself too.
  const goal = { k: k + 1, radius: Number.POSITIVE_INFINITY, tieFactor: 0 };
  searchBatches({ machine, layout, queries, goal, threads: 1 }, 2 * goal.k, undefined, () => {});
  return (machine.kernel.rowsMeasuredInTrees() - before) / queries.rows;
}
