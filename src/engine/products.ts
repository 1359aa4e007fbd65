import { createMatrix, type Float64Matrix, type Matrix } from "../core/matrix.js";
import { withMachine } from "./arena.js";
import { Term } from "./codes.generated.js";
import { type Mapping, ONE_THREAD, projectNarrow } from "./columns.js";
import { plainFormula, type Side } from "./formula.js";
import { measurePairs, placePatch } from "./pairs.js";

/** Up to this many columns and axes, moving rows about costs more than multiplying them. */
const NARROW = 64;

function rowsOf({ data, rows, columns }: Matrix, center?: ArrayLike<number>): Side {
  const load: Side["load"] = ({ floats }, start, end, target) => {
    if (!center) return floats.set(data.subarray(start * columns, end * columns), target / 8);
    for (let from = start * columns, to = target / 8; from < end * columns; ) {
      for (let column = 0; column < columns; column++) floats[to++] = data[from++] - center[column];
    }
  };
  return { rows, load };
}

interface Projection extends Mapping {
  center?: ArrayLike<number>;
  offset?: ArrayLike<number>;
}

/** (matrix − center) · axesᵀ + offset, where each row of `axes` is one axis. One thread, unless `threads` is named. */
export function project(matrix: Matrix, axes: Matrix, projection: Projection = {}): Float64Matrix {
  const { center, offset, ...mapping } = { ...ONE_THREAD, ...projection };
  if (matrix.columns === 0) return createMatrix(matrix.rows, axes.rows);
  const isNarrow = Math.max(matrix.columns, axes.rows) <= NARROW;
  const result = (isNarrow ? projectNarrow : projectWide)(matrix, axes, center, mapping);
  const { data, columns } = result;
  for (let at = 0; offset && at < data.length; ) for (let axis = 0; axis < columns; axis++) data[at++] += offset[axis];
  return result;
}

function projectWide(
  matrix: Matrix,
  axes: Matrix,
  center: Projection["center"],
  { threads, check }: Mapping,
): Float64Matrix {
  check?.();
  const result = createMatrix(matrix.rows, axes.rows);
  measurePairs({
    formula: plainFormula(Term.Products, matrix.columns),
    near: rowsOf(matrix, center),
    far: rowsOf(axes),
    take: (patch) => placePatch(patch, result.data, axes.rows),
    threads,
  });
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
