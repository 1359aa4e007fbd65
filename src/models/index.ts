export { type EvaluateOptions, evaluate } from "./evaluate.js";
export type * from "./evaluation-types.js";
export { fitClassifier, fitModel, fitRegressor } from "./fit.js";
export { loadModel, saveModel } from "./model-file.js";
export type { FitOptions, ModelOptions, RegressorOptions } from "./options.js";
export type * from "./types.js";
