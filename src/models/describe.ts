import { counted } from "../core/words.js";
import { profileOf } from "../features/roles.js";
import { describeSelection } from "../features/select.js";
import { nameOf as metricName } from "../features/space.js";
import type { ClassEvaluation, Evaluation, ValueEvaluation } from "./evaluation-types.js";
import type { Fit } from "./learn.js";
import { trialCount } from "./leave-one-out.js";
import type { Problem } from "./problem.js";

/** With fewer rows a large-sample result says nothing. */
const COVER_HART_ROWS = 100;

/** 0.9519 is "95.2%". Only all is "100%", and only none is "0%". */
export function percent(share: number): string {
  const size = Math.abs(share);
  const kept = size > 0 && size < 1 ? Math.sign(share) * Math.min(Math.max(size, 0.001), 0.999) : share;
  return `${Number((100 * kept).toFixed(1))}%`;
}

/** A number to a few significant digits, but with all those before the point. */
export function rounded(value: number, digits = 4): string {
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** What a model used, left out, filled and chose, in sentences. */
export function describeFit({ options, task, target, group, classes, known }: Problem, fit: Fit): string[] {
  const { selection, encoder, k, weights } = fit;
  const { rows, filled } = encoder.training;
  const goal =
    task === "classification" ? counted(classes.length, "class", "classes") : `by the ${options.aggregate ?? "mean"}`;
  const scaling = encoder.scale === "none" ? "no scaling" : `${encoder.scale} scaling`;
  const trials = trialCount(rows.length);
  const tuned = (fit.ranking?.length ?? 0) > 1;
  const chosen = [
    !options.k && "k",
    !options.k && !options.weights && "weights",
    tuned && !options.metric && "distance",
    tuned && !options.scale && "scaling",
  ].filter(Boolean);
  const sample = trials < rows.length ? ` on a sample of about ${counted(trials, "row")}` : "";
  const method = fit.folds ? `Leaving out each ${group?.name}'s rows together` : "Leave-one-out";
  const how =
    chosen.length > 0 ? ` ${method}${sample} chose the ${chosen.join(", ").replace(/, (?=\w+$)/, " and ")}.` : "";
  const suspects = [
    ...(task === "regression" ? [profileOf(target, selection.table.rows)] : []),
    ...(selection.suspects ?? []),
  ];
  const untargeted = selection.table.rows - known.length;
  const unusable = known.length - rows.length;
  return [
    `Predicting ${target.name} (${task}, ${goal}) from ${counted(rows.length, "row")}.`,
    ...describeSelection({ ...selection, suspects }),
    untargeted > 0 && `Left out ${counted(untargeted, "row")} with no ${target.name}.`,
    unusable > 0 &&
      `Left out ${counted(unusable, "row")} with ${selection.missing === "drop" ? "a gap" : "nothing to compare"}.`,
    filled > 0 && `Filled the gaps in ${counted(filled, "training row")} from the nearest rows.`,
    `k = ${k}, ${weights} weights, ${metricName(encoder.metric)} distance, ${scaling}.${how}`,
  ].filter((note) => note !== false);
}

/** The result in plain sentences, the score first. */
export function describeEvaluation(evaluation: Evaluation): string[] {
  const [score, ...rest] =
    evaluation.task === "classification" ? describeClasses(evaluation) : describeValues(evaluation);
  const { subjects, target } = evaluation;
  const repeated =
    subjects &&
    `Rows with the same ${subjects} have the same ${target}, so the model may only be recognising them. For a score on new ones, give --group ${subjects}.`;
  return [score, repeated, ...rest, describeDuplicates(evaluation)].filter(Boolean) as string[];
}

function describeDuplicates({ duplicates, validation: { method } }: Evaluation): string | undefined {
  if (duplicates === 0) return undefined;
  const rows = counted(duplicates, "row is an exact duplicate", "rows are exact duplicates");
  const copies = `${rows} of ${method === "test" ? "a training row" : "another"} in the columns used.`;
  return method === "groups" ? copies : `${copies} Records that were entered twice make the score too kind.`;
}

/** Test rows that repeat training rows may have been seen. */
function unseen({ duplicates, validation }: Evaluation): string {
  return validation.method === "test" && duplicates > 0 ? "" : " that it has not seen";
}

function describeClasses(evaluation: ClassEvaluation): string[] {
  const { target, accuracy, interval, baseline, predictions, misclassified, validation, classes, coverHart, rules } =
    evaluation;
  const [least, most] = coverHart.bestError;
  return [
    `The model gets ${target} right for ${percent(accuracy)} of rows${unseen(evaluation)}: ${grouped(predictions.length - misclassified.length)} of ${grouped(predictions.length)} (${validation.description}).`,
    `The 95% interval is ${percent(interval[0])} to ${percent(interval[1])}, and the balanced accuracy is ${percent(evaluation.balancedAccuracy)}.`,
    `Always guessing ${baseline.label} gets ${percent(baseline.accuracy)}.`,
    ...rules.map(({ name, accuracy }) => `The rule "${name}" gets ${percent(accuracy)}.`),
    classes.length > 1 &&
      predictions.length >= COVER_HART_ROWS &&
      `The nearest neighbour alone errs on ${percent(coverHart.nearestNeighborError)}, which puts the best possible error with these columns at ${percent(least)} to ${percent(most)} (Cover–Hart, a large-sample result: more rows may lower it).`,
  ].filter((sentence) => sentence !== false);
}

function grouped(count: number): string {
  return counted(count, "", "").trimEnd();
}

function describeValues(evaluation: ValueEvaluation): string[] {
  const { target, rmse, mae, r2, baseline, predictions, validation, rules } = evaluation;
  return [
    `The model misses ${target} by ${rounded(mae)} on average (MAE) on ${counted(predictions.length, "row")}${unseen(evaluation)} (${validation.description}).`,
    `Its RMSE is ${rounded(rmse)}, and its R² is ${rounded(r2, 3)}.`,
    `Always guessing the mean has MAE ${rounded(baseline.mae)} and RMSE ${rounded(baseline.rmse)}.`,
    ...rules.map((rule) => `The rule "${rule.name}" has MAE ${rounded(rule.mae)} and RMSE ${rounded(rule.rmse)}.`),
  ];
}
