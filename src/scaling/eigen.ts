import { EigenvalueDecomposition, SingularValueDecomposition } from "ml-matrix";
import { type Float64Matrix, type Matrix, rowOf } from "../core/matrix.js";
import { tabulate } from "./algebra.js";

export interface Eigen {
  /** Descending. */
  values: Float64Array;
  /** One unit vector a row. */
  vectors: Float64Matrix;
}

export function symmetricEigen(matrix: Matrix): Eigen {
  const last = matrix.rows - 1;
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(listRows(matrix), {
    assumeSymmetric: true,
  });
  return {
    values: Float64Array.from(realEigenvalues).reverse(),
    vectors: tabulate(matrix.rows, matrix.rows, (k, j) => eigenvectorMatrix.get(j, last - k)),
  };
}

/** matrix = leftᵀ · diag(values) · right, with one singular vector a row. It needs at least as many rows as columns. */
export function singularVectors(matrix: Matrix): { left: Float64Matrix; values: number[]; right: Float64Matrix } {
  const { rows, columns } = matrix;
  const { leftSingularVectors, diagonal, rightSingularVectors } = new SingularValueDecomposition(listRows(matrix));
  return {
    left: tabulate(columns, rows, (k, j) => leftSingularVectors.get(j, k)),
    values: diagonal,
    right: tabulate(columns, columns, (k, j) => rightSingularVectors.get(j, k)),
  };
}

export function listRows(matrix: Matrix): number[][] {
  return Array.from({ length: matrix.rows }, (_, row) => Array.from(rowOf(matrix, row)));
}
