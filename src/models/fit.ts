import type { Rows } from "../core/matrix.js";
import { nameColumn } from "../features/roles.js";
import type { Data } from "../features/types.js";
import { findColumn } from "../table/find.js";
import type { Cell, Column, Table } from "../table/table.js";
import { FittedClassifier } from "./classifier.js";
import { describeFit } from "./describe.js";
import { type Fit, learn } from "./learn.js";
import type { ModelState } from "./model.js";
import {
  checkFitOptions,
  FIT_OPTIONS,
  type FitOptions,
  MODEL_OPTIONS,
  type ModelOptions,
  type RegressorOptions,
  type TargetValues,
} from "./options.js";
import { type Problem, readProblem } from "./problem.js";
import { FittedRegressor } from "./regressor.js";
import type { Columns, LabelOf, NameOf, QueryOf } from "./row-types.js";
import type { Classifier, Model, Regressor } from "./types.js";

/** A model that answers with the commonest class among the k nearest rows. */
export function fitClassifier<Label extends Cell = Cell>(
  data: Rows | Table,
  options: ModelOptions & { target: TargetValues<Label> | string | number },
): Classifier<Label>;
export function fitClassifier<Row extends object, Target extends NameOf<Row>, Feature extends NameOf<Row> = never>(
  data: readonly Row[],
  options: ModelOptions<NameOf<Row>> & Columns<Target, Feature>,
): Classifier<LabelOf<Row, Target>, QueryOf<Row, Feature>>;
export function fitClassifier(data: Data, options: FitOptions): Model {
  checkFitOptions(options, MODEL_OPTIONS, "fitClassifier");
  return fitModel(data, { ...options, task: "classification" });
}

/** A model that answers with the mean or median target of the k nearest rows. */
export function fitRegressor(
  data: Rows | Table,
  options: RegressorOptions & { target: TargetValues<number> | string | number },
): Regressor;
export function fitRegressor<Row extends object, Feature extends NameOf<Row> = never>(
  data: readonly Row[],
  options: RegressorOptions<NameOf<Row>> & Columns<NameOf<Row>, Feature>,
): Regressor<QueryOf<Row, Feature>>;
export function fitRegressor(data: Data, options: FitOptions): Model {
  checkFitOptions(options, [...MODEL_OPTIONS, "aggregate"], "fitRegressor");
  return fitModel(data, { ...options, task: "regression" });
}

/** A classifier or a regressor, as the target suggests or `task` says. For columns that are known only at run time. */
export function fitModel(data: Data, options: FitOptions): Model {
  checkFitOptions(options, FIT_OPTIONS, "fitModel");
  const problem = readProblem(data, options);
  return modelOf(problem, learn(problem, problem.known, options));
}

export function modelOf(problem: Problem, fit: Fit): Model {
  const { encoder, targets, tally, folds, k, weights } = fit;
  const sourceRows = encoder.training.rows;
  const names = rowNamer(problem.selection.table, problem);
  return restoreModel({
    encoder,
    targets,
    tally,
    folds,
    k,
    weights,
    target: problem.target.name,
    classes: problem.classes,
    aggregate: problem.options.aggregate,
    threads: problem.options.threads,
    notes: describeFit(problem, fit),
    sourceRows,
    nameOf: (row) => names(sourceRows[row]),
  });
}

export function restoreModel(state: ModelState): Model {
  return (state.classes.length > 0 ? new FittedClassifier(state) : new FittedRegressor(state)) as Model;
}

/** A table row's identifier, or else its place in its file, if it has either. The column is looked for when a name is first wanted. */
export function rowNamer(table: Table, { options: { id }, reserved }: Problem): (row: number) => string | undefined {
  let found: { column?: Column } | undefined;
  return (row) => {
    found ??= { column: id === undefined ? nameColumn(table, reserved) : findColumn(table, id) };
    return String(found.column?.cell(row) ?? "") || placeInFile(table, row);
  };
}

/** Such as "line 12". Undefined for a table that came from no file. */
export function placeInFile(table: Table, row: number): string | undefined {
  return table.source && table.place(row).split(" of ", 1)[0];
}
