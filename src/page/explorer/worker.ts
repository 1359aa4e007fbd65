/** Runs the library and draws the pictures, so that the page's own thread only ever shows results. */
import { NearkinError } from "../../core/errors.js";
import { counted } from "../../core/words.js";
import { selectFeatures } from "../../features/select.js";
import { parseTable } from "../../io/parse.js";
import { formatCsv, type OutputColumn, withAdded } from "../../io/write.js";
import { evaluate } from "../../models/evaluate.js";
import type { Evaluation, HeldOutClass } from "../../models/evaluation-types.js";
import { fitModel } from "../../models/fit.js";
import type { FitOptions } from "../../models/options.js";
import type { Model } from "../../models/types.js";
import { GRID_POINTS, type Grid, type Landscape, layGrid, predictOver } from "../../plot/grid.js";
import { drawLandscapes, landscapeColors, pointOf } from "../../plot/landscape.js";
import { explainPoint } from "../../plot/point.js";

import { findColumn } from "../../table/find.js";
import type { Table } from "../../table/table.js";
import { html } from "../html.js";
import { figureOf, keyFigures, scoreCharts } from "../parts.js";
import { answerOf } from "./answer.js";
import { unpackTable } from "./packed.js";
import type { Job, Message, Reply, Request, Source, Tasks } from "./protocol.js";
import { startFrom } from "./start.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A grid is made twice as fine for as long as the last one took less than this. */
const REFINE_BELOW_MS = 400;
const FEW_VALUES = 10_000;
const TWO_PICTURES_WIDE = 640;

/** Keeps the last result, since a click or a new width changes neither the table nor the model. */
function remembered<Input, Output>(
  keyOf: (input: Input) => unknown,
  make: (input: Input) => Output,
): (input: Input) => Output {
  let last: { key: unknown; output: Output } | undefined;
  return (input) => {
    const key = keyOf(input);
    if (!last || last.key !== key) last = { key, output: make(input) };
    return last.output;
  };
}

const jobKey = ({ source, settings }: Job): string => JSON.stringify([source.id, settings]);

const tableIn = remembered(
  ({ id }: Source) => id,
  ({ name, blob, packed }): Table & { notes?: readonly string[] } => {
    const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
    return packed
      ? unpackTable(new TextDecoder().decode(bytes), name)
      : parseTable(bytes, { name, badRows: "skip-rare" });
  },
);

function optionsFor({ source, settings: { x, y, allColumns, ...options } }: Job): FitOptions {
  const table = tableIn(source);
  const others = allColumns ? selectFeatures(table, {}, [findColumn(table, options.target)]).features : [];
  return { ...options, features: [...new Set([x, y, ...others.map(({ name }) => name)])] };
}

const evaluationOf = remembered(jobKey, (job): Evaluation => evaluate(tableIn(job.source), optionsFor(job)));

const surfaceOf = remembered(jobKey, (job): { model: Model; grid: Grid; landscape: Landscape; notes: string[] } => {
  const table = tableIn(job.source);
  const model = fitModel(table, optionsFor(job));
  const { x, y } = job.settings;
  for (let coarseness = model.rows * model.features.length <= FEW_VALUES ? 1 : 8; ; coarseness /= 2) {
    const started = performance.now();
    const [across, upward] = GRID_POINTS.map((count) => Math.round(count / coarseness));
    const grid = layGrid(model, table, { x, y }, [across, upward]);
    const landscape = predictOver(grid, model);
    if (coarseness === 1) return { model, grid, landscape, notes: [] };
    if (performance.now() - started > REFINE_BELOW_MS) {
      return { model, grid, landscape, notes: [`To keep up, the grid has only ${across} × ${upward} points.`] };
    }
  }
});

const tasks: Tasks = {
  open({ source, settings }) {
    const table = tableIn(source);
    const size = `${source.name}: ${counted(table.rows, "row")}, ${counted(table.columns.length, "column")}.`;
    return { ...startFrom(table, settings), description: [size, ...(table.notes ?? [])].join(" ") };
  },

  draw({ width, point, ...job }) {
    const { model, landscape, notes, ...made } = surfaceOf(job);
    const grid = {
      ...made.grid,
      at: new Map(point?.map((value, i) => [i === 0 ? job.settings.x : job.settings.y, value])),
    };
    const surface = { predictor: model, landscape };
    const answer =
      point &&
      answerOf(explainPoint(model, pointOf(grid, landscape)), model.target, landscapeColors(grid, [surface]).scale);
    const { k, weights, scale } = model;
    return {
      picture: drawLandscapes(grid, [surface], { width }, notes),
      k,
      weights,
      scale,
      answerHtml: answer?.source ?? "",
    };
  },

  score({ width, ...job }) {
    const evaluation = evaluationOf(job);
    const { validation, notes } = evaluation;
    const { charts, small } = scoreCharts(evaluation);
    const paired = small && width >= TWO_PICTURES_WIDE;
    const figures = charts.map((draw) => figureOf(draw(paired ? Math.floor(width / 2) : width), paired ? "" : "wide"));
    return {
      scoreHtml: keyFigures(evaluation).source,
      picturesHtml:
        html`<div class="pictures">${figures}</div><p class="faint">Scored by ${validation.description}. ${notes.join(" ")}</p>`
          .source,
    };
  },

  predictions(job) {
    const table = tableIn(job.source);
    const { predictions } = evaluationOf(job);
    const heldOut = new Map(predictions.map((each) => [each.row, each as HeldOutClass]));
    // A row with no target was not scored, and is what the user most wants an answer for.
    const unscored = heldOut.size < table.rows ? fitModel(table, optionsFor(job)).details(table) : [];
    const added: OutputColumn[] = [
      { name: "prediction", cell: (row) => heldOut.get(row)?.predicted ?? unscored[row].prediction },
      {
        name: "confidence",
        cell: (row) => (heldOut.get(row) ?? (unscored[row] as Partial<HeldOutClass>)).confidence ?? null,
      },
      { name: "note", cell: (row) => (heldOut.has(row) ? "held out" : unscored[row].note) },
    ];
    return {
      csv: formatCsv(table.rows, withAdded(table.columns, added)),
    };
  },
};

addEventListener("message", ({ data: { name, request } }: MessageEvent<Message>) => {
  let reply: Reply;
  try {
    reply = { result: (tasks[name] as (request: Request<keyof Tasks>) => unknown)(request) };
  } catch (error) {
    reply = { problem: error instanceof NearkinError ? error.message : `This is a fault in nearkin: ${error}.` };
  }
  postMessage(reply);
});
