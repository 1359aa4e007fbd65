import { NearkinError } from "../core/errors.js";
import { shown } from "../core/words.js";
import { rounded } from "../models/describe.js";
import type { Explanation, Model } from "../models/types.js";
import { toCell } from "../table/build.js";
import { CellColumn } from "../table/cell-column.js";
import { findColumn } from "../table/find.js";
import type { Cell, Table } from "../table/table.js";
import type { Marker } from "./plane.js";

/** Values by column name. */
export type Point = Readonly<Record<string, Cell | null | undefined>>;

/** The point's values under the table's own names, as numbers where the column holds numbers. */
export function readPoint(table: Table, point: Point = {}): Map<string, Cell | null> {
  if (typeof point !== "object" || point === null || Array.isArray(point)) {
    throw new NearkinError("BAD_OPTION", `at must be an object such as { length: 45 }, not ${shown(point)}.`);
  }
  const values = new Map<string, Cell | null>();
  for (const [key, value] of Object.entries(point)) {
    const { name, type } = findColumn(table, key);
    const given = new CellColumn(name, [toCell(value)], { place: () => "the new point" });
    if (given.missing === 0) values.set(name, type === "number" ? given.numbers()[0] : given.cell(0));
  }
  return values;
}

/** A feature that the point lacks is a gap, which the model treats by its own rule. */
export function explainPoint(model: Model, at: Map<string, Cell | null>): Explanation {
  return model.explain(Object.fromEntries(model.features.map((name) => [name, at.get(name) ?? null])));
}

/** @internal Undefined unless the point has a place on both axes. */
export function markerAt(
  at: Map<string, Cell | null>,
  x: string,
  y: string,
  explain?: () => Pick<Explanation, "prediction" | "neighbors">,
): Marker | undefined {
  if (!at.has(x) || !at.has(y)) return undefined;
  const { prediction = null, neighbors = [] } = explain?.() ?? {};
  const label = prediction === null ? "" : valueText(prediction);
  return { x: Number(at.get(x)), y: Number(at.get(y)), label, neighbors: neighbors.map(({ row }) => row) };
}

/** Numbers to the precision that a reader can use; whole ones, which may be labels, and text as they are. */
export function valueText(value: Cell | null): string {
  return typeof value === "number" && !Number.isInteger(value) ? rounded(value, 5) : String(value ?? "no value");
}
