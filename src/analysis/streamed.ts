import { NearkinError } from "../core/errors.js";
import { MOST_ROWS } from "../core/limits.js";
import { counted } from "../core/words.js";
import { fitEncoderInParts, type Parts } from "../features/streamed.js";
import { mergeLists } from "../search/merge.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import type { NeighborLists } from "../search/types.js";
import { columnFromValues } from "../table/build.js";
import type { Cell, Column, Table } from "../table/table.js";
import { namesOf, type Side } from "./listing.js";
import { inTableRows, type Matches, type NeighborOptions, searchIndex, settleReach } from "./neighbors.js";
import { type Analysis, describeCounts, describePlan, firstReason, workOf } from "./prepare.js";
import { readRadius } from "./radius.js";

/**
 * Searches a table that is too long to hold, one part at a time, with the answers of one index. Only the rows found are
 * kept: they are the `found` side, which the matches' indices point into, with all their cells if `whole` is set.
 */
export async function findNeighborsInParts(
  parts: Parts,
  queries: Table,
  options: NeighborOptions,
  whole: boolean,
): Promise<Matches & Analysis & { found: Side }> {
  const { plan, encoder } = await fitEncoderInParts(
    parts,
    options,
    options.id === undefined ? [] : [options.id],
    queries,
  );
  const work = workOf(options);
  const features = plan.features.map(({ name }) => name);
  const radius = readRadius(options.radius, plan);
  const { k } = settleReach({ k: options.k, radius }, MOST_ROWS, "row");
  const encoded = encoder.encode(queries, work);
  const offsets = new Int32Array(encoded.rows.length + 1);
  let lists: NeighborLists = { offsets, indices: new Int32Array(0), distances: new Float64Array(0) };
  let reason: string | undefined;
  let kept = new Map<number, (Cell | null)[]>();
  let [firstRow, compared, allFilled] = [0, 0, 0];
  let [naming, carried]: [number | undefined, string[]] = [undefined, []];

  for await (const part of parts()) {
    if (firstRow + part.rows > MOST_ROWS) {
      throw new NearkinError("TOO_LARGE", `A table can have at most ${counted(MOST_ROWS, "row")}. Split it.`);
    }
    const reference = encoder.encodeReference(part, work);
    const { matrix, rows, filled } = reference;
    reason ??= firstReason(reference, part.rows);
    allFilled += filled;
    if (part.rows > 0) naming ??= part.columns.indexOf(namesOf(part, options.id, features) as Column);
    const names: Column | undefined = part.columns[naming ?? -1];
    const columns = whole ? part.columns.filter((column) => column !== names) : [];
    carried = columns.map(({ name }) => name);
    if (rows.length > 0) {
      const index = new NeighborIndex(matrix, { metric: encoder.metric, threads: options.threads });
      const found = searchIndex(index, encoded, { k: k && Math.min(k, rows.length), radius }, work);
      lists = mergeLists(lists, { ...found, indices: found.indices.map((i) => rows[i]) }, { firstRow, k });
      const before = kept;
      kept = new Map();
      for (const row of lists.indices) {
        if (kept.has(row)) continue;
        // A string cut from the part's text would keep all that text alive, and its clone does not.
        const cells = (): (Cell | null)[] =>
          structuredClone([
            names ? names.cell(row - firstRow) : row + 1,
            ...columns.map((c) => c.cell(row - firstRow)),
          ]);
        kept.set(row, before.get(row) ?? cells());
      }
    }
    firstRow += part.rows;
    compared += rows.length;
  }
  settleReach({ k: options.k, radius }, compared, "row");

  const cells = [...kept.values()];
  const numberOf = new Map([...kept.keys()].map((row, i) => [row, i]));
  const indices = lists.indices.map((row) => numberOf.get(row) as number);
  const columns = carried.map((name, i) =>
    columnFromValues(
      name,
      cells.map((row) => row[i + 1]),
    ),
  );
  const notes = [...describePlan(plan), ...describeCounts(allFilled, firstRow - compared, reason)];
  return {
    ...inTableRows({ ...lists, indices }, encoded.rows, queries.rows),
    found: { name: (row) => cells[row][0], columns },
    features,
    notes,
    rowNotes: encoded.notes,
  };
}
