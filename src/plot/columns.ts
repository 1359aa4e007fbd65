import { NearkinError } from "../core/errors.js";
import { createMatrix, type Float64Matrix } from "../core/matrix.js";
import { checkChoice } from "../core/options.js";
import { sampleRows, seededRandom } from "../core/random.js";
import { counted, shown } from "../core/words.js";
import { asTable } from "../features/data.js";
import { selectFeatures } from "../features/select.js";
import { chooseTask } from "../features/task.js";
import type { Data, Task } from "../features/types.js";
import { fitMatrixScaler } from "../scaling/scaler.js";
import { NeighborIndex } from "../search/neighbor-index.js";
import { columnFromValues } from "../table/build.js";
import { findColumn } from "../table/find.js";
import type { Cell, Column, Table } from "../table/table.js";

export interface AxisOptions {
  /** The column across. The default is the one that, with `y`, best separates the colours. */
  x?: string;
  /** The column upward. */
  y?: string;
}

export interface ColorOptions {
  /** A column's name, or a value for each row, such as its cluster. */
  color?: string | ArrayLike<Cell | null>;
  /** Whether the colours stand for classes or for numbers. The default is chosen as it is for a model's target. */
  task?: Task;
  /** The classes in the order that they take their colours. Give pictures the same list to keep their colours alike. */
  classes?: readonly Cell[];
}

export const COLOR_OPTIONS = ["color", "task", "classes"] as const;

/** A column to colour by. */
export interface Target {
  column: Column;
  task: Task;
}

const SAMPLE = 600;
const VOTERS = 5;
/** Every pair of this many columns is tried. */
const SHORTLIST = 12;

export function tableToDraw(data: Data): Table {
  const table = asTable(data, "the data");
  if (table.rows > 0) return table;
  throw new NearkinError("BAD_SHAPE", `There are 0 rows in ${table.source ?? "the data"}. Give at least 1 to draw.`);
}

export function targetOf(table: Table, { color, task }: ColorOptions): Target | undefined {
  if (color === undefined) return undefined;
  if (typeof color !== "string" && color?.length !== table.rows) {
    throw new NearkinError(
      "BAD_SHAPE",
      `color must be a column's name, or ${counted(table.rows, "value")}: one for each row.`,
    );
  }
  const column = typeof color === "string" ? findColumn(table, color) : columnFromValues("", color);
  return {
    column,
    task: task === undefined ? chooseTask(column) : checkChoice(task, ["classification", "regression"], "task"),
  };
}

/** The numeric columns that a model would use. */
export function numericColumns(table: Table, target?: Column, features?: readonly string[]): Column[] {
  const names = features ?? selectFeatures(table, {}, target && [target]).features.map(({ name }) => name);
  return names.map((name) => findColumn(table, name)).filter((column) => column.type === "number");
}

/** The axes that were asked for, with the best of `features` for any that were not. */
export function chooseAxes(
  table: Table,
  { x, y }: AxisOptions,
  target?: Target,
  features?: readonly string[],
): [Column, Column] {
  const [across, upward] = [x, y].map((name) => (name === undefined ? undefined : axisColumn(table, name)));
  if (across && across === upward) {
    throw new NearkinError("BAD_OPTION", `Both axes are ${shown(across.name)}. Choose two different columns.`);
  }
  if (across && upward) return [across, upward];

  let free = numericColumns(table, target?.column, features).filter((column) => column !== across && column !== upward);
  if (free.length < (across || upward ? 1 : 2)) {
    throw new NearkinError(
      "BAD_SHAPE",
      `The picture needs two columns of numbers for its axes, but found ${free.length + (across || upward ? 1 : 0)} to use in ${table.source ?? "the data"}. Name them as x and y, or draw the distances instead.`,
    );
  }
  const loss = target && neighborLoss(target, sampleRows(table.rows, SAMPLE, seededRandom(1)));
  if (loss && free.length > SHORTLIST) free = least(free, (column) => loss([column]), SHORTLIST);
  free = free.slice(0, SHORTLIST);
  const pairs = free.flatMap((column, i): [Column, Column][] => {
    if (across || upward) return [[across ?? column, upward ?? column]];
    return free.slice(i + 1).map((other) => [column, other]);
  });
  const [pair] = loss && pairs.length > 1 ? least(pairs, loss, 1) : pairs;
  // A map has north at the top.
  return !across && !upward && /^lat/i.test(pair[0].name) ? [pair[1], pair[0]] : pair;
}

function axisColumn(table: Table, name: string): Column {
  const column = findColumn(table, name);
  if (column.type !== "text" && column.numbers().some(Number.isFinite)) return column;
  const fault = column.type === "text" ? "holds text" : "is empty";
  throw new NearkinError(
    "BAD_VALUE",
    `Column ${shown(column.name)} ${fault}, but an axis needs numbers. Choose another.`,
  );
}

/** The rows that have a value in every one of `columns`, and those values. */
export function completeRows(
  columns: readonly Column[],
  among: Int32Array,
): { rows: Int32Array; matrix: Float64Matrix } {
  const values = columns.map((column) => column.numbers());
  const gapped = values.filter((_, i) => columns[i].missing > 0);
  const rows = gapped.reduce((left, numbers) => left.filter((row) => !Number.isNaN(numbers[row])), among);
  const matrix = createMatrix(rows.length, columns.length);
  values.forEach((numbers, column) => {
    for (let i = 0; i < rows.length; i++) matrix.data[i * columns.length + column] = numbers[rows[i]];
  });
  return { rows, matrix };
}

/** The `count` items of least loss, in their first order. */
function least<Item>(items: Item[], lossOf: (item: Item) => number, count: number): Item[] {
  const losses = new Map(items.map((item) => [item, lossOf(item)]));
  const best = items.toSorted((a, b) => (losses.get(a) as number) - (losses.get(b) as number)).slice(0, count);
  return items.filter((item) => best.includes(item));
}

/** How unlike their neighbours on some columns the sampled rows are. A row with a gap there is paired by chance. */
function neighborLoss({ column, task }: Target, sample: Int32Array): (columns: Column[]) => number {
  const values = task === "regression" ? column.numbers() : column.categories().codes;
  const known = sample.filter((row) => (task === "regression" ? Number.isFinite(values[row]) : values[row] >= 0));
  const unlike = (a: number, b: number): number =>
    task === "regression" ? Math.abs(values[a] - values[b]) : Number(values[a] !== values[b]);
  const random = seededRandom(2);
  const byChance = known.reduce((sum, row) => sum + unlike(row, known[Math.floor(random() * known.length)]), 0);
  return (columns) => {
    const { rows, matrix } = completeRows(columns, known);
    if (rows.length <= VOTERS) return byChance;
    fitMatrixScaler(matrix, "standard").apply(matrix);
    const { indices } = new NeighborIndex(matrix).searchSelf({ k: VOTERS });
    let sum = 0;
    for (let i = 0; i < indices.length; i++) sum += unlike(rows[Math.floor(i / VOTERS)], rows[indices[i]]);
    return sum / VOTERS + byChance * (1 - rows.length / known.length);
  };
}
