import { NearkinError } from "../core/errors.js";
import { counted } from "../core/words.js";
import { describeEvaluation, percent, rounded } from "../models/describe.js";
import type { ClassEvaluation, Evaluation, HeldOut, HeldOutClass } from "../models/evaluation-types.js";
import { fitModel } from "../models/fit.js";
import type { FitOptions } from "../models/options.js";
import { chooseAxes } from "../plot/columns.js";

import { layGrid, predictOver } from "../plot/grid.js";
import { drawLandscapes } from "../plot/landscape.js";
import { valueText } from "../plot/point.js";

import { columnNamed, findColumn } from "../table/find.js";
import type { Cell, Column, Table } from "../table/table.js";
import { html, type Markup, page } from "./html.js";
import { brief, type Draw, figureOf, keyFigures, scoreCharts, type TableColumn, tableOf } from "./parts.js";

export interface ReportInput {
  evaluation: Evaluation;
  data: Table;
  /** The rows that were scored, if they are not those of `data`. */
  test?: Table;
  /** What `evaluate` was given. */
  options: Omit<FitOptions, "target">;
  /** The data's name. */
  source: string;
  /** The words after `nearkin` that make this report. */
  args: readonly string[];
  credit?: string;
}

const WIDE = 784;
const NARROW = 384;
const HARDEST = 12;
const FEATURES_SHOWN = 4;
const MOST_LISTED = 60;

/** One HTML file that needs nothing else, and runs no script. */
export function reportPage(input: ReportInput): string {
  const { evaluation, source, args, credit } = input;
  const title = `Predicting ${brief(evaluation.target)} in ${brief(source)}`;
  const [result, ...details] = describeEvaluation(evaluation);
  return page(
    title,
    html`<main class="report">
<h1>${title}</h1>
<p>${result}</p>
${keyFigures(evaluation)}
${listOf(details)}
<h2>Pictures</h2>
<div class="pictures">${pictures(input)}</div>
${evaluation.task === "classification" && byClass(evaluation)}
${comparisons(evaluation)}
<h2>The hardest rows</h2>
${hardestRows(input)}
<h2>What was used and left out</h2>
${listOf([...((input.data as { notes?: string[] }).notes ?? []), ...evaluation.notes])}
<h2>To make this report again</h2>
<pre>nearkin ${args.map(shellWord).join(" ")}</pre>
<footer>Made by nearkin. ${credit}</footer>
</main>`,
  );
}

function listOf(sentences: readonly string[]): Markup {
  return html`<ul>${sentences.map((sentence) => html`<li>${sentence}</li>\n`)}</ul>`;
}

/** Quoted for a POSIX shell, so that pasting the command runs nothing that a name holds. */
function shellWord(word: string): string {
  return /^[\w.,:/+=@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function pictures(input: ReportInput): Markup[] {
  // A wide picture shrunk to a phone could not be read, so each is drawn a second time.
  const wide = (draw: Draw): Markup => html`${figureOf(draw(WIDE), "wide")}${figureOf(draw(NARROW), "narrow")}`;
  const { charts, small } = scoreCharts(input.evaluation);
  const scores = charts.map((draw) => (small ? figureOf(draw(NARROW)) : wide(draw)));
  try {
    return [wide(landscapeOf(input)), ...scores];
  } catch (error) {
    // Data with no two numeric columns still has a score to report.
    if (!(error instanceof NearkinError)) throw error;
    return [...scores, html`<p class="faint spans">There is no landscape. ${error.message.replace(/\. .*/s, ".")}</p>`];
  }
}

/** A slice through many columns looks unlike the rows drawn on it, so this is a model of the best two alone. */
function landscapeOf({ evaluation, data, options }: ReportInput): Draw {
  const { target, task, features, k, weights, ties } = evaluation;
  const [x, y] = chooseAxes(data, {}, { column: findColumn(data, target), task }, features).map(({ name }) => name);
  const { lat, lon, ra, dec, missing, aggregate, threads } = options;
  const whole = features.length === 2;
  const scale = evaluation.scale as FitOptions["scale"];
  const metric = options.metric ?? (lat || ra ? undefined : (evaluation.metric as FitOptions["metric"]));
  const model = fitModel(data, {
    target,
    task,
    k,
    weights,
    ties,
    threads,
    aggregate,
    ...(whole
      ? { features: lat || ra ? undefined : features, metric, scale, missing, lat, lon, ra, dec }
      : { features: [x, y], missing: "drop" }),
  });
  const grid = layGrid(model, data, { x, y });
  const surface = { predictor: model, landscape: predictOver(grid, model, { threads }) };
  const note = `The one that was scored uses ${features.length}.`;
  return (width) => drawLandscapes(grid, [surface], { width }, whole ? [] : [note]);
}

function byClass({ classes, target }: ClassEvaluation): Markup {
  const listed =
    classes.length > MOST_LISTED ? classes.toSorted((a, b) => b.rows - a.rows).slice(0, MOST_LISTED) : classes;
  return html`<h2>Class by class</h2>
<p class="faint">Recall is the share of a class's rows that were found. Precision is the share of its predictions that were right.
${listed.length < classes.length && `These are the ${listed.length} largest of ${counted(classes.length, "class", "classes")}.`}</p>
${tableOf("Scores by class", listed, [
  { heading: target, text: ({ label }) => String(label) },
  { heading: "rows", numeric: true, text: ({ rows }) => String(rows) },
  { heading: "recall", numeric: true, text: ({ recall }) => percent(recall) },
  { heading: "precision", numeric: true, text: ({ precision }) => percent(precision) },
  { heading: "F1", numeric: true, text: ({ f1 }) => f1.toFixed(3) },
])}`;
}

function comparisons({ task, tuning, importance }: Evaluation): Markup {
  const [score, scoreText] = task === "classification" ? ["accuracy", percent] : ["RMSE", rounded];
  const settings =
    tuning &&
    html`<h2>Settings compared</h2>
<p class="faint">These scores chose the winner, so they are a little too kind. The score at the top is fair.</p>
${tableOf("Settings compared", tuning.slice(0, HARDEST), [
  { heading: "distance", text: ({ metric }) => metric },
  { heading: "scaling", text: ({ scale }) => scale },
  { heading: "weights", text: ({ weights }) => weights },
  { heading: "k", numeric: true, text: ({ k }) => String(k) },
  { heading: score, numeric: true, text: (setting) => scoreText(setting.score) },
])}`;
  const columns =
    importance &&
    html`<h2>Which columns matter</h2>
<p class="faint">How much worse the ${score} gets when a column is shuffled.</p>
${tableOf("Which columns matter", importance.slice(0, MOST_LISTED), [
  { heading: "column", text: ({ name }) => name },
  { heading: "worse by", numeric: true, text: ({ loss }) => scoreText(loss) },
])}`;
  return html`${settings}${columns}`;
}

function hardestRows({ evaluation, data, test = data }: ReportInput): Markup {
  const error = ({ actual, predicted }: HeldOut<Cell>): number => Math.abs(Number(actual) - Number(predicted));
  const classes = evaluation.task === "classification";
  const hard: HeldOut<Cell>[] = classes
    ? evaluation.misclassified
    : evaluation.predictions.toSorted((a, b) => error(b) - error(a));
  if (hard.length === 0) return html`<p>Every row was predicted correctly.</p>`;
  const { importance } = evaluation;
  const used = (importance?.map(({ name }) => name) ?? evaluation.features).flatMap(
    (name) => columnNamed(test, name) ?? [],
  );
  const measured = (column: Column): number => Number(column.type === "number");
  const features = (importance ? used : used.sort((a, b) => measured(b) - measured(a))).slice(0, FEATURES_SHOWN);
  const columns: TableColumn<HeldOut<Cell>>[] = [
    { heading: "name", text: ({ name }) => name },
    { heading: "true", numeric: !classes, text: ({ actual }) => valueText(actual) },
    { heading: "predicted", numeric: !classes, text: ({ predicted }) => valueText(predicted) },
    classes
      ? { heading: "votes", numeric: true, text: (row) => percent((row as HeldOutClass).confidence) }
      : { heading: "off by", numeric: true, text: (row) => valueText(error(row)) },
    ...features.map((column) => ({
      heading: column.name,
      numeric: true,
      text: ({ row }: HeldOut<Cell>) => String(column.cell(row) ?? ""),
    })),
  ];
  const which = !classes
    ? "The largest errors"
    : hard.length > HARDEST
      ? `The ${HARDEST} most confident of ${counted(hard.length, "mistake")}`
      : "Every mistake, the most confident first";
  return html`<p class="faint">${which}. Such rows may be unusual, or recorded wrongly.</p>
${tableOf("The hardest rows", hard.slice(0, HARDEST), columns)}`;
}
