import type { Float64Matrix, Rows } from "../core/matrix.js";
import type { WorkOptions } from "../core/options.js";
import type { Cell, Table } from "../table/table.js";

export type Weights = "uniform" | "distance";
export type Ties = "share" | "first";
export type Aggregate = "mean" | "median";

/** Rows to predict: objects or a table with the model's columns, or numeric rows in the order of its features. */
export type Queries<Row> = readonly Row[] | Table | Rows;

/** What a model uses, whether you gave it or it was chosen. */
export interface ModelSummary {
  target: string;
  features: string[];
  /** How many training rows vote. */
  rows: number;
  k: number;
  weights: Weights;
  ties: Ties;
  /** The metric's name, or "custom" for your own function. */
  metric: string;
  scale: string;
  /** Sentences for a reader: what was used, left out, filled or chosen, and why. */
  notes: string[];
}

export interface PredictOptions extends WorkOptions {
  /** Such as 0.9: adds label sets or intervals that hold the true value for about that share of new rows. */
  coverage?: number;
}

export interface ClassPrediction<Label = Cell> {
  /** Null for a row that cannot be answered; its note says why. */
  prediction: Label | null;
  /** The winner's share of the votes. */
  confidence: number | null;
  /** Empty, or says that the vote was a tie, gaps were filled, or the row is far from all training rows. */
  note: string;
  /** With `coverage`: the classes that cannot be ruled out, likeliest first. */
  labels?: Label[];
}

export interface ValuePrediction {
  prediction: number | null;
  /** The standard deviation of the neighbours' targets about the prediction. */
  spread: number | null;
  note: string;
  /** With `coverage`. */
  interval?: [low: number, high: number];
}

export interface ExplainedNeighbor<Target> {
  /** Its row in the data that the model was fitted on, from 0. */
  row: number;
  /** Its identifier if the data has one, or else its place in the file, such as "line 12", or its row number from 1. */
  name: string;
  distance: number;
  target: Target;
  /** Its share of the votes. */
  vote: number;
}

export interface Reasons<Target> {
  /** The rows that voted, nearest first. There are more than k when rows tie at the k-th place, up to 100 more. */
  neighbors: ExplainedNeighbor<Target>[];
  /** How many rows voted, listed or not. */
  voters: number;
  /** Each column's share of the distance to those rows, largest first. All are 0 when the distances are. */
  columns: { name: string; share: number }[];
}

export interface ClassExplanation<Label = Cell> extends ClassPrediction<Label>, Reasons<Label> {
  /** The classes that got votes, the winner first. */
  votes: { label: Label; share: number }[];
}

export interface ValueExplanation extends ValuePrediction, Reasons<number> {}

export type Explanation<Label = Cell> = ClassExplanation<Label> | ValueExplanation;

type AnyRow = Record<string, unknown>;

/** Rows whose type allows no gap, so that each has an answer. */
type Complete<Row> = { [Name in keyof Row]?: NonNullable<Row[Name]> };

interface Predictor<Target, Row> extends Readonly<ModelSummary> {
  /** One answer a row, in order. A row with nothing to go by gets null. */
  predict(rows: readonly (Row & Complete<Row>)[] | Rows, options?: WorkOptions): Target[];
  predict(rows: Queries<Row>, options?: WorkOptions): (Target | null)[];
}

export interface Classifier<Label = Cell, Row = AnyRow> extends Predictor<Label, Row> {
  readonly task: "classification";
  /** In label order. */
  readonly classes: readonly Label[];
  /** Each row's shares of the votes, with one column for each of `classes`. NaN where there is no answer. */
  probabilities(rows: Queries<Row>, options?: WorkOptions): Float64Matrix;
  details(rows: Queries<Row>, options?: PredictOptions): ClassPrediction<Label>[];
  explain(row: Row | ArrayLike<number>, options?: PredictOptions): ClassExplanation<Label>;
}

export interface Regressor<Row = AnyRow> extends Predictor<number, Row> {
  readonly task: "regression";
  readonly aggregate: Aggregate;
  details(rows: Queries<Row>, options?: PredictOptions): ValuePrediction[];
  explain(row: Row | ArrayLike<number>, options?: PredictOptions): ValueExplanation;
}

export type Model = Classifier | Regressor;
