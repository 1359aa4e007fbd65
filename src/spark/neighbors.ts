// The three stages of a search: fit on the whole reference, search each part of it, and merge each query's candidates.
import { listMatches, namesOf, type Side, sideOf } from "../analysis/listing.js";
import { inTableRows, type Reach, searchIndex, settleReach, withoutOwn } from "../analysis/neighbors.js";
import { describePlan } from "../analysis/prepare.js";
import { readRadius } from "../analysis/radius.js";
import { NearkinError } from "../core/errors.js";
import { sequence } from "../core/random.js";
import { type Encoder, fillSettings, restoreEncoder } from "../features/encoder.js";
import { fitEncoderInParts } from "../features/streamed.js";
import type { Encoded, SavedEncoder } from "../features/types.js";
import { mergeLists } from "../search/merge.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import type { NeighborLists } from "../search/types.js";
import { columnFromValues } from "../table/build.js";
import { columnNamed } from "../table/find.js";
import type { Cell, Table } from "../table/table.js";
import { partWriter, tableOf } from "./batches.js";
import { type Lines, MARK, type NeighborJob, type Output, pack, unpack } from "./protocol.js";

/** The order in which a worker gets its lines. */
export const KIND = { plan: 0, reference: 1, queries: 2 };

interface Fitted extends Reach {
  encoder: SavedEncoder;
  /** One machine would fill a query's gaps from the reference's rows, which no worker has all of. */
  wouldFill: boolean;
  /** The columns that name the reference's rows and the queries. */
  names: (string | undefined)[];
}

/** Some rows of a `Side` as plain data. */
interface Listed {
  names: (Cell | null)[];
  columns: [name: string, cells: (Cell | null)[]][];
}

/** What one part of the reference holds for one batch of queries. */
interface Candidates {
  part: number;
  /** One row of `found` for each distance. */
  lists: Omit<NeighborLists, "indices">;
  /** How many rows were searched. */
  compared: number;
  found: Listed;
  /** The first part alone sends what all would agree on. */
  asked?: Reach & { queries: Listed; rowNotes: Map<number, string> };
}

/**
 * Lines are pass, data. Pass 0 is the first batch of queries. The reference follows, in order, once for each pass.
 * Gives notes, plan.
 */
export async function* fit(lines: Lines, { options, read }: NeighborJob): Output {
  const stream = lines[Symbol.asyncIterator]();
  let line = await stream.next();
  async function* nextPass(): AsyncGenerator<Table> {
    for (const pass = line.value?.[0]; line.value?.[0] === pass && pass; line = await stream.next())
      yield tableOf(line.value[1], read);
  }
  let queries: Table | undefined;
  for await (const table of nextPass()) queries = table;
  // As when a file is streamed, its first batch decides how the rows are named.
  const firsts = [tableOf(line.value[1], read), queries as Table];
  const { plan, encoder } = await fitEncoderInParts(nextPass, options, options.id === undefined ? [] : [options.id]);
  const features = plan.features.map(({ name }) => name);
  const fitted: Fitted = {
    ...settleReach({ k: options.k, radius: readRadius(options.radius, plan) }, Number.POSITIVE_INFINITY, "row"),
    encoder: encoder.save(),
    wouldFill: plan.missing === "fill" && fillSettings(plan) !== undefined,
    names: firsts.map((table) => namesOf(table, options.id, features)?.name),
  };
  yield [MARK + pack(describePlan(plan)), pack(fitted)];
}

/** Lines are part, kind, start, data: for each part the plan, its rows, and all queries. Gives start, size, candidates. */
export async function* search(lines: Lines, job: NeighborJob): Output {
  let part!: ReferencePart;
  for await (const [number, kind, start, data] of lines) {
    if (Number(kind) === KIND.plan) part = new ReferencePart(unpack(data), job, Number(number));
    else if (Number(kind) === KIND.reference) part.add(tableOf(data, job.read), Number(start));
    else {
      const table = tableOf(data, job.read);
      yield [start, table.rows, pack(part.search(table, Number(start)))];
    }
  }
}

/** Lines are start, size, candidates, in order. Gives CSV. */
export async function* merge(lines: Lines, { options, self, noMatch }: NeighborJob): Output {
  const write = partWriter();
  let group: Candidates[] = [];
  const finish = (): string[][] => {
    const { queries, rowNotes, k, radius } = group.flatMap(({ asked }) => asked ?? [])[0];
    const compared = group.reduce((sum, each) => sum + each.compared, 0);
    settleReach({ k: options.k, radius }, compared - Number(self), self ? "other row" : "row");
    // Parts are runs of rows, so numbering the candidates part after part orders ties as their row numbers would.
    group.sort((a, b) => a.part - b.part);
    let [merged, firstRow] = [noLists(queries.names.length), 0];
    for (const { lists } of group) {
      merged = mergeLists(merged, { ...lists, indices: sequence(lists.distances.length) }, { k, firstRow });
      firstRow += lists.distances.length;
    }
    const found = sideFrom(group.map((each) => each.found));
    const listing = listMatches({ ...merged, rowNotes }, sideFrom([queries]), found, noMatch);
    group = [];
    return write(listing.lines, listing.columns);
  };
  let current = "";
  for await (const [start, size, data] of lines) {
    if (group.length > 0 && current !== `${start} ${size}`) yield* finish();
    current = `${start} ${size}`;
    group.push(unpack(data));
  }
  if (group.length > 0) yield* finish();
}

/** A run of the reference's rows. */
class ReferencePart {
  private readonly fitted: Fitted;
  private readonly job: NeighborJob;
  private readonly number: number;
  private readonly encoder: Encoder;
  private readonly batches: { start: number; side: Side }[] = [];
  /** Where each indexed row came from: its batch, and its row in that. */
  private readonly batchOf: number[] = [];
  private readonly rowOf: number[] = [];
  private index?: NeighborIndex;

  constructor(fitted: Fitted, job: NeighborJob, number: number) {
    this.fitted = fitted;
    this.job = job;
    this.number = number;
    this.encoder = restoreEncoder(fitted.encoder);
  }

  add(table: Table, start: number): void {
    const { matrix, rows } = this.encoder.encodeReference(table);
    for (const row of rows) {
      this.batchOf.push(this.batches.length);
      this.rowOf.push(row);
    }
    this.batches.push({ start, side: this.side(table, start, 0) });
    if (this.index) this.index.add(matrix);
    else if (rows.length > 0)
      this.index = new NeighborIndex(matrix, { metric: this.encoder.metric, threads: this.job.options.threads });
  }

  search(table: Table, start: number): Candidates {
    const { k, radius, wouldFill } = this.fitted;
    const encoded = this.encoder.encode(table);
    for (const [row, note] of wouldFill ? encoded.notes : []) {
      if (!note.startsWith("missing ")) continue;
      throw new NearkinError(
        "BAD_VALUE",
        `The query at ${table.place(row)} is ${note}, and gaps cannot be filled on Spark. Give --missing drop, or --metric nan_euclidean.`,
      );
    }
    const { batches, batchOf, rowOf, number: part } = this;
    const { indices, ...lists } = this.nearest(encoded, table.rows, start);
    const found = listed(
      indices.length,
      batches[0].side,
      (i) => batches[batchOf[indices[i]]].side,
      (i) => rowOf[indices[i]],
    );
    const candidates = { part, lists, compared: rowOf.length, found };
    if (part > 0) return candidates;
    const side = this.side(table, start, 1);
    const queries = listed(
      table.rows,
      side,
      () => side,
      (row) => row,
    );
    return { ...candidates, asked: { k, radius, queries, rowNotes: encoded.notes } };
  }

  private nearest(encoded: Encoded, count: number, start: number): NeighborLists {
    const { index, batches, batchOf, rowOf, job, fitted } = this;
    if (!index) return noLists(count);
    // A row of the table itself may find itself, and then needs one more.
    const k = fitted.k && Math.min(fitted.k + Number(job.self), index.rows);
    const lists = inTableRows(searchIndex(index, encoded, { k, radius: fitted.radius }, {}), encoded.rows, count);
    const isOwn = (query: number, found: number): boolean =>
      job.self && batches[batchOf[found]].start + rowOf[found] === start + query;
    return withoutOwn(lists, isOwn, fitted.k);
  }

  private side(table: Table, start: number, which: 0 | 1): Side {
    const name = this.fitted.names[which];
    return sideOf(table, name === undefined ? undefined : columnNamed(table, name), this.job.join, start);
  }
}

function noLists(queries: number): NeighborLists {
  return { offsets: new Int32Array(queries + 1), indices: new Int32Array(0), distances: new Float64Array(0) };
}

function listed(count: number, like: Side, sideAt: (i: number) => Side, rowAt: (i: number) => number): Listed {
  const all = (cell: (side: Side, row: number) => Cell | null): (Cell | null)[] => {
    const cells = [];
    for (let i = 0; i < count; i++) cells.push(cell(sideAt(i), rowAt(i)));
    return cells;
  };
  return {
    names: all((side, row) => side.name(row)),
    columns: like.columns.map(({ name }, j) => [name, all((side, row) => side.columns[j].cell(row))]),
  };
}

function sideFrom(pieces: Listed[]): Side {
  const names = pieces.flatMap((piece) => piece.names);
  const columns = pieces[0].columns.map(([name], j) =>
    columnFromValues(
      name,
      pieces.flatMap((piece) => piece.columns[j][1]),
    ),
  );
  return { name: (row) => names[row], columns };
}
