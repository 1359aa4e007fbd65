import { NearkinError } from "../core/errors.js";
import { type Rows, takeRows } from "../core/matrix.js";
import { checkCount, checkFunction } from "../core/options.js";
import { seededRandom } from "../core/random.js";
import { counted, shown } from "../core/words.js";
import { nameOf as metricName } from "../features/space.js";
import type { Data, Task } from "../features/types.js";
import { distinctRows } from "../search/distinct.js";
import type { Cell, Table } from "../table/table.js";
import { scoreOf } from "./choose-k.js";
import type { ClassEvaluation, Evaluation, HeldOut, Validation, ValueEvaluation } from "./evaluation-types.js";
import { applyRule, type Exam, readExam } from "./exam.js";
import { modelOf, rowNamer } from "./fit.js";
import { makeFolds, splitByFold } from "./folds.js";
import { HoldOut } from "./hold-out.js";
import { countSeen, findSubjects } from "./leaks.js";
import { type Fit, learn } from "./learn.js";
import { stage } from "./leave-one-out.js";
import { checkFitOptions, checkSwitch, FIT_OPTIONS, type RegressorOptions, type TargetValues } from "./options.js";
import { type Problem, readProblem } from "./problem.js";
import type { LabelOf, NameOf } from "./row-types.js";
import { checkClassCount, coverHart, independentRows, mean, scoreClasses, scoreValues } from "./scores.js";

export interface EvaluateOptions<Name extends string = string, Row = never> extends RegressorOptions<Name> {
  /** The default is classification for text or a few whole numbers, and otherwise regression. */
  task?: Task;
  /** How many folds, 10 by default, or "loo" to leave out one row or one group at a time. */
  cv?: number | "loo";
  /** Fit on all the data and score these rows, with no folds. */
  test?: Data;
  /** The test rows' targets, where `target` is an array. */
  testTarget?: TargetValues;
  /** Decides the folds and the shuffles. The default is 0. */
  seed?: number;
  /** Measure how much each column matters. The default is to do so with `tune`. */
  importance?: boolean;
  /** Functions of a row to score beside the model, by name. */
  rules?: Record<string, (row: Row) => Cell>;
}

type AnyOptions = EvaluateOptions & { target: string | number | TargetValues };
/** Text and yes-or-no targets are classes unless the task says otherwise. */
type ResultFor<Label, Asked> = Asked extends "regression"
  ? ValueEvaluation
  : Asked extends "classification"
    ? ClassEvaluation<Label>
    : [Label] extends [string | boolean]
      ? ClassEvaluation<Label>
      : Evaluation<Label>;

const EVALUATE_OPTIONS = [...FIT_OPTIONS, "cv", "test", "testTarget", "seed", "importance", "rules"];

/** Scores a model on rows that it has not seen. Gaps, scaling, k and weights are learned afresh in each fold. */
export function evaluate<Label extends Cell = Cell, Asked extends Task | undefined = undefined>(
  data: Rows,
  options: EvaluateOptions<string, ArrayLike<number>> & { target: TargetValues<Label> | string | number; task?: Asked },
): ResultFor<Label, Asked>;
export function evaluate<Row extends object, Target extends NameOf<Row>, Asked extends Task | undefined = undefined>(
  data: readonly Row[],
  options: EvaluateOptions<NameOf<Row>, Row> & { target: Target; task?: Asked },
): ResultFor<LabelOf<Row, Target>, Asked>;
export function evaluate(
  data: Table,
  options: EvaluateOptions<string, Record<string, Cell | null>> & { target: string | number | TargetValues },
): Evaluation;
export function evaluate(data: Data, options: AnyOptions): Evaluation {
  checkEvaluateOptions(options);
  const { seed = 0, importance = options.tune } = options;
  const problem = readProblem(data, options);
  checkClassCount(problem.classes.length);
  const exam = readExam(problem, data, options);
  const holdOut = new HoldOut(problem, exam, importance ? seededRandom(seed) : undefined);
  const { fit, validation } = options.test
    ? scoreOnTest(problem, exam, holdOut, options)
    : crossValidate(problem, holdOut, options);

  const rows = holdOut.scoredRows();
  const classifying = problem.task === "classification";
  const { target, features, k, weights, ties, metric, scale, notes } = modelOf(problem, fit);
  const untargeted = options.test ? exam.table.rows - exam.known.length : 0;
  if (untargeted > 0) notes.push(`Left out ${counted(untargeted, "test row")} with no ${target}.`);
  const unscored = exam.known.length - rows.length;
  if (unscored > 0) notes.push(`${counted(unscored, "row")} got no answer and had no part in the score.`);
  const training = takeRows(problem.selection.values, fit.encoder.training.rows);
  const subjects = options.test || problem.group ? undefined : findSubjects(problem);
  const common = {
    ...{ target, rows: training.rows, features, k, weights, ties, metric, scale, notes, validation },
    scoreByK: holdOut.lossByK().map((choice) => scoreOf(choice, classifying)),
    duplicates: options.test
      ? countSeen(problem, training, exam.table, rows)
      : training.rows - distinctRows(training).first.length,
    ...(subjects && { subjects: subjects.name }),
    ...(fit.ranking && {
      tuning: fit.ranking.map(({ selection, ...choice }) => ({
        metric: metricName(selection.metric),
        scale: selection.scale,
        ...scoreOf(choice, classifying),
      })),
    }),
  };
  const nameOf = rowNamer(exam.table, problem);
  const heldOut = rows.map((row) => ({
    row,
    name: nameOf(row) ?? String(row + 1),
    fold: holdOut.folds[row],
    actual: exam.targets[row],
    predicted: holdOut.answers[row],
  }));
  const rules = Object.entries(options.rules ?? {}).map(([name, rule]) => ({
    name,
    answers: applyRule(name, rule, exam, rows),
  }));
  const codes = options.test ? undefined : problem.group?.categories().codes;
  const groups = codes && rows.map((row) => codes[row]);
  const result: Evaluation = classifying
    ? { task: "classification", ...common, ...classResult(fit, exam, holdOut, heldOut, rules, groups) }
    : { task: "regression", ...common, ...valueResult(fit, heldOut, rules) };
  if (importance) {
    const worsening = (loss: number): number =>
      result.task === "classification" ? result.accuracy - (1 - loss) : Math.sqrt(loss) - result.rmse;
    result.importance = holdOut
      .shuffledLosses()
      .map((loss, i) => ({ name: features[i], loss: worsening(loss) }))
      .sort((a, b) => b.loss - a.loss);
  }
  return result;
}

function checkEvaluateOptions(options: AnyOptions): void {
  checkFitOptions(options, EVALUATE_OPTIONS, "evaluate");
  const { cv, test, seed, importance, rules = {} } = options;
  if (cv !== undefined && cv !== "loo" && !(Number.isInteger(cv) && cv >= 2)) {
    throw new NearkinError("BAD_OPTION", `cv must be "loo" or a number of folds, 2 or more, not ${shown(cv)}.`);
  }
  if (test !== undefined && cv !== undefined) {
    throw new NearkinError("BAD_OPTION", "Test rows take the place of folds. Give test or cv, but not both.");
  }
  if (seed !== undefined) checkCount(seed, "seed", 0);
  checkSwitch(importance, "importance");
  if (typeof rules !== "object" || rules === null) {
    throw new NearkinError(
      "BAD_OPTION",
      `rules must name each function, as in { mine: (row) => … }, not ${shown(rules)}.`,
    );
  }
  for (const [name, rule] of Object.entries(rules)) checkFunction(rule, `The rule ${shown(name)}`);
}

interface Scored {
  /** Fitted on all the data. */
  fit: Fit;
  validation: Validation;
}

function scoreOnTest(problem: Problem, exam: Exam, holdOut: HoldOut, options: AnyOptions): Scored {
  const fit = learn(problem, problem.known, options);
  holdOut.score(fit, 0, exam.known, false, options);
  const description = exam.table.source ?? "the test data";
  return { fit, validation: { method: "test", folds: 1, seed: options.seed ?? 0, description } };
}

function crossValidate(problem: Problem, holdOut: HoldOut, options: AnyOptions): Scored {
  const { known } = problem;
  const { validation, foldOf, pooled } = makeFolds(problem, options.cv, options.seed ?? 0);
  const steps = validation.folds + 1;
  const fit = learn(problem, known, stage(options, 0, steps));
  for (let fold = 0; fold < validation.folds; fold++) {
    const { inside: heldOut, outside: training } = splitByFold(known, foldOf, fold);
    const foldFit = learn(problem, training, stage(options, fold + 1, steps), "a fold");
    holdOut.score(foldFit, fold, heldOut, pooled, options);
    options.onProgress?.(fold + 2, steps);
  }
  return { fit, validation };
}

type RuleAnswers = { name: string; answers: Cell[] }[];
type Specific<Result> = Omit<Result, keyof (ClassEvaluation | ValueEvaluation)> &
  Pick<Result, Extract<keyof Result, "baseline" | "predictions" | "rules">>;

function classResult(
  fit: Fit,
  { labels }: Exam,
  holdOut: HoldOut,
  heldOut: HeldOut<number>[],
  rules: RuleAnswers,
  groups?: number[],
): Specific<ClassEvaluation> {
  // Spreading each row would take ten times as long.
  const predictions = heldOut.map(({ row, name, fold, actual, predicted }) => ({
    row,
    name,
    fold,
    actual: labels[actual],
    predicted: labels[predicted],
    confidence: holdOut.confidences[row],
  }));
  const actual = predictions.map((one) => one.actual);
  const predicted = predictions.map((one) => one.predicted);
  const sizes = labels.map(() => 0);
  for (const label of fit.targets) sizes[label]++;
  const commonest = labels[sizes.indexOf(Math.max(...sizes))];
  return {
    ...scoreClasses(actual, predicted, groups),
    baseline: { label: commonest, accuracy: mean(actual.map((label) => Number(label === commonest))) },
    coverHart: coverHart(
      holdOut.nearestMisses / actual.length,
      labels.length,
      independentRows(actual, predicted, groups),
    ),
    rules: rules.map(({ name, answers }) => ({ name, ...scoreClasses(actual, answers, groups) })),
    misclassified: predictions
      .filter((one) => one.actual !== one.predicted)
      .sort((a, b) => b.confidence - a.confidence),
    predictions,
  };
}

function valueResult(fit: Fit, predictions: HeldOut<number>[], rules: RuleAnswers): Specific<ValueEvaluation> {
  const actual = predictions.map((one) => one.actual);
  return {
    ...scoreValues(
      actual,
      predictions.map((one) => one.predicted),
    ),
    baseline: scoreValues(actual, new Array(actual.length).fill(mean(fit.targets))),
    rules: rules.map(({ name, answers }) => ({ name, ...scoreValues(actual, answers as number[]) })),
    predictions,
  };
}
