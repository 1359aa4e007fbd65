import { dot, line, ruleY } from "@observablehq/plot";
import { interpolateBlues, symbolCircle, symbolTriangle } from "d3";
import { NearkinError } from "../core/errors.js";
import { counted } from "../core/words.js";
import type { ClassEvaluation, Evaluation, ScoreAtK, ValueEvaluation } from "../models/evaluation-types.js";
import { classScale, numberScale } from "./colors.js";
import { dotNotes } from "./dots.js";
import { checkPictureOptions, figure, type Picture, type PictureOptions } from "./figure.js";
import { bandEach, heatmap } from "./heatmap.js";
import { swatchLegend } from "./legend.js";
import { plane } from "./plane.js";
import { padded, rangeOf } from "./range.js";
import { INK } from "./svg.js";
import { horizontalTicks, numberTicks, type Tick } from "./text.js";

const WEIGHTS = { uniform: "equal votes", distance: "nearer rows count more" } as const;
const GUIDE = { stroke: INK, strokeWidth: 1, strokeDasharray: "4 3" };

/** The held-out score for each k and each kind of weights. */
export function kPlot(evaluation: Evaluation, options: PictureOptions = {}): Picture {
  checkPictureOptions(options, [], "kPlot");
  checkEvaluation(evaluation, undefined, "A plot of score against k");
  const classes = evaluation.task === "classification";
  const scores = evaluation.scoreByK.map((each) => ({ ...each, score: classes ? 100 * each.score : each.score }));
  const scale = classScale("", Object.keys(WEIGHTS));
  const style = (weights: ScoreAtK["weights"]) => ({
    label: WEIGHTS[weights],
    color: scale.colors[scale.codeOf(weights)],
    shape: weights === "uniform" ? symbolCircle : symbolTriangle,
  });
  const kinds = [...new Set(scores.map(({ weights }) => weights))];
  const used = scores.filter(({ k, weights }) => k === evaluation.k && weights === evaluation.weights);
  const range = padded(rangeOf(scores.map(({ k }) => k)));
  const [low, high] = padded(padded(rangeOf(scores.map(({ score }) => score))));
  const at = { x: "k", y: "score" };
  const panel = plane({
    tallest: 280,
    x: { name: "k, the number of neighbours", range, ticks: (length) => wholeTicks(range, length) },
    y: {
      name: classes ? "accuracy, % (higher is better)" : "RMSE (lower is better)",
      range: [low, high],
      ticks: (length) => numberTicks([Math.max(low, 0), classes ? Math.min(high, 100) : high], Math.round(length / 55)),
    },
    over: () => [
      kinds.map((kind) => {
        const { color, shape } = style(kind);
        const series = scores.filter(({ weights }) => weights === kind);
        return [line(series, { ...at, stroke: color }), dot(series, { ...at, r: 2.6, fill: color, symbol: shape })];
      }),
      dot(used, { ...at, r: 7.5, stroke: INK }),
    ],
  });
  const notes = [
    heldOutNote(evaluation),
    ...(used.length > 0
      ? [`The ring marks the model's k = ${evaluation.k}, which was not picked from these scores.`]
      : []),
  ];
  return figure(
    {
      title: `${classes ? "Accuracy" : "Error"} against k`,
      legend: (width) => swatchLegend("", kinds.map(style), width),
      panels: [panel],
      notes,
    },
    options,
  );
}

/** How often each class was taken for each other. */
export function confusionPlot(evaluation: Evaluation, options: PictureOptions = {}): Picture {
  checkPictureOptions(options, [], "confusionPlot");
  checkEvaluation(evaluation, "classification", "A confusion matrix");
  const { classes, confusion, target } = evaluation as ClassEvaluation;
  // The root lets a few mistakes show beside many right answers.
  const scale = numberScale("% of the true class", [0, 100], (t) =>
    t === 0 ? "#fff" : interpolateBlues(0.1 + 0.8 * Math.sqrt(t)),
  );
  const panel = heatmap({
    size: classes.length,
    bands: bandEach(classes.map(({ label }) => String(label))),
    scale,
    valueAt: (row, column) =>
      confusion[row][column] === 0 ? 0 : Math.max(1, (100 * confusion[row][column]) / classes[row].rows),
    textAt: (row, column) => (confusion[row][column] === 0 && classes.length > 6 ? "" : String(confusion[row][column])),
    longestText: String(rangeOf(classes.map(({ rows }) => rows))[1]),
    xTitle: `predicted ${target}`,
    yTitle: `true ${target}`,
  });
  const panelWidth = classes.length <= 4 ? 400 : classes.length <= 15 ? 536 : 720;
  return figure(
    {
      title: "Which classes are confused",
      legend: scale.legend,
      panels: [panel],
      notes: [heldOutNote(evaluation)],
      panelWidth,
    },
    options,
  );
}

/** Held-out predictions against the true values, and their errors. */
export function residualPlot(evaluation: Evaluation, options: PictureOptions = {}): Picture {
  checkPictureOptions(options, [], "residualPlot");
  checkEvaluation(evaluation, "regression", "A plot of residuals");
  const { predictions, target } = evaluation as ValueEvaluation;
  const predicted = Float64Array.from(predictions, (each) => each.predicted);
  const actual = Float64Array.from(predictions, (each) => each.actual);
  const residuals = actual.map((value, i) => value - predicted[i]);
  const range = padded(rangeOf(actual, predicted));
  const reach = rangeOf(residuals.map(Math.abs))[1];
  const x = { name: `predicted ${target}`, range };
  const dots = { x: predicted, y: actual };
  const panels = [
    plane({
      x,
      y: { name: `true ${target}`, range },
      dots,
      over: () => line([...range], { x: (end) => end, y: (end) => end, ...GUIDE }),
    }),
    plane({
      x,
      y: { name: "residual: true − predicted", range: padded([-reach, reach]) },
      dots: { x: predicted, y: residuals },
      over: () => ruleY([0], GUIDE),
    }),
  ];
  const notes = [
    "A perfect prediction lies on the dashed line.",
    heldOutNote(evaluation),
    ...dotNotes(dots, range, range),
  ];
  return figure({ title: "How far off the predictions are", panels, notes }, options);
}

function wholeTicks(range: readonly [number, number], length: number): Tick[] {
  const whole = horizontalTicks(range, length).filter(({ at }) => Number.isInteger(at) && at >= 1);
  return whole.map(({ at }) => ({ at, label: String(at) }));
}

function heldOutNote({ predictions, validation }: Evaluation): string {
  return `From ${counted(predictions.length, "row")} that the model had not seen (${validation.description}).`;
}

function checkEvaluation(evaluation: Evaluation, task: Evaluation["task"] | undefined, chart: string): void {
  if (!Array.isArray(evaluation?.scoreByK))
    throw new NearkinError("BAD_OPTION", `${chart} needs the result of evaluate().`);
  if (task === undefined || evaluation.task === task) return;
  const instead = task === "regression" ? "confusion" : "residuals";
  throw new NearkinError(
    "BAD_OPTION",
    `${chart} is for ${task}, but ${evaluation.target} was scored by ${evaluation.task}. Draw the ${instead} instead, or set the task.`,
  );
}
