import { selectFeatures } from "../../features/select.js";
import { chooseTask } from "../../features/task.js";
import { chooseAxes, tableToDraw } from "../../plot/columns.js";
import { findColumn } from "../../table/find.js";
import type { Table } from "../../table/table.js";
import type { Result, Settings } from "./protocol.js";

const TARGET_NAME = /^(class|label|target|species|type|category|outcome|diagnosis|quality|survived)$/i;

/** What can be chosen for a table, with a guess at the settings that were not given. */
export function startFrom(table: Table, given: Partial<Settings>): Omit<Result<"open">, "description"> {
  const { features } = selectFeatures(tableToDraw(table), {});
  const guess =
    table.columns.find(({ name }) => TARGET_NAME.test(name)) ??
    features.findLast(({ kind }) => kind === "category") ??
    features[features.length - 1];
  const column = findColumn(table, given.target ?? guess.name);
  const [x, y] = chooseAxes(table, given, { column, task: given.task ?? chooseTask(column) }).map(({ name }) => name);
  const offered = new Set([...features.map(({ name }) => name), column.name, x, y]);
  const columns = table.columns.filter(({ name }) => offered.has(name));
  return {
    targets: columns.map(({ name }) => name),
    axes: columns.filter((each) => each.type !== "text" && each !== column).map(({ name }) => name),
    settings: { allColumns: false, metric: "euclidean", ...given, target: column.name, x, y },
  };
}
