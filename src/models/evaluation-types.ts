import type { Cell } from "../table/table.js";
import type { ModelSummary, Weights } from "./types.js";

/** How rows were held out. */
export interface Validation {
  method: "folds" | "leave-one-out" | "groups" | "test";
  /** How many times a model was fitted and scored. */
  folds: number;
  seed: number;
  /** In words, such as "10 stratified folds". */
  description: string;
}

/** What a model that had not seen this row made of it. */
export interface HeldOut<Target> {
  /** The row in the data, or in the test data if there is any, from 0. */
  row: number;
  /** Its identifier if the data has one, or else its place in the file, such as "line 12", or its row number from 1. */
  name: string;
  fold: number;
  actual: Target;
  predicted: Target;
}

export interface HeldOutClass<Label = Cell> extends HeldOut<Label> {
  /** The predicted class's share of the votes. */
  confidence: number;
}

/** A held-out score: accuracy for classification, RMSE for regression. */
export interface ScoreAtK {
  k: number;
  weights: Weights;
  score: number;
}

/** A distance and a scaling that `tune` compared, with its best k and weights and their leave-one-out score. */
export interface TunedSetting extends ScoreAtK {
  metric: string;
  scale: string;
}

export interface ClassScores<Label = Cell> {
  accuracy: number;
  /** The 95% Wilson interval of the accuracy, widened where the rows of a group err together. */
  interval: [low: number, high: number];
  /** The mean of the classes' recalls. */
  balancedAccuracy: number;
  /** In label order. `rows` counts the rows that truly belong to the class. */
  classes: { label: Label; rows: number; precision: number; recall: number; f1: number }[];
  /** `confusion[actual][predicted]`, both in the order of `classes`. */
  confusion: number[][];
}

export interface ValueScores {
  rmse: number;
  mae: number;
  r2: number;
}

/** The summary describes the model fitted on all the rows, which is the one that you would go on to use. */
interface EvaluationBase extends ModelSummary {
  validation: Validation;
  /** By weights and then k. */
  scoreByK: ScoreAtK[];
  /** How many rows repeat the features of an earlier row; with `test`, how many test rows repeat a training row. */
  duplicates: number;
  /** A repeating identifier whose rows have one target each, and which should probably be the `group`. */
  subjects?: string;
  /** With `tune`: best first. */
  tuning?: TunedSetting[];
  /** With `importance` or `tune`: how much worse the score gets when a column is shuffled, largest first. */
  importance?: { name: string; loss: number }[];
}

export interface ClassEvaluation<Label = Cell> extends EvaluationBase, ClassScores<Label> {
  task: "classification";
  /** Always guessing the commonest class of the training rows. */
  baseline: { label: Label; accuracy: number };
  /** From the 95% interval of the nearest neighbour's error, the range of the best possible error. A large-sample result. */
  coverHart: { nearestNeighborError: number; bestError: [low: number, high: number] };
  /** Every scored row, in order. */
  predictions: HeldOutClass<Label>[];
  /** The most confident mistake first. */
  misclassified: HeldOutClass<Label>[];
  /** The functions given as `rules`, scored on the same rows. */
  rules: ({ name: string } & ClassScores<Label>)[];
}

export interface ValueEvaluation extends EvaluationBase, ValueScores {
  task: "regression";
  /** Always guessing the mean of the training rows. */
  baseline: ValueScores;
  predictions: HeldOut<number>[];
  rules: ({ name: string } & ValueScores)[];
}

export type Evaluation<Label = Cell> = ClassEvaluation<Label> | ValueEvaluation;
