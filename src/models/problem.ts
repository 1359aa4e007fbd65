import { NearkinError } from "../core/errors.js";
import { sequence } from "../core/random.js";
import { counted, shown } from "../core/words.js";
import { asTable } from "../features/data.js";
import { compareLabels } from "../features/labels.js";
import { selectFeatures } from "../features/select.js";
import { chooseTask } from "../features/task.js";
import type { Data, Selection, Task } from "../features/types.js";
import { columnFromValues } from "../table/build.js";
import { findColumn } from "../table/find.js";
import type { Cell, Column, Table } from "../table/table.js";
import type { FitOptions, TargetValues } from "./options.js";

/** Squared errors, summed over many rows, must stay finite. */
export const LARGEST_TARGET = 1e140;

/** A table read for learning, once, however many models are then fitted on parts of it. */
export interface Problem {
  options: FitOptions;
  task: Task;
  target: Column;
  group?: Column;
  /** The columns that are no features: the target, the identifier and the group. */
  reserved: Column[];
  selection: Selection;
  /** In label order. Empty for regression. */
  classes: Cell[];
  /** By table row: a value or a class number, or NaN for a gap. */
  targets: Float64Array;
  /** The table rows that have a target. */
  known: Int32Array;
}

export function readProblem(data: Data, options: FitOptions): Problem {
  const table = asTable(data, "the data");
  if (table.rows === 0) {
    throw new NearkinError("BAD_SHAPE", `There are 0 rows in ${table.source ?? "the data"}. Give at least 1.`);
  }
  const target =
    typeof options.target === "object" ? targetColumn(options.target, table) : findColumn(table, options.target);
  if (target.missing === table.rows) {
    throw new NearkinError("BAD_VALUE", `The target ${shown(target.name)} is empty. Name a column that has values.`);
  }
  const task = options.task ?? chooseTask(target);
  if (task === "classification" && options.aggregate !== undefined) {
    throw new NearkinError(
      "BAD_OPTION",
      `aggregate is for regression, but ${shown(target.name)} is taken as classes. Leave it out, or set the task to regression.`,
    );
  }
  const [id, group] = [options.id, options.group].map((name) =>
    name === undefined ? undefined : findColumn(table, name),
  );
  const reserved = [target, id, group].filter((column) => column !== undefined);
  const { classes, targets } =
    task === "classification" ? numberClasses(target) : { classes: [], targets: valuesOf(target, table) };
  const rows = sequence(table.rows);
  const known = target.missing === 0 ? rows : rows.filter((row) => !Number.isNaN(targets[row]));
  return {
    options,
    task,
    target,
    group,
    reserved,
    selection: selectFeatures(table, options, reserved),
    classes,
    targets,
    known,
  };
}

export function targetColumn(values: TargetValues, table: Table): Column {
  if (values.length === table.rows) return columnFromValues("target", values);
  throw new NearkinError(
    "BAD_SHAPE",
    `There are ${counted(values.length, "target value")} for ${counted(table.rows, "row")}. Give one for each row.`,
  );
}

function valuesOf(target: Column, table: Table): Float64Array {
  const values = target.numbers();
  for (let row = 0; row < values.length; row++) {
    if (Math.abs(values[row]) > LARGEST_TARGET) {
      throw new NearkinError(
        "BAD_VALUE",
        `The target is ${values[row]} at ${table.place(row)}, past the limit of ${LARGEST_TARGET}. Correct it, or use a larger unit.`,
      );
    }
  }
  return values;
}

function numberClasses(target: Column): { classes: Cell[]; targets: Float64Array } {
  const { labels, codes } = target.categories();
  const order = Array.from(labels.keys()).sort((a, b) => compareLabels(labels[a], labels[b]));
  const numbers = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) numbers[order[i]] = i;
  const targets = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) targets[row] = codes[row] < 0 ? Number.NaN : numbers[codes[row]];
  return { classes: order.map((code) => labels[code]), targets };
}
