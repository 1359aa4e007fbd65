export { minmaxRows } from "./columnwise.js";
export { correlation, covariance } from "./covariance.js";
export { fitScaler, restoreScaler, type ScaleMethod, type Scaler, type ScalerState } from "./scaler.js";
