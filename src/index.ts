export { type ErrorCode, NearkinError } from "./core/errors.js";
export type { Float64Matrix, Matrix, Rows } from "./core/matrix.js";
export type { WorkOptions } from "./core/options.js";
export {
  type Box,
  intersectionOverUnion,
  jaccardSimilarity,
  matchingSimilarity,
  type PresenceCounts,
  presenceCounts,
} from "./metrics/overlap.js";
export { cdist, distance, pdist, squareform } from "./metrics/pairwise.js";
export type { DistanceFunction, Metric, MetricName, MetricSpec, Unit } from "./metrics/types.js";
export { type EvaluateOptions, evaluate } from "./models/evaluate.js";
export type { ClassEvaluation, Evaluation, ValueEvaluation } from "./models/evaluation-types.js";
export { fitClassifier, fitModel, fitRegressor } from "./models/fit.js";
export { loadModel, saveModel } from "./models/model-file.js";
export type { FitOptions, ModelOptions, RegressorOptions } from "./models/options.js";
export type {
  ClassExplanation,
  Classifier,
  ClassPrediction,
  Explanation,
  Model,
  PredictOptions,
  Regressor,
  ValueExplanation,
  ValuePrediction,
} from "./models/types.js";
export { parseAngle } from "./positions/angle.js";
export type { Frame } from "./positions/frames.js";
export {
  convertFrame,
  type EarthPosition,
  type Position,
  positionRows,
  type SkyPosition,
} from "./positions/position.js";
export { type SeparationOptions, separation } from "./positions/separation.js";
export { minmaxRows } from "./scaling/columnwise.js";
export { correlation, covariance } from "./scaling/covariance.js";
export { fitScaler, restoreScaler, type ScaleMethod, type Scaler, type ScalerState } from "./scaling/scaler.js";
export { NeighborIndex } from "./search/neighbor-index.js";
export type { IndexOptions, NeighborLists, Neighbors, SearchOptions, WithinOptions } from "./search/types.js";
export type { Cell, Column, Table } from "./table/table.js";
