import type { Rows } from "../core/matrix.js";

export type LengthUnit = "km" | "m" | "mi";
export type AngleUnit = "deg" | "arcmin" | "arcsec" | "rad";
export type Unit = LengthUnit | AngleUnit;

type WeightedName = "euclidean" | "sqeuclidean" | "manhattan" | "cityblock" | "chebyshev";
type BinaryName = "matching" | "jaccard" | "dice" | "rogerstanimoto" | "russellrao" | "sokalsneath" | "yule";
type PlainName =
  BinaryName | "cosine" | "correlation" | "canberra" | "braycurtis" | "jensenshannon" | "hamming" | "nan_euclidean";

/** A metric with its settings. What is left out is estimated from the indexed rows. */
export type MetricSpec =
  | { name: PlainName }
  | { name: WeightedName; weights?: ArrayLike<number> }
  | { name: "minkowski"; p: number; weights?: ArrayLike<number> }
  | { name: "seuclidean"; variances?: ArrayLike<number> }
  | { name: "mahalanobis"; covariance?: Rows }
  /** `categorical` lists the columns that hold category codes. NaN is a gap. */
  | { name: "gower"; categorical?: ArrayLike<number>; ranges?: ArrayLike<number>; weights?: ArrayLike<number> }
  /** Rows are [latitude, longitude] in degrees. `radius` is the sphere's, in km. */
  | { name: "haversine"; unit?: Unit; radius?: number }
  | { name: "geodesic"; unit?: LengthUnit };

export type MetricName = Exclude<MetricSpec["name"], "minkowski">;

/** Your own distance. It must return a number that is not NaN or negative, and must not keep or change the rows. */
export type DistanceFunction = (a: Float64Array, b: Float64Array) => number;

export type Metric = MetricName | MetricSpec | DistanceFunction;

/** The kind of data that a metric suits, which decides how a table is prepared for it. */
export type MetricFamily =
  /** The Minkowski family and `nan_euclidean`: the widest column decides unless the columns are scaled. */
  | "numeric"
  /** `seuclidean`, `mahalanobis`. */
  | "self-scaling"
  /** `cosine`, `correlation`. */
  | "direction"
  /** `canberra`, `braycurtis`, `jensenshannon`. */
  | "abundance"
  /** Presence and absence. */
  | "binary"
  /** `hamming`: values are only compared for equality. */
  | "categorical"
  /** `gower`. */
  | "mixed"
  /** `haversine`, `geodesic`. */
  | "position"
  | "custom";
