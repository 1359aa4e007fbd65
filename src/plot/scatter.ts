import { NearkinError } from "../core/errors.js";
import { checkChoice } from "../core/options.js";
import { sequence } from "../core/random.js";
import { counted } from "../core/words.js";
import type { Data } from "../features/types.js";
import type { Model } from "../models/types.js";
import { fitScaler, isColumnwise, SCALE_METHODS, type ScaleMethod } from "../scaling/scaler.js";
import { subsetColumn } from "../table/subset.js";
import { coloringOf, colorValues } from "./colors.js";
import {
  type AxisOptions,
  COLOR_OPTIONS,
  type ColorOptions,
  chooseAxes,
  completeRows,
  numericColumns,
  tableToDraw,
  targetOf,
} from "./columns.js";
import { dotNotes } from "./dots.js";
import { checkPictureOptions, figure, type Picture, type PictureOptions } from "./figure.js";
import { modelOf } from "./grid.js";
import { plane } from "./plane.js";
import { explainPoint, markerAt, type Point, readPoint } from "./point.js";
import { checkRange, padded, type Range, rangeOf } from "./range.js";

export interface ScatterOptions extends AxisOptions, ColorOptions, PictureOptions {
  xRange?: Range;
  yRange?: Range;
  /** A new point to mark. */
  at?: Point;
  /** A model fitted on the same data, to predict the new point and draw lines to its neighbours. */
  model?: Pick<Model, "task" | "target" | "features" | "k">;
}

export interface ScalingOptions extends AxisOptions, ColorOptions, PictureOptions {
  /** The default is "standard". */
  scale?: ScaleMethod;
  /** The columns to whiten together with the axes. The default is the two axes alone. */
  features?: readonly string[];
  /** Other colours for the scaled rows, such as the clusters found after scaling. */
  colorAfter?: ColorOptions["color"];
}

const CAPITALISED = { zca: "ZCA", pca: "PCA", cholesky: "Cholesky", "zca-cor": "ZCA-cor", "pca-cor": "PCA-cor" };

/** "standardising", "ZCA whitening". */
export function scalingName(method: ScaleMethod): string {
  if (method === "standard") return "standardising";
  if (method === "minmax" || method === "robust") return `${method === "minmax" ? "min-max" : method} scaling`;
  return `${CAPITALISED[method]} whitening`;
}

/** The rows on two columns, coloured by a third. */
export function scatterPlot(data: Data, options: ScatterOptions = {}): Picture {
  checkPictureOptions(options, ["x", "y", ...COLOR_OPTIONS, "xRange", "yRange", "at", "model"], "scatterPlot");
  const table = tableToDraw(data);
  const model = options.model && modelOf(options.model);
  const modelled = table.columns.some(({ name }) => name === model?.target) && options.color === undefined;
  const target = targetOf(table, modelled ? { color: model?.target, task: model?.task } : options);
  const at = readPoint(table, options.at);
  const placed = [...at.keys()].filter((name) => typeof at.get(name) === "number");
  const columns = chooseAxes(table, options, target, placed.length >= 2 ? placed : model?.features);
  const [x, y] = columns.map((column, i) => {
    const given = [options.xRange, options.yRange][i];
    const range = given
      ? checkRange(given, ["xRange", "yRange"][i])
      : padded(rangeOf(column.numbers(), [at.get(column.name)]));
    return { name: column.name, range };
  });
  const marker = markerAt(at, x.name, y.name, model && (() => explainPoint(model, at)));
  if (options.at && !marker) {
    throw new NearkinError("BAD_OPTION", `The new point needs a value on both axes. Give it ${x.name} and ${y.name}.`);
  }
  const values = target && colorValues(target.column, target.task);
  const coloring = target && values && coloringOf(target.column.name, target.task, [values], options.classes);
  const dots = {
    x: columns[0].numbers(),
    y: columns[1].numbers(),
    color: coloring && values && { scale: coloring.scale, values },
  };
  const notes = [...dotNotes(dots, x.range, y.range), ...(coloring?.notes ?? [])];
  if (marker && model) {
    const over = model.features.length > 2 ? `, over all ${model.features.length} of the model's columns` : "";
    notes.unshift(`Lines join the new point to the ${counted(marker.neighbors.length, "row")} nearest to it${over}.`);
  }
  return figure(
    {
      title: `${y.name} against ${x.name}`,
      legend: coloring?.scale.legend,
      panels: [plane({ x, y, dots, marker })],
      notes,
    },
    options,
  );
}

/** Two columns before and after a scaling, drawn so that what looks near is near. */
export function scalingPlot(data: Data, options: ScalingOptions = {}): Picture {
  checkPictureOptions(options, ["x", "y", ...COLOR_OPTIONS, "scale", "features", "colorAfter"], "scalingPlot");
  const table = tableToDraw(data);
  const method = checkChoice(options.scale ?? "standard", SCALE_METHODS, "scale");
  const target = targetOf(table, options);
  const targets = [target, targetOf(table, { color: options.colorAfter, task: target?.task }) ?? target];
  const axes = chooseAxes(table, options, targets[1], options.features);
  const together = isColumnwise(method) ? [] : numericColumns(table, undefined, options.features ?? []);
  const columns = [...new Set([...together, ...axes])];
  const { rows, matrix } = completeRows(columns, sequence(table.rows));
  if (rows.length === 0) {
    throw new NearkinError(
      "BAD_SHAPE",
      "Every row has a gap in the columns to scale. Choose others, or fill the gaps first.",
    );
  }
  const scaled = fitScaler(matrix, method).transform(matrix);

  const task = targets[1]?.task;
  const lists = targets.map((each) => each && colorValues(subsetColumn(each.column, rows), each.task));
  const coloring =
    task &&
    coloringOf(
      targets[1]?.column.name ?? "",
      task,
      lists.map((list) => list ?? []),
      options.classes,
    );
  // A PCA's columns are components, largest first, which no longer belong to the columns that they came from.
  const rotated = method.startsWith("pca");
  const [before, after] = [matrix, scaled].map(({ data }, side) => {
    const values = lists[side];
    const [x, y] = axes.map((axis, i) => {
      const column = side === 1 && rotated ? i : columns.indexOf(axis);
      const numbers = new Float64Array(rows.length);
      for (let row = 0; row < rows.length; row++) numbers[row] = data[row * columns.length + column];
      const name = side === 0 ? axis.name : rotated ? `component ${i + 1}` : `${axis.name}, scaled`;
      return { name, numbers, range: padded(rangeOf(numbers)) };
    });
    return {
      x,
      y,
      equalUnits: true,
      dots: { x: x.numbers, y: y.numbers, color: coloring && values && { scale: coloring.scale, values } },
    };
  });
  const notes = [
    "In each panel a unit is as long across as upward, so rows that look near are near.",
    ...(options.colorAfter ? ["Each panel is coloured by its own grouping of the rows."] : []),
    ...(columns.length > 2 ? [`${counted(columns.length, "column")} were whitened together.`] : []),
    ...(rows.length < table.rows ? [`Not shown: ${counted(table.rows - rows.length, "row")} with a gap.`] : []),
    ...dotNotes(before.dots, before.x.range, before.y.range),
    ...(coloring?.notes ?? []),
  ];
  const panels = [plane({ title: "Before", ...before }), plane({ title: "After", ...after })];
  return figure(
    { title: `What ${scalingName(method)} changes`, legend: coloring?.scale.legend, panels, notes },
    options,
  );
}
