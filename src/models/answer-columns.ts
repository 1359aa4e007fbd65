import type { Cell, Table } from "../table/table.js";
import type { FittedClassifier } from "./classifier.js";
import { percent, rounded } from "./describe.js";
import type { ClassPrediction, Explanation, Model, PredictOptions, Reasons, ValuePrediction } from "./types.js";

/** Enough to keep any measurement, and few enough to hide the rounding of a mean. */
const VALUE_DIGITS = 14;
const SHARE_DIGITS = 4;
const MOST_SHARES_IN_TEXT = 10;

export interface AnswerColumn {
  name: string;
  cell(row: number): Cell | null;
}

export interface AnswerOptions extends PredictOptions {
  explain?: boolean;
  /** Lists stay lists, for JSON, and are not written out as text. */
  nested?: boolean;
}

/** `explain` for every row. */
export function explainRows(model: Model, table: Table, options: PredictOptions): Explanation[] {
  return (model as unknown as Pick<FittedClassifier, "explainEach">).explainEach(table, options);
}

/** The columns that a prediction adds to the table's rows. */
export function answerColumns(
  model: Model,
  table: Table,
  { explain, nested, ...options }: AnswerOptions,
): AnswerColumn[] {
  const details: unknown[] = explain ? explainRows(model, table, options) : model.details(table, options);
  const column = <Detail>(name: string, read: (detail: Detail) => Cell | null): AnswerColumn => ({
    name,
    cell: (row) => read(details[row] as Detail),
  });
  const list = <Item>(items: Item[] | undefined, text: (item: Item) => string): Cell | null =>
    nested ? ((items ?? null) as Cell | null) : (items?.map(text).join(" | ") ?? null);
  const covered = options.coverage !== undefined;
  const answers =
    model.task === "classification"
      ? [
          column<ClassPrediction>("prediction", ({ prediction }) => prediction),
          column<ClassPrediction>("confidence", ({ confidence }) => toDigits(confidence, SHARE_DIGITS)),
          covered && column<ClassPrediction>("labels", ({ labels }) => list(labels, String)),
        ]
      : [
          column<ValuePrediction>("prediction", ({ prediction }) => toDigits(prediction, VALUE_DIGITS)),
          // A number has no share of the votes, but every prediction has the same three columns.
          column("confidence", () => null),
          column<ValuePrediction>("spread", ({ spread }) => toDigits(spread, SHARE_DIGITS)),
          covered && column<ValuePrediction>("low", ({ interval }) => toDigits(interval?.[0], VALUE_DIGITS)),
          covered && column<ValuePrediction>("high", ({ interval }) => toDigits(interval?.[1], VALUE_DIGITS)),
        ];
  const reasons = [
    column<Reasons<Cell>>("neighbors", ({ neighbors }) =>
      list(
        neighbors,
        (one) => `${one.name}: ${one.target}, distance ${rounded(one.distance)}, vote ${percent(one.vote)}`,
      ),
    ),
    column<Reasons<Cell>>("distance_shares", ({ columns }) =>
      list(nested ? columns : columns.slice(0, MOST_SHARES_IN_TEXT), ({ name, share }) => `${name} ${percent(share)}`),
    ),
  ];
  const note = column<ClassPrediction>("note", ({ note }) => note);
  return [...answers.filter((answer) => answer !== false), note, ...(explain ? reasons : [])];
}

/** Every power of ten that a float64 holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));

/** By arithmetic where that is exact, since toPrecision would take longer than the prediction. */
function toDigits(value: number | null | undefined, digits: number): number | null {
  if (!value) return value ?? null;
  const power = POWERS[digits - 1 - Math.floor(Math.log10(Math.abs(value)))];
  return power ? Math.round(value * power) / power : Number(rounded(value, digits));
}
