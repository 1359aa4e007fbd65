import { createMatrix, type Float64Matrix, type Matrix } from "../core/matrix.js";
import { withMachine } from "./arena.js";
import { Term } from "./codes.generated.js";
import { plainFormula, type Side } from "./formula.js";
import { measurePairs, type Patch, placePatch } from "./pairs.js";

function rowsOf({ data, rows, columns }: Matrix, center?: ArrayLike<number>): Side {
  const load: Side["load"] = ({ floats }, start, end, target) => {
    if (!center) return floats.set(data.subarray(start * columns, end * columns), target / 8);
    for (let from = start * columns, to = target / 8; from < end * columns; ) {
      for (let column = 0; column < columns; column++) floats[to++] = data[from++] - center[column];
    }
  };
  return { rows, load };
}

interface Projection {
  center?: ArrayLike<number>;
  offset?: ArrayLike<number>;
  /** The default is 1, since scalers and metrics have no say in threads. */
  threads?: number;
}

/** (matrix − center) · axesᵀ + offset, where each row of `axes` is one axis. */
export function project(matrix: Matrix, axes: Matrix, { center, offset, threads = 1 }: Projection = {}): Float64Matrix {
  const result = createMatrix(matrix.rows, axes.rows);
  const { data } = result;
  if (matrix.columns > 0) {
    const take = (patch: Patch): void => placePatch(patch, data, axes.rows);
    measurePairs({
      formula: plainFormula(Term.Products, matrix.columns),
      near: rowsOf(matrix, center),
      far: rowsOf(axes),
      take,
      threads,
    });
  }
  for (let at = 0; offset && at < data.length; )
    for (let axis = 0; axis < axes.rows; axis++) data[at++] += offset[axis];
  return result;
}

/** The rows made orthonormal, each in turn. One that depends on those before it may become zero. */
export function orthonormalised({ data, rows, columns }: Float64Matrix): Float64Matrix {
  return withMachine((machine) => {
    const axes = machine.put(data);
    machine.kernel.orthonormalise(axes, rows, columns);
    return { data: machine.floatsAt(axes, data.length).slice(), rows, columns };
  });
}
