import { NearkinError } from "../core/errors.js";
import { checkValues, type Float64Matrix, type Matrix, rowOf } from "../core/matrix.js";
import { Preparation, type Term } from "../engine/codes.generated.js";
import { type Formula, plainFormula, type Side, sideOf } from "../engine/formula.js";

/** A metric made ready for rows of one width: the kernel's formula, and which bounds hold for it. */
export interface Space extends Formula {
  /** Whether each column's term grows as a value moves away from the query's. Then a box bounds its points. */
  hasBoxes: boolean;
  /** The norm, 1 or 2, whose sketches bound the metric (see `normWithin` in the kernel), or 0 for neither. */
  norm: 0 | 1 | 2;
  /** Applied to checked rows before the kernel sees them. */
  transform?: (matrix: Matrix, what: string, threads: number | undefined) => Matrix;
  /** Why preparation refused a row of finite numbers, and the remedy: a sentence that follows the row's name. */
  fault?: (row: ArrayLike<number>) => string;
  /** For a space that depends on the indexed rows: the user's rows again, from the stored ones. */
  restore?: (stored: Float64Matrix) => Matrix;
  /** For a space that holds only some rows: whether it holds these. */
  admits?: (matrix: Matrix) => boolean;
}

export function createSpace(term: Term, columns: number, details: Partial<Space> = {}): Space {
  // `distance` may make one for each pair, and spreading is several times slower.
  return Object.assign(plainFormula(term, columns), { hasBoxes: false, norm: 0 as const }, details);
}

/** The kernel checks values as it loads them, and this words its refusals. */
export function userRows(space: Space, matrix: Matrix, what: string, threads: number | undefined): Side {
  if (space.transform) checkValues(matrix, what);
  const refusal = (row: number): Error => {
    checkValues(matrix, what, { gaps: space.preparation === Preparation.Gaps });
    const fault = space.fault?.(rowOf(matrix, row)) ?? "holds values too large for this metric. Rescale the columns.";
    return new NearkinError("BAD_VALUE", `Row ${row} of ${what} ${fault}`);
  };
  return sideOf(space, { matrix: space.transform?.(matrix, what, threads) ?? matrix, refusal }, threads);
}
