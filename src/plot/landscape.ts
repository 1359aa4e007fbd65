import type { Markish } from "@observablehq/plot";
import { checkChoice } from "../core/options.js";
import { counted } from "../core/words.js";
import type { Data, Task } from "../features/types.js";
import { findColumn } from "../table/find.js";
import type { Cell } from "../table/table.js";
import {
  type Coloring,
  type ColorScale,
  classesOf,
  coloringOf,
  colorValues,
  DISTINCT_HUES,
  mixed,
  type Values,
} from "./colors.js";
import { dotNotes } from "./dots.js";
import { checkPictureOptions, type Frame, figure, type Picture, type PictureOptions } from "./figure.js";
import {
  GRID_OPTIONS,
  type Grid,
  type GridAxis,
  type GridOptions,
  type Landscape,
  layGrid,
  modelOf,
  type Predictor,
  predictOver,
  taskOf,
} from "./grid.js";
import { type Axis, haloed, plane } from "./plane.js";
import { explainPoint, markerAt, valueText } from "./point.js";
import { createRaster, rasterMark } from "./raster.js";
import { shortened, textWidth } from "./text.js";

const ROW_PLACES = ["over", "beside", "none"] as const;

export interface LandscapeStyle extends PictureOptions {
  /** Where the real rows go. The default is "beside" for numbers or more than 10,000 rows, and otherwise "over". */
  rows?: (typeof ROW_PLACES)[number];
  /** The classes in the order that they take their colours. */
  classes?: readonly Cell[];
}

export interface LandscapeOptions extends GridOptions, LandscapeStyle {
  /** Other models or functions to draw beside the first, by their titles. */
  compare?: Readonly<Record<string, Predictor>>;
}

export interface Surface {
  title?: string;
  predictor: Predictor;
  landscape: Landscape;
}

/** More would hide the prediction. */
const MOST_ROWS_OVER = 10_000;
const HELD_LISTED = 6;

/**
 * What a model or any function predicts over two columns. Give `data` as the model was fitted on it. If `at` has a
 * value on both axes, that point is marked, with lines to its neighbours.
 */
export function landscapePlot(predictor: Predictor, data: Data, options: LandscapeOptions = {}): Picture {
  checkPictureOptions(options, [...GRID_OPTIONS, "rows", "classes", "compare"], "landscapePlot");
  if (options.rows !== undefined) checkChoice(options.rows, ROW_PLACES, "rows");
  const grid = layGrid(predictor, data, options);
  const predictors: [string | undefined, Predictor][] = [
    [undefined, predictor],
    ...Object.entries(options.compare ?? {}),
  ];
  const surfaces = predictors.map(([title, each]) => ({
    title,
    predictor: each,
    landscape: predictOver(grid, each, options),
  }));
  return drawLandscapes(grid, surfaces, options);
}

export function drawLandscapes(
  grid: Grid,
  surfaces: readonly Surface[],
  style: LandscapeStyle,
  extraNotes: string[] = [],
): Picture {
  const { table, target } = grid;
  const first = modelOf(surfaces[0].predictor);
  const { scale, notes, task, name, actual, lists } = landscapeColors(grid, surfaces, style.classes);
  const place = style.rows ?? ((task === "regression" && target) || table.rows > MOST_ROWS_OVER ? "beside" : "over");
  const [x, y] = [grid.x, grid.y].map(axisOf);
  const dots = {
    x: findColumn(table, x.name).numbers(),
    y: findColumn(table, y.name).numbers(),
    color: actual && { scale, values: actual },
  };
  // Under the rows, a paler surface lets them stand out.
  const paleness = place === "over" ? (task === "regression" ? 0.4 : 0.7) : task === "regression" ? 0 : 0.2;
  const named = task === "classification" && classesOf(lists).length > DISTINCT_HUES;

  const markers = surfaces.map((surface) => markerOf(grid, surface));
  const panels = surfaces.map(({ title, predictor, landscape }, i) =>
    plane({
      title: title ?? (surfaces.length > 1 || place === "beside" ? predictorTitle(predictor) : undefined),
      x,
      y,
      surface: (frame) => surfaceMark(landscape, scale, paleness, frame),
      dots: place === "over" ? dots : undefined,
      over: named ? (frame) => regionNames(landscape, frame) : undefined,
      marker: markers[i],
    }),
  );
  if (place === "beside")
    panels.push(plane({ title: "The real rows", x, y, dots, marker: markers[0] && { ...markers[0], label: "" } }));

  const subject = name === undefined ? "Prediction" : `Predicted ${name}`;
  return figure(
    {
      title: first && panels.length === 1 ? `${subject}, by ${nearest(first.k)}` : subject,
      legend: scale.legend,
      panels,
      notes: [
        ...(place === "over" ? ["Shading shows the prediction, and dots the real rows."] : []),
        ...(first?.features.length === 2 && table.columns.length > 3
          ? ["This model uses these two columns alone."]
          : []),
        ...new Set(surfaces.flatMap(heldNotes)),
        ...extraNotes,
        ...(place === "none" ? [] : dotNotes(dots, x.range, y.range)),
        ...notes,
      ],
    },
    style,
  );
}

/** @internal */
interface LandscapeColors extends Coloring {
  task: Task;
  name?: string;
  /** The real rows' values. */
  actual?: Values;
  lists: Values[];
}

/** @internal */
export function landscapeColors(
  { target }: Grid,
  surfaces: readonly Surface[],
  classes?: readonly Cell[],
): LandscapeColors {
  const model = modelOf(surfaces[0].predictor);
  const task = model?.task ?? target?.task ?? taskOf(surfaces[0].landscape);
  const name = target?.column.name ?? model?.target;
  const actual = target && colorValues(target.column, task);
  const lists = [actual ?? [], ...surfaces.map(({ landscape }) => landscape.predictions)];
  return { ...coloringOf(name ?? "prediction", task, lists, classes), task, name, actual, lists };
}

/** The marked point, with the other columns as the landscape holds them. */
export function pointOf({ at }: Grid, { held }: Landscape): Grid["at"] {
  return new Map([...held.map(({ name, value }) => [name, value] as const), ...at]);
}

function nearest(k: number): string {
  return k === 1 ? "the nearest row" : `the ${counted(k, "nearest row")}`;
}

function predictorTitle(predictor: Predictor): string {
  return typeof predictor === "function" ? "The function" : `By ${nearest(predictor.k)}`;
}

/** Each grid point is the centre of its pixel. */
function axisOf({ name, values, step }: GridAxis): Axis {
  return { name, range: [values[0] - step / 2, values[values.length - 1] + step / 2] };
}

function markerOf(grid: Grid, { predictor, landscape }: Surface): ReturnType<typeof markerAt> {
  const point = pointOf(grid, landscape);
  const model = modelOf(predictor);
  return markerAt(point, grid.x.name, grid.y.name, () =>
    model
      ? explainPoint(model, point)
      : { prediction: (predictor as (row: object) => Cell)(Object.fromEntries(point)) ?? null, neighbors: [] },
  );
}

function heldNotes({ predictor, landscape: { held } }: Surface): string[] {
  const list = (some: Landscape["held"]): string => {
    const listed = some
      .slice(0, HELD_LISTED)
      .map(({ name, value }) => `${shortened(name, 200)} = ${shortened(valueText(value), 200)}`);
    return listed.join(", ") + (some.length > HELD_LISTED ? `, and ${some.length - HELD_LISTED} more` : "");
  };
  const given = held.filter((column) => column.given);
  const typical = held.filter((column) => !column.given);
  const notes = given.length > 0 ? [`Held as given: ${list(given)}.`] : [];
  if (typical.length === 0) return notes;
  if (typeof predictor === "function")
    return [...notes, "A function gets any other column at its median or commonest value."];
  return [
    ...notes,
    `This is a slice, with the other columns held at their median or commonest value: ${list(typical)}.`,
  ];
}

function surfaceMark({ x, y, predictions }: Landscape, scale: ColorScale, paleness: number, frame: Frame): Markish {
  const [width, height] = [x.values.length, y.values.length];
  const raster = createRaster(
    width,
    height,
    scale.colors.map((color) => mixed(color, "#fff", paleness)),
  );
  predictions.forEach((value, i) => {
    raster.pixels[(height - 1 - Math.floor(i / width)) * width + (i % width)] = scale.codeOf(value);
  });
  // A coarse grid shows its cells. A fine one is smoother if the viewer blends them.
  return rasterMark(raster, frame.width, frame.height, frame.width / width > 4);
}

/** Too many colours to tell apart, so each class is named where its region is deepest, if the name has room. */
function regionNames({ x, y, predictions }: Landscape, frame: Frame): Markish {
  const width = x.values.length;
  // side[i] is the side of the largest square of one class whose top right corner is point i.
  const side = new Int32Array(predictions.length).fill(1);
  const largest = new Map<Cell, number>();
  predictions.forEach((label, i) => {
    if (label === null) return;
    const before = [i - 1, i - width, i - width - 1];
    if (i >= width && i % width > 0 && before.every((j) => predictions[j] === label)) {
      side[i] = 1 + Math.min(side[before[0]], side[before[1]], side[before[2]]);
    }
    if (side[i] > (side[largest.get(label) ?? -1] ?? 0)) largest.set(label, i);
  });
  const names = [...largest.keys()].map(String);
  // Words that every name starts with, such as a genus, tell none apart.
  const opening = /^.*[ _-](?=.)/s.exec(names[0]?.slice(0, 100))?.[0] ?? "";
  const skipped = names.every((name) => name.startsWith(opening)) ? opening.length : 0;
  const labels = [...largest].flatMap(([label, i]) => {
    const room = (side[i] * frame.width) / width;
    const text = shortened(String(label).slice(skipped), Math.max(room + 10, 40), 11);
    if (room < 10 || textWidth(text, 11) > room + 14) return [];
    const back = (side[i] - 1) / 2;
    return [{ x: x.values[i % width] - back * x.step, y: y.values[Math.floor(i / width)] - back * y.step, text }];
  });
  return haloed(labels, { fontSize: 11, fontWeight: "bold" });
}
