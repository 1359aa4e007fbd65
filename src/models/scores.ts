import { NearkinError } from "../core/errors.js";
import { sum } from "../core/matrix.js";
import { counted } from "../core/words.js";
import { compareLabels } from "../features/labels.js";
import type { Cell } from "../table/table.js";
import type { ClassEvaluation, ClassScores, ValueScores } from "./evaluation-types.js";

/** The confusion matrix grows with the square of this. */
const MOST_CLASSES = 5000;
const Z_95 = 1.959963984540054;

export function checkClassCount(classes: number): void {
  if (classes <= MOST_CLASSES) return;
  throw new NearkinError(
    "TOO_LARGE",
    `The target has ${counted(classes, "class", "classes")}, and at most ${counted(MOST_CLASSES, "class", "classes")} can be scored. Check that it is the right column, or set the task to regression.`,
  );
}

/** As in scikit-learn, a ratio of nothing to nothing is 0, and the classes are those that occur on either side. */
export function scoreClasses(
  actual: readonly Cell[],
  predicted: readonly Cell[],
  groups?: readonly number[],
): ClassScores {
  const labels = [...new Set(actual.concat(predicted))].sort(compareLabels);
  checkClassCount(labels.length);
  const numbers = new Map(labels.map((label, i) => [label, i]));
  const confusion = labels.map(() => new Array<number>(labels.length).fill(0));
  const guesses = new Int32Array(labels.length);
  for (let row = 0; row < actual.length; row++) {
    const guess = numbers.get(predicted[row]) as number;
    confusion[numbers.get(actual[row]) as number][guess]++;
    guesses[guess]++;
  }
  const classes = labels.map((label, i) => {
    const right = confusion[i][i];
    const rows = sum(confusion[i]);
    const guessed = guesses[i];
    return {
      label,
      rows,
      precision: right / guessed || 0,
      recall: right / rows || 0,
      f1: (2 * right) / (rows + guessed),
    };
  });
  const accuracy = sum(confusion.map((counts, i) => counts[i])) / actual.length;
  return {
    accuracy,
    interval: wilsonInterval(accuracy, independentRows(actual, predicted, groups)),
    balancedAccuracy: mean(classes.filter(({ rows }) => rows > 0).map(({ recall }) => recall)),
    classes,
    confusion,
  };
}

/**
 * Rows of one group tend to be right or wrong together. This is how many independent rows would give the accuracy the
 * variance that it has between groups. With nothing to go by, each group is taken to be of one mind.
 */
export function independentRows(
  actual: readonly Cell[],
  predicted: readonly Cell[],
  groups?: readonly number[],
): number {
  const rows = actual.length;
  if (!groups) return rows;
  const right = actual.map((label, row) => Number(label === predicted[row]));
  const share = mean(right);
  const variance = share * (1 - share);
  const sums = new Map<number, number>();
  for (const [row, group] of groups.entries()) {
    sums.set(group, (sums.get(group) ?? 0) + (variance > 0 ? right[row] - share : 1));
  }
  const squares = sum(Array.from(sums.values(), (value) => value * value));
  const count = variance > 0 ? (rows * rows * variance * (1 - 1 / sums.size)) / squares : (rows * rows) / squares;
  return Math.min(Math.max(count || 1, 1), rows);
}

function wilsonInterval(share: number, rows: number): [number, number] {
  const pull = Z_95 ** 2 / rows;
  const center = share + pull / 2;
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4);
  return [share === 0 ? 0 : (center - reach) / (1 + pull), share === 1 ? 1 : (center + reach) / (1 + pull)];
}

/**
 * Cover and Hart (1967): with M classes and best possible error b, the error at k = 1 tends to b … b (2 − b M / (M − 1)).
 * An error measured on `rows` rows is itself uncertain, so the range is taken from the ends of its 95% interval.
 */
export function coverHart(
  nearestNeighborError: number,
  classes: number,
  rows = Number.POSITIVE_INFINITY,
): ClassEvaluation["coverHart"] {
  const chance = 1 - 1 / classes;
  const [least, most] = wilsonInterval(nearestNeighborError, rows).map((error) => Math.min(error, chance));
  return { nearestNeighborError, bestError: [chance * (1 - Math.sqrt(1 - least / chance)) || 0, most] };
}

/** With a constant target, R² is 1 for a perfect fit and otherwise 0. */
export function scoreValues(actual: readonly number[], predicted: readonly number[]): ValueScores {
  const center = mean(actual);
  const variance = actual.every((value) => value === actual[0])
    ? 0
    : mean(actual.map((value) => (value - center) ** 2));
  const squaredError = mean(actual.map((value, row) => (value - predicted[row]) ** 2));
  return {
    rmse: Math.sqrt(squaredError),
    mae: mean(actual.map((value, row) => Math.abs(value - predicted[row]))),
    r2: variance > 0 ? 1 - squaredError / variance : Number(squaredError === 0),
  };
}

export function mean(values: readonly number[] | Float64Array): number {
  return sum(values) / values.length;
}
