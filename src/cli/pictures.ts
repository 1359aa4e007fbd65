/** The pictures for which the command has to fit a model or find clusters first. */

import { flatRollup } from "d3";
import { cluster } from "../analysis/cluster.js";
import { readAngles } from "../features/position.js";
import { candidateColumns, selectFeatures } from "../features/select.js";
import type { FeatureOptions } from "../features/types.js";
import { evaluate } from "../models/evaluate.js";
import { type ColorOptions, chooseAxes, numericColumns, type Target, tableToDraw, targetOf } from "../plot/columns.js";
import type { Picture, PictureOptions } from "../plot/figure.js";
import { type LandscapeOptions, landscapePlot } from "../plot/landscape.js";
import type { Range } from "../plot/range.js";
import { scalingPlot, scatterPlot } from "../plot/scatter.js";
import type { kPlot } from "../plot/scores.js";
import type { Axis } from "../positions/angle.js";
import type { ScaleMethod } from "../scaling/scaler.js";
import { columnFromValues } from "../table/build.js";
import { findColumn } from "../table/find.js";
import type { Table } from "../table/table.js";
import { featureOptions } from "./flags.js";
import { note, workOptions } from "./messages.js";
import { evaluateOptions, fitOptions, fitTable, type ValidationFlags } from "./models.js";

export interface PlotFlags extends ValidationFlags, PictureOptions {
  x?: string;
  y?: string;
  xRange?: Range;
  yRange?: Range;
  color?: string;
  clusters?: number;
  at?: Map<string, string>;
  step?: number[];
  rows?: LandscapeOptions["rows"];
  zoom?: number;
}

type Clusters = (string | null)[];

export function pictureOptions({ title, width }: PictureOptions): PictureOptions {
  return { title, width };
}

export function drawScatter(file: Table, flags: PlotFlags): Picture {
  const table = withAnglesRead(file, flags);
  const { xRange, yRange, color: target = flags.target } = flags;
  const at = flags.at && Object.fromEntries(flags.at);
  const colors = colorsOf(table, flags, featureOptions(flags));
  const given = at && Object.keys(at);
  const axes = axesOf(table, flags, targetOf(table, colors));
  const model =
    given && target !== undefined
      ? fitTable(table, { ...flags, target, features: flags.features ?? (byPosition(flags) ? undefined : given) })
      : undefined;
  return scatterPlot(table, { ...axes, ...colors, xRange, yRange, at, model, ...pictureOptions(flags) });
}

export function drawScaling(table: Table, flags: PlotFlags): Picture {
  const { features, exclude } = flags;
  const scale = flags.scale as ScaleMethod | undefined;
  const colors = colorsOf(table, flags, { features, exclude, scale });
  const axes = axesOf(table, flags, targetOf(table, colors));
  const unscaled = flags.clusters && colorsOf(table, flags, { features, exclude, scale: "none" });
  const sides = unscaled
    ? { color: namedAfter(unscaled.color as Clusters, colors.color as Clusters), colorAfter: colors.color }
    : colors;
  return scalingPlot(table, { ...axes, ...sides, scale, features, ...pictureOptions(flags) });
}

/** Unless the flags ask for more columns, the model is of the two axes alone, so that the rows lie where they vote. */
export function drawLandscape(file: Table, flags: PlotFlags): Picture {
  const table = withAnglesRead(file, flags);
  const { xRange, yRange, rows, threads } = flags;
  const at = flags.at && Object.fromEntries(flags.at);
  const target = targetOf(tableToDraw(table), { color: fitOptions(table, flags).target, task: flags.task });
  const given = at && Object.keys(at);
  const axes = axesOf(table, flags, target);
  const named = [axes.x, axes.y, ...(given ?? []).map((name) => findColumn(table, name).name)];
  const chosen = flags.features !== undefined || flags.exclude !== undefined || byPosition(flags);
  const model = fitTable(table, chosen ? flags : { ...flags, features: [...new Set(named)] });
  const step = flags.step && ([flags.step[0], flags.step[1] ?? flags.step[0]] as const);
  return landscapePlot(model, table, { ...axes, xRange, yRange, step, at, rows, threads, ...pictureOptions(flags) });
}

export async function drawScores(chart: typeof kPlot, table: Table, flags: PlotFlags): Promise<Picture> {
  const evaluation = evaluate(table, { ...(await evaluateOptions(table, flags)), ...workOptions(flags, "Scoring") });
  note(...evaluation.notes);
  return chart(evaluation, pictureOptions(flags));
}

function byPosition({ lat, ra }: PlotFlags): boolean {
  return lat !== undefined || ra !== undefined;
}

/** An axis needs numbers, so a position such as 05:23:34.5 becomes degrees. */
function withAnglesRead(table: Table, { lat, lon, ra, dec }: PlotFlags): Table {
  const named = Object.entries({ latitude: lat, longitude: lon, ra, dec }) as [Axis, string | undefined][];
  const axisOf = new Map(named.map(([axis, name]) => [name && findColumn(table, name), axis]));
  const columns = table.columns.map((column) => {
    const axis = axisOf.get(column);
    return axis && column.type === "text" ? columnFromValues(column.name, readAngles(table, column, axis)) : column;
  });
  return { ...table, columns };
}

function axesOf(table: Table, flags: PlotFlags, target?: Target): { x: string; y: string } {
  const { exclude, at } = flags;
  // A point that is given on two columns or more should be seen.
  const placed = numericColumns(table, undefined, [...(at?.keys() ?? [])]).map(({ name }) => name);
  const features = placed.length >= 2 ? placed : flags.features;
  const reserved = target ? [target.column] : [];
  const usable = features
    ? candidateColumns(table, { features, exclude }, reserved)
    : exclude && selectFeatures(table, { exclude }, reserved).features;
  const [x, y] = chooseAxes(
    tableToDraw(table),
    flags.x || flags.y ? flags : { x: flags.lon ?? flags.ra, y: flags.lat ?? flags.dec },
    target,
    usable?.map(({ name }) => name),
  );
  return { x: x.name, y: y.name };
}

function colorsOf(
  table: Table,
  { clusters: k, seed, threads, color, target, task }: PlotFlags,
  options: FeatureOptions,
): ColorOptions {
  if (k === undefined) return { color: color ?? target, task };
  const { clusters, notes } = cluster(table, { ...options, k, seed, threads });
  note(...notes);
  return { color: Array.from(clusters, (number) => (number < 0 ? null : `cluster ${number + 1}`)) };
}

/** Each cluster takes the name of the other one that it overlaps most, so that a change of colour means a change of cluster. */
function namedAfter(clusters: Clusters, others: Clusters): Clusters {
  const pairs = flatRollup(
    [...clusters.keys()],
    (rows) => rows.length,
    (row) => clusters[row],
    (row) => others[row],
  );
  const free = new Set(others);
  const names = new Map<string | null, string | null>();
  const give = (own: string | null, name: string | null): void => {
    if (!names.has(own) && free.delete(name)) names.set(own, name);
  };
  for (const [own, other] of pairs.sort((a, b) => b[2] - a[2])) give(own, other);
  for (const [own] of pairs) give(own, [...free][0]);
  return clusters.map((own) => names.get(own) ?? null);
}
