import { NearkinError } from "../core/errors.js";
import { checkResultSize } from "../core/limits.js";
import { type Matrix, type Rows, stackRows, toMatrix, toUncheckedMatrix } from "../core/matrix.js";
import { checkCount, checkFunction, checkOptions, WORK_OPTIONS } from "../core/options.js";
import { counted, shown } from "../core/words.js";
import type { Side } from "../engine/formula.js";
import { acceptsGaps, metricSpec, spaceFor } from "../metrics/catalog.js";
import { userRows } from "../metrics/space.js";
import type { DistanceFunction, MetricSpec } from "../metrics/types.js";
import type { Goal } from "./batches.js";
import { mergeLists } from "./merge.js";
import { collectLists, collectNearest } from "./results.js";
import type { Request } from "./shard.js";
import { Shards } from "./shards.js";
import { TIE_TOLERANCE } from "./ties.js";
import type { IndexOptions, NeighborLists, Neighbors, SearchOptions, WithinOptions } from "./types.js";

const SEARCH_OPTIONS = ["k", "filter", ...WORK_OPTIONS];
const WITHIN_OPTIONS = ["radius", "filter", ...WORK_OPTIONS];
/** Stands for the queries when each indexed row is one. */
const OWN_ROWS = Symbol();

type Asked = Rows | typeof OWN_ROWS;

/**
 * Exact nearest neighbours among a set of rows, which it copies and takes as given, without scaling.
 * It chooses for itself between a scan, a tree and a filter; the answer is always that of a plain float64 scan.
 */
export class NeighborIndex {
  readonly columns: number;
  readonly #metric: MetricSpec | DistanceFunction;
  readonly #threads: number | undefined;
  #shards: Shards;

  constructor(rows: Rows, options: IndexOptions = {}) {
    checkOptions(options, ["metric", "threads"], "NeighborIndex");
    this.#metric = metricSpec(options.metric);
    this.#threads = options.threads;
    const matrix = toUncheckedMatrix(rows, "the rows", { gaps: acceptsGaps(this.#metric) });
    this.columns = matrix.columns;
    this.#shards = this.#shardsFor(matrix, []);
  }

  get rows(): number {
    return this.#shards.rows;
  }

  /** The k nearest rows to each query. */
  search(queries: Rows, options: SearchOptions): Neighbors {
    return this.#nearest(queries, options, "search");
  }

  /** Each indexed row's k nearest. The row itself is left out, but rows identical to it are not. */
  searchSelf(options: SearchOptions): Neighbors {
    return this.#nearest(OWN_ROWS, options, "searchSelf");
  }

  /** The k nearest rows to each query, and every row tied with the k-th (to 1e-9, relative). */
  searchWithTies(queries: Rows, options: SearchOptions): NeighborLists {
    return this.#lists(queries, this.#nearestGoal(queries, options, "searchWithTies", 1 + TIE_TOLERANCE), options);
  }

  searchSelfWithTies(options: SearchOptions): NeighborLists {
    return this.#lists(
      OWN_ROWS,
      this.#nearestGoal(OWN_ROWS, options, "searchSelfWithTies", 1 + TIE_TOLERANCE),
      options,
    );
  }

  /** Every row within the radius of each query. */
  within(queries: Rows, options: WithinOptions): NeighborLists {
    return this.#lists(queries, this.#radiusGoal(options, "within"), options);
  }

  /** Every other row within the radius of each indexed row. */
  withinSelf(options: WithinOptions): NeighborLists {
    return this.#lists(OWN_ROWS, this.#radiusGoal(options, "withinSelf"), options);
  }

  /** Adds rows, numbered on from the last. If they are refused, the index stays as it was. */
  add(rows: Rows): void {
    const what = "the added rows";
    const matrix = this.#matrixOf(rows, what);
    if (matrix.rows === 0) return;
    const { space } = this.#shards;
    if (!space.restore || space.admits?.(matrix)) {
      this.#shards.add(userRows(space, matrix, what, this.#threads));
      return;
    }
    // The metric depends on the indexed rows, so every distance changes.
    const checked = toMatrix(matrix, what, { gaps: acceptsGaps(this.#metric) });
    this.#shards = this.#shardsFor(stackRows(space.restore(this.#shards.toMatrix()), checked), []);
  }

  /** @internal For a caller that asks in blocks: this many queries are coming, so plan for all of them. */
  expect(queries: number): void {
    for (const shard of this.#shards.list) shard.expect(queries);
  }

  #shardsFor(matrix: Matrix, others: Matrix[]): Shards {
    const space = spaceFor(this.#metric, matrix, "the rows", { others, threads: this.#threads });
    const shards = new Shards(space);
    shards.add(userRows(space, matrix, "the rows", this.#threads));
    return shards;
  }

  #matrixOf(rows: Rows, what: string): Matrix {
    return toUncheckedMatrix(rows, what, { columns: this.columns, gaps: acceptsGaps(this.#metric) });
  }

  #queriesOf(asked: Asked, threads: number | undefined): Side {
    if (asked === OWN_ROWS) return this.#shards;
    const matrix = this.#matrixOf(asked, "the queries");
    const { admits, restore } = this.#shards.space;
    if (admits && restore && !admits(matrix))
      this.#shards = this.#shardsFor(restore(this.#shards.toMatrix()), [matrix]);
    return userRows(this.#shards.space, matrix, "the queries", threads);
  }

  #allowedBy(filter: SearchOptions["filter"]): Uint8Array | undefined {
    if (filter === undefined) return undefined;
    checkFunction(filter, "filter");
    const allowed = new Uint8Array(this.rows);
    for (let row = 0; row < allowed.length; row++) allowed[row] = filter(row) ? 1 : 0;
    return allowed;
  }

  #nearestGoal(asked: Asked, options: SearchOptions, call: string, tieFactor: number): Goal {
    checkOptions(options, SEARCH_OPTIONS, call);
    const k = checkCount(options.k, "k");
    const allowed = this.#allowedBy(options.filter);
    const rows = allowed ? allowed.reduce((sum, one) => sum + one, 0) : this.rows;
    const most = asked === OWN_ROWS ? Math.max(rows - 1, 0) : rows;
    if (k > most) {
      const held = `${allowed ? "the filter allows" : "the index has"} only ${counted(rows, "row")}`;
      const besides = asked === OWN_ROWS ? `, so each has ${counted(most, "other")}` : "";
      const remedy = most > 0 ? `Use a k from 1 to ${most}.` : "Give it more rows.";
      throw new NearkinError("BAD_OPTION", `k is ${k}, but ${held}${besides}. ${remedy}`);
    }
    return { k, radius: Number.POSITIVE_INFINITY, tieFactor, allowed };
  }

  #radiusGoal(options: WithinOptions, call: string): Goal {
    checkOptions(options, WITHIN_OPTIONS, call);
    const { radius } = options;
    if (typeof radius !== "number" || !(radius >= 0)) {
      throw new NearkinError("BAD_OPTION", `radius must be a number, 0 or more, not ${shown(radius)}.`);
    }
    return { k: Number.POSITIVE_INFINITY, radius, tieFactor: 1, allowed: this.#allowedBy(options.filter) };
  }

  #nearest(asked: Asked, options: SearchOptions, call: string): Neighbors {
    const goal = this.#nearestGoal(asked, options, call, 0);
    const { k } = goal;
    const queries = this.#queriesOf(asked, options.threads ?? this.#threads);
    if (queries.rows > 1) {
      checkResultSize(
        queries.rows * k,
        `k = ${k} for ${counted(queries.rows, "query", "queries")}`,
        "Use fewer at a time.",
      );
    }
    const { list } = this.#shards;
    if (list.length > 1) {
      const { indices, distances } = this.#merged(queries, goal, options);
      return { k, indices, distances };
    }
    const result = { k, indices: new Int32Array(queries.rows * k), distances: new Float64Array(queries.rows * k) };
    list[0].search(this.#request(queries, goal, options, 0, 0), (pass) => collectNearest(pass, result));
    return result;
  }

  #lists(asked: Asked, goal: Goal, options: SearchOptions | WithinOptions): NeighborLists {
    return this.#merged(this.#queriesOf(asked, options.threads ?? this.#threads), goal, options);
  }

  #merged(queries: Side, goal: Goal, options: SearchOptions | WithinOptions): NeighborLists {
    let merged: NeighborLists | undefined;
    let firstRow = 0;
    for (const [number, shard] of this.#shards.list.entries()) {
      const found = shard.search(this.#request(queries, goal, options, number, firstRow), (pass) =>
        collectLists(pass, shard.rows),
      );
      merged = merged ? mergeLists(merged, found, { firstRow, k: goal.k, tieFactor: goal.tieFactor }) : found;
      firstRow += shard.rows;
    }
    return merged as NeighborLists;
  }

  #request(
    queries: Side,
    goal: Goal,
    { threads, onProgress }: SearchOptions | WithinOptions,
    shard: number,
    firstRow: number,
  ): Request {
    const { list } = this.#shards;
    const { rows } = list[shard];
    return {
      queries,
      firstOwnRow: queries === this.#shards ? -firstRow : undefined,
      goal: list.length > 1 ? { ...goal, allowed: goal.allowed?.subarray(firstRow, firstRow + rows) } : goal,
      threads: threads ?? this.#threads,
      onQueriesDone:
        onProgress &&
        ((done) => onProgress(Math.floor((queries.rows * firstRow + done * rows) / this.rows), queries.rows)),
    };
  }
}
