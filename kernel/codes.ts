// Names that the kernel and the host share. The build copies this file to the host's side.

/** What a pair of rows adds up, column by column, into a total. */
export enum Term {
  Squares,
  WeightedSquares,
  SharedSquares,
  Absolute,
  WeightedAbsolute,
  Largest,
  Powers,
  Canberra,
  BrayCurtis,
  JensenShannon,
  Unequal,
  Gower,
  Bits,
  Products,
}

/** How a total becomes a distance. Up to Minkowski, the distance grows with the total and depends on nothing else. */
export enum Ending {
  Divide,
  Root,
  Euclidean,
  Arc,
  Minkowski,
  Remeasure,
  Host,
  Overlap,
  RogersTanimoto,
  RussellRao,
  Yule,
}

/** How a user's row becomes a stored one. */
export enum Preparation {
  Finite,
  Gaps,
  Summable,
  Direction,
  Profile,
  Shares,
  Sphere,
  Presence,
}

export enum Structure {
  None,
  Tree,
  Filter,
}

/** Work that is cut into blocks, which any thread may take. */
export enum Task {
  Touch,
  Prepare,
  Pairs,
  SketchRows,
  Grow,
  Locate,
  Search,
  Assign,
  Columns,
}

/** What a pass over the columns does with the shifted rows, beside summing them. */
export enum ColumnStep {
  None,
  CrossProducts,
  Multiply,
  Divide,
}

/** Below this address lie the kernel's constant tables. */
export const STATE_START = 12288;
export const STATE_END = 13312;

/** Two bits of each word stay clear, so that packed rows are finite numbers and survive any copy. */
export const BITS_PER_WORD = 62;
/** Rows side by side in a panel of the pairwise tile, and in a tile of the filter. */
export const PANEL_ROWS = 8;
/** Up to this capacity a collector keeps its entries sorted. Above it, it needs room for 2k. */
export const SORTED_CAPACITY = 96;
export const SKETCH_LIMIT = 16383;
export const SKETCH_BLOCK = 32;
export const MOST_LEVELS = 3;
/** Rows that a round of k-means measures at once. */
export const ASSIGNED_TOGETHER = 32;

/** Rows of zeros after an index's last point, for `measureRange` to read. */
export const SPARE_ROWS = 3;
