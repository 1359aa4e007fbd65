// The decompositions, from ml-matrix.
import { CholeskyDecomposition, EigenvalueDecomposition, SingularValueDecomposition } from "ml-matrix";
import { type Float64Matrix, type Matrix, rowOf } from "../core/matrix.js";
import { project } from "../engine/products.js";
import { mapEntries, reciprocals, rescaled, tabulate, transpose } from "./algebra.js";

export interface Eigen {
  /** Descending. */
  values: Float64Array;
  /** One unit vector a row. */
  vectors: Float64Matrix;
}

/** matrix = leftᵀ · diag(values) · right, with one singular vector a row. */
interface Singular {
  left: Float64Matrix;
  values: Float64Array;
  right: Float64Matrix;
}

/** The largest cosine between two singular vectors that passes for a right angle. */
const MOST_SKEW = 1e-10;

/** The lower triangular L for which L Lᵀ is the matrix, if there is one. Only the lower half is read. */
export function choleskyFactor({ data, rows }: Matrix): Float64Matrix | undefined {
  const symmetric = tabulate(rows, rows, (i, j) => data[Math.max(i, j) * rows + Math.min(i, j)]);
  const found = new CholeskyDecomposition(listRows(symmetric));
  return found.isPositiveDefinite() ? tabulate(rows, rows, (i, j) => found.lowerTriangularMatrix.get(i, j)) : undefined;
}

/** Small eigenvalues keep their digits best when the entries fall in size from the top left. */
export function symmetricEigen({ data, rows, columns }: Matrix): Eigen {
  const last = rows - 1;
  // ml-matrix starts from the bottom right.
  const reversed = listRows({ data: data.toReversed(), rows, columns });
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(reversed, { assumeSymmetric: true });
  return {
    values: Float64Array.from(realEigenvalues).reverse(),
    vectors: tabulate(rows, rows, (k, j) => eigenvectorMatrix.get(last - j, last - k)),
  };
}

/** By way of M Mᵀ, which is quick for a matrix M with no more rows than columns, but squares its range of sizes. */
export function singularBySquaring(matrix: Matrix): Singular {
  const { values: squares, vectors: left } = symmetricEigen(project(matrix, matrix));
  const values = squares.map((square) => Math.sqrt(Math.max(square, 0)));
  return { left, values, right: rescaled(project(left, transpose(matrix)), reciprocals(values)) };
}

/** For independent rows. It is most accurate when the entries fall in size from the top left. */
export function singularVectors(matrix: Matrix): Singular {
  const { rows, columns } = matrix;
  const quick = singularBySquaring(matrix);
  // Whatever the squaring lost shows as vectors that are not at right angles.
  const skews = mapEntries(project(quick.right, quick.right), (cosine, i, j) => cosine - Number(i === j));
  if (skews.data.every((skew) => Math.abs(skew) <= MOST_SKEW)) {
    // Gram–Schmidt to the first order, which is exact for skews this small.
    const mending = mapEntries(skews, (skew, i, j) => (j > i ? 0 : j < i ? -skew : 1 - skew / 2));
    return { ...quick, right: project(mending, transpose(quick.right)) };
  }
  const turned = new SingularValueDecomposition(listRows(transpose(matrix)));
  const { leftSingularVectors, diagonal, rightSingularVectors } = turned;
  return {
    left: tabulate(rows, rows, (k, j) => rightSingularVectors.get(j, k)),
    values: Float64Array.from(diagonal),
    right: tabulate(rows, columns, (k, j) => leftSingularVectors.get(j, k)),
  };
}

export function listRows(matrix: Matrix): number[][] {
  return Array.from({ length: matrix.rows }, (_, row) => Array.from(rowOf(matrix, row)));
}
