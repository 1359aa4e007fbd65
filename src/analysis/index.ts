export { type Clustering, type ClusterOptions, cluster } from "./cluster.js";
export { type Imputation, type ImputeOptions, impute } from "./impute.js";
export { findNeighbors, type Matches, type NeighborOptions } from "./neighbors.js";
export { type OutlierOptions, type Outliers, scoreOutliers } from "./outliers.js";
