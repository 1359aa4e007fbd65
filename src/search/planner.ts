// Decides when a shard is worth a structure, and which: a tree while it skips nearly everything, the filter
// where sketches discard enough, and otherwise whichever of tree and scan is left.
import { type Float64Matrix, takeRows } from "../core/matrix.js";
import { sampleRows, seededRandom } from "../core/random.js";
import { Structure, Term } from "../engine/codes.generated.js";
import { pairCost, sideOf } from "../engine/formula.js";
import type { Machine } from "../engine/machine.js";
import type { Space } from "../metrics/space.js";
import { type Layout, searchBatches } from "./batches.js";
import { buildFilter, buildTree, treeCost } from "./build.js";
import { leastFilterCost, planFilter } from "./filter-plan.js";

const LEAST_TREE_ROWS = 48;
const LEAST_FILTER_ROWS = 400;
/** Up to this many columns a tree always wins. Beyond the second number the filter is tried first. */
const TREE_COLUMNS = 4;
const TRIED_TREE_COLUMNS = 32;
const TREE_PROBES = 32;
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

/** Builds the best structure, and says after how many queries to think again. */
export function buildBest(site: Site, demand: Demand): { layout: Layout; planAt: number } {
  const { space, slots } = site;
  const scan = scanLayout(space, slots);
  const settled = Number.POSITIVE_INFINITY;
  if (!allowsFilter(space, slots)) return { layout: treeUnder(scan.queryCost, site, demand) ?? scan, planAt: settled };

  // Real tables often vary in far fewer ways than they have columns. The only sure way to tell is to try.
  const filterOverhead = 2500 + 250 * demand.k;
  const isWorthTrying =
    space.measuredColumns <= TRIED_TREE_COLUMNS && demand.queries * filterOverhead > 2 * treeCost(slots, scan.rowBytes);
  const tree = isWorthTrying ? treeUnder(Math.min(filterOverhead, scan.queryCost), site, demand) : undefined;
  if (tree) return { layout: tree, planAt: settled };

  const planAt = demand.queries < AMPLE_QUERIES ? REPLAN_FACTOR * demand.queries : settled;
  const filter = planFilter({ space, points: pointsOf(site), ...demand });
  if (!filter || filter.queryCost > 0.6 * scan.queryCost)
    return { layout: treeUnder(scan.queryCost, site, demand) ?? scan, planAt };
  site.describe(Structure.Filter);
  buildFilter(site.machine, { address: site.address, count: slots, rowBytes: scan.rowBytes }, filter, demand.threads);
  const widths = filter.levels.map(({ width }) => width);
  return { layout: { ...scan, structure: Structure.Filter, widths, queryCost: filter.queryCost }, planAt };
}

export function pointsOf({ machine, space, address, slots }: Site): Float64Matrix {
  return { data: machine.floatsAt(address, slots * space.storedColumns), rows: slots, columns: space.storedColumns };
}

/** Builds a tree, and keeps it if a query costs less than `limit`. */
function treeUnder(limit: number, site: Site, { k, threads }: Demand): Layout | undefined {
  const { machine, space, slots } = site;
  if (!space.hasBoxes || slots < LEAST_TREE_ROWS) return undefined;
  const layout = { ...scanLayout(space, slots), structure: Structure.Tree };
  const bare = machine.top;
  site.describe(Structure.Tree);
  const points = { address: site.address, count: slots, rowBytes: layout.rowBytes };
  buildTree(machine, points, site.firstRows, space.measuredColumns, threads);
  if (space.measuredColumns <= TREE_COLUMNS) return { ...layout, queryCost: 600 };
  // Boxes and missed guesses cost about as much again as the rows.
  const queryCost = 200 + 2 * rowsMeasured(site, layout, k) * pairCost(space);
  if (queryCost < limit) return { ...layout, queryCost };
  machine.top = bare;
  return undefined;
}

/** By the average query, judged from a few of the rows. */
function rowsMeasured(site: Site, layout: Layout, k: number): number {
  const { machine, space, slots } = site;
  const queries = sideOf(
    space,
    { matrix: takeRows(pointsOf(site), sampleRows(slots, TREE_PROBES, seededRandom(1))) },
    1,
  );
  const before = machine.kernel.rowsMeasuredInTrees();
  // Each probe finds itself too.
  const goal = { k: k + 1, radius: Number.POSITIVE_INFINITY, tieFactor: 0 };
  searchBatches({ machine, layout, queries, goal, threads: 1 }, 2 * goal.k, undefined, () => {});
  return (machine.kernel.rowsMeasuredInTrees() - before) / queries.rows;
}
