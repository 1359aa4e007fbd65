import type { Model } from "../models/types.js";
import { columnFromValues } from "../table/build.js";
import { findColumn } from "../table/find.js";
import type { Table } from "../table/table.js";
import type { Grid, GridOptions } from "./grid.js";
import { readPoint } from "./point.js";
import { rangeOf } from "./range.js";

/**
 * Positions on both sides of the date line, or of right ascension 0, are drawn side by side: −179 as 181, or 359 as −1.
 * A given range, and other predictors to compare, are in the file's own terms, so then nothing moves.
 */
export function unwrapLongitudes(
  table: Table,
  model: Model | undefined,
  options: GridOptions & { compare?: object },
): Pick<Grid, "table" | "at"> {
  const at = readPoint(table, options.at);
  const isPositional = model?.metric === "haversine" || model?.metric === "geodesic";
  if (!isPositional || options.compare) return { table, at };
  const column = findColumn(table, model.features[1]);
  const isUpward = options.y !== undefined && findColumn(table, options.y) === column;
  if (column.type !== "number" || (isUpward ? options.yRange : options.xRange)) return { table, at };
  const [low, high] = rangeOf(column.numbers());
  const turn = (degrees: number): number =>
    low < 0 ? (degrees < 0 ? degrees + 360 : degrees) : degrees > 180 ? degrees - 360 : degrees;
  const turned = column.numbers().map(turn);
  const [from, to] = rangeOf(turned);
  if (2 * (to - from) >= high - low) return { table, at };
  if (at.has(column.name)) at.set(column.name, turn(at.get(column.name) as number));
  const columns = table.columns.map((other) => (other === column ? columnFromValues(column.name, turned) : other));
  return { table: { ...table, columns }, at };
}
