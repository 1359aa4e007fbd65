import { counted } from "../core/words.js";
import { describeEvaluation, percent, rounded } from "../models/describe.js";
import type { ClassEvaluation, Evaluation, HeldOut } from "../models/evaluation-types.js";
import type { Cell } from "../table/table.js";
import { printable } from "./messages.js";
import { textTable } from "./text-table.js";

/** The summary stays short; --json has everything. */
const MOST = { classes: 30, matrixWidth: 72, rows: 5, ranked: 15 };
const SHOWN_K = [1, 3, 5, 10, 20, 30];

export function evaluationText(evaluation: Evaluation): string {
  const sections = [
    describeEvaluation(evaluation).join("\n"),
    evaluation.task === "classification" && byClass(evaluation),
    byK(evaluation),
    worstRows(evaluation),
    tuning(evaluation),
    importance(evaluation),
  ];
  return printable(`${sections.filter(Boolean).join("\n\n")}\n`);
}

function byClass({ target, classes, confusion }: ClassEvaluation): string {
  const whole = classes.reduce((width, { label }) => width + `  as ${label}`.length, 0) <= MOST.matrixWidth;
  const rows = classes.map(({ label, rows, recall, precision, f1 }, i) => {
    const mistakes = confusion[i].with(i, 0);
    const most = Math.max(...mistakes);
    const taken = whole ? confusion[i] : [most > 0 ? `${classes[mistakes.indexOf(most)].label} (${most})` : ""];
    return { recall, cells: [label, rows, percent(recall), percent(precision), percent(f1), ...taken] };
  });
  const cut = classes.length > MOST.classes;
  const shown = cut ? rows.sort((a, b) => a.recall - b.recall).slice(0, MOST.classes) : rows;
  const taken = whole ? classes.map(({ label }) => `as ${label}`) : ["most often taken for"];
  const title = cut
    ? `The ${MOST.classes} hardest of ${classes.length} classes`
    : "By class, and what its rows were taken for";
  return textTable(title, [
    [target, "rows", "recall", "precision", "F1", ...taken],
    ...shown.map(({ cells }) => cells),
  ]);
}

function scoreText({ task }: Evaluation, score: number): string {
  return task === "classification" ? percent(score) : rounded(score);
}

function scoreName({ task }: Evaluation): string {
  return task === "classification" ? "accuracy" : "RMSE";
}

function byK(evaluation: Evaluation): string {
  const { scoreByK, k: used, weights: usedWeights } = evaluation;
  const shown = scoreByK.filter(({ k, weights }) => weights === usedWeights && (k === used || SHOWN_K.includes(k)));
  return textTable(`Score against k, with ${usedWeights} weights`, [
    ["k", ...shown.map(({ k }) => k)],
    [scoreName(evaluation), ...shown.map(({ score }) => scoreText(evaluation, score))],
  ]);
}

function worstRows(evaluation: Evaluation): string | false {
  const cells = ({ name, actual, predicted }: HeldOut<Cell>): Cell[] => [
    name,
    actual,
    evaluation.task === "regression" ? rounded(predicted as number, 5) : predicted,
  ];
  const header = ["name", "actual", "predicted"];
  if (evaluation.task === "regression") {
    const miss = ({ actual, predicted }: HeldOut<number>): number => Math.abs(actual - predicted);
    const worst = evaluation.predictions.toSorted((a, b) => miss(b) - miss(a)).slice(0, MOST.rows);
    return textTable("The largest misses", [header, ...worst.map(cells)]);
  }
  const { misclassified } = evaluation;
  const rows = misclassified.slice(0, MOST.rows).map((one) => [...cells(one), percent(one.confidence)]);
  const title = `Misclassified rows${rows.length < misclassified.length ? ` (the ${rows.length} most confident of ${counted(misclassified.length, "row")})` : ""}`;
  return rows.length > 0 && textTable(title, [[...header, "confidence"], ...rows]);
}

function tuning(evaluation: Evaluation): string | undefined {
  const rows = evaluation.tuning?.map(({ metric, scale, k, weights, score }) => [
    metric,
    scale,
    k,
    weights,
    scoreText(evaluation, score),
  ]);
  const title = "Settings compared by leave-one-out. Picking the best flatters it, so quote the score at the top";
  return rows && textTable(title, [["metric", "scale", "k", "weights", scoreName(evaluation)], ...rows]);
}

function importance(evaluation: Evaluation): string | undefined {
  const rows = evaluation.importance
    ?.slice(0, MOST.ranked)
    .map(({ name, loss }) => [name, scoreText(evaluation, loss)]);
  const change = evaluation.task === "classification" ? "accuracy lost" : "RMSE added";
  return rows && textTable("The columns that matter most, by shuffling each", [["column", change], ...rows]);
}
