export type { Frame, Picture, PictureOptions } from "./figure.js";
export { type GridOptions, type Landscape, landscape, type Predictor } from "./grid.js";
export { type LandscapeOptions, landscapePlot } from "./landscape.js";
export { type CorrelationOptions, correlationPlot, type DistanceOptions, distancePlot } from "./matrices.js";
export { toPng } from "./png.js";
export { type ScalingOptions, type ScatterOptions, scalingPlot, scatterPlot } from "./scatter.js";
export { confusionPlot, kPlot, residualPlot } from "./scores.js";
