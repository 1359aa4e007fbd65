import { median } from "d3";
import { NearkinError } from "../core/errors.js";
import { checkOptions, WORK_OPTIONS, type WorkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import { counted, shown } from "../core/words.js";
import { chooseTask } from "../features/task.js";
import type { Data, Task } from "../features/types.js";
import type { Model } from "../models/types.js";
import { columnFromValues, toCell } from "../table/build.js";
import { findColumn } from "../table/find.js";
import { subsetColumn } from "../table/subset.js";
import type { Cell, Column, Table } from "../table/table.js";
import { type AxisOptions, chooseAxes, type Target, tableToDraw } from "./columns.js";
import { unwrapLongitudes } from "./longitudes.js";
import type { Point } from "./point.js";
import { checkRange, padded, type Range, rangeOf } from "./range.js";

/** A model, or any function of a row. */
// biome-ignore lint/suspicious/noExplicitAny: the function may declare the row as its caller's own type.
export type Predictor = Pick<Model, "task" | "target" | "features" | "k"> | ((row: any) => Cell | null | undefined);

export interface GridOptions extends AxisOptions, WorkOptions {
  /** The first and the last value across. The default is a little more than the data's range. */
  xRange?: Range;
  yRange?: Range;
  /** The distance between grid points: one for both axes, or [x, y]. The default gives 280 × 210 points. */
  step?: number | readonly [x: number, y: number];
  /** Values for the other columns. Those not given are held at their median or commonest value. */
  at?: Point;
  /** For a function, the column that it predicts. A model knows its own. */
  target?: string;
}

export const GRID_OPTIONS = ["x", "y", "xRange", "yRange", "step", "at", "target", ...WORK_OPTIONS] as const;

export interface GridAxis {
  name: string;
  /** Ascending, `step` apart. */
  values: Float64Array;
  step: number;
}

export interface Landscape {
  x: GridAxis;
  y: GridAxis;
  /** The prediction at `x.values[i]`, `y.values[j]` is at `j * x.values.length + i`. */
  predictions: (Cell | null)[];
  /** The other columns that the predictor was given. */
  held: { name: string; value: Cell | null; given: boolean }[];
}

/** What the landscapes of one picture share. */
export interface Grid {
  table: Table;
  target?: Target;
  x: GridAxis;
  y: GridAxis;
  at: Map<string, Cell | null>;
}

export const GRID_POINTS: readonly [number, number] = [280, 210];
const MOST_POINTS = 4_000_000;
/** Where amounts, latitudes and longitudes stop. A distance on unscaled values may refuse those past them. */
const BARRIERS = [-360, -90, 0, 90, 360];

/** The prediction at every point of a grid over two columns of `data`. */
export function landscape(predictor: Predictor, data: Data, options: GridOptions = {}): Landscape {
  checkOptions(options, GRID_OPTIONS, "landscape");
  return predictOver(layGrid(predictor, data, options), predictor, options);
}

export function layGrid(predictor: Predictor, data: Data, options: GridOptions, points = GRID_POINTS): Grid {
  const model = modelOf(predictor);
  const { table, at } = unwrapLongitudes(tableToDraw(data), model, options);
  const name = options.target ?? table.columns.find((column) => column.name === model?.target)?.name;
  const column = name === undefined ? undefined : findColumn(table, name);
  const target = column && { column, task: model?.task ?? chooseTask(column) };
  const { step, xRange, yRange } = options;
  const steps = Array.isArray(step) ? step : [step, step];
  const axes = chooseAxes(table, options, target, model?.features).map((axis, i) => {
    if (model && !model.features.includes(axis.name)) {
      throw new NearkinError(
        "BAD_OPTION",
        `The model does not use ${shown(axis.name)}, so nothing would change along that axis. Choose from its features, or fit it with that column.`,
      );
    }
    const range = checkRange([xRange, yRange][i] ?? defaultRange(axis, at, model), ["xRange", "yRange"][i]);
    const step = steps[i] ?? (range[1] - range[0]) / (points[i] - 1);
    if (!(step > 0 && Number.isFinite(step))) {
      throw new NearkinError("BAD_OPTION", `step must be a number above 0, not ${shown(step)}.`);
    }
    // A range of a whole number of steps includes its end, in spite of rounding.
    return { name: axis.name, first: range[0], step, length: Math.floor((range[1] - range[0]) / step + 1e-6) + 1 };
  });
  if (axes[0].length * axes[1].length > MOST_POINTS) {
    throw new NearkinError(
      "TOO_LARGE",
      `A grid of ${axes[0].length} × ${axes[1].length} is more than the limit of ${counted(MOST_POINTS, "point")}. Use a larger step or smaller ranges.`,
    );
  }
  const [x, y] = axes.map(({ name, first, step, length }) => {
    // 35 + 3 × 0.2 should be the 35.6 that a user would type, or ties and thresholds fall the wrong way.
    const values = Float64Array.from({ length }, (_, i) => Number((first + i * step).toPrecision(15)));
    return { name, values, step };
  });
  return { table, target, x, y, at };
}

export function predictOver(grid: Grid, predictor: Predictor, { threads, onProgress }: WorkOptions = {}): Landscape {
  const { table, target, x, y, at } = grid;
  const model = modelOf(predictor);
  const others =
    model?.features.map((name) => findColumn(table, name)) ??
    table.columns.filter((column) => column !== target?.column);
  const held = others
    .filter(({ name }) => name !== x.name && name !== y.name)
    .map((column) => ({
      name: column.name,
      value: at.get(column.name) ?? typical(column),
      given: at.has(column.name),
    }));
  const width = x.values.length;
  const count = width * y.values.length;

  if (!model) {
    const shared = Object.fromEntries(held.map(({ name, value }) => [name, value]));
    const rule = predictor as (row: object) => unknown;
    const predictions = Array.from(sequence(count), (point) =>
      toCell(rule({ ...shared, [x.name]: x.values[point % width], [y.name]: y.values[Math.floor(point / width)] })),
    );
    return { x, y, predictions, held };
  }
  const [across, upward, always] = [0, 1, 2].map(() => new Int32Array(count));
  for (let point = 0; point < count; point++) {
    across[point] = point % width;
    upward[point] = point / width;
  }
  const columns = [
    subsetColumn(columnFromValues(x.name, x.values), across),
    subsetColumn(columnFromValues(y.name, y.values), upward),
    ...held.map(({ name, value }) => subsetColumn(columnFromValues(name, [value]), always)),
  ];
  const queries = { rows: count, columns, place: () => "a point of the landscape" };
  return { x, y, predictions: model.predict(queries, { threads, onProgress }), held };
}

export function modelOf(predictor: Predictor): Model | undefined {
  if (typeof predictor === "function") return undefined;
  if (typeof (predictor as Model)?.predict === "function") return predictor as Model;
  throw new NearkinError("BAD_OPTION", `A landscape needs a model or a function of a row, not ${shown(predictor)}.`);
}

/** What a landscape's values are, when no model or column says. */
export function taskOf({ predictions }: Landscape): Task {
  return chooseTask(columnFromValues("prediction", predictions));
}

function defaultRange(column: Column, at: Grid["at"], model?: Model): Range {
  const [low, high] = rangeOf(column.numbers(), [at.get(column.name)]);
  const [from, to] = padded([low, high]);
  if (low === high || (model && model.scale !== "none")) return [from, to];
  // The origin has no direction and no shares.
  const offOrigin = low >= 0 && (model?.metric === "cosine" || model?.metric === "jensenshannon") ? [high * 1e-9] : [];
  return [
    Math.max(from, ...offOrigin, ...BARRIERS.filter((value) => value <= low)),
    Math.min(to, ...BARRIERS.filter((value) => value >= high)),
  ];
}

function typical(column: Column): Cell | null {
  if (column.type === "number") return median(column.numbers()) ?? null;
  const { labels, codes } = column.categories();
  const counts = new Int32Array(labels.length);
  for (const code of codes) if (code >= 0) counts[code]++;
  return labels[counts.indexOf(counts.reduce((most, count) => Math.max(most, count), 0))] ?? null;
}
