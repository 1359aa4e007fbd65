import { counted, shown } from "../core/words.js";
import { toCell } from "../table/build.js";
import type { Cells } from "../table/cell-column.js";
import type { Cell } from "../table/table.js";
import { assemble } from "./assemble.js";
import { badFile, checkSize } from "./limits.js";
import type { FileTable, ReadOptions } from "./types.js";

type Getter = (view: DataView, at: number, little: boolean) => Cell | null;

const GETTERS = new Map<string, Getter>([
  ["f8", (view, at, little) => view.getFloat64(at, little)],
  ["f4", (view, at, little) => view.getFloat32(at, little)],
  ["f2", (view, at, little) => halfFloat(view.getUint16(at, little))],
  ["i8", (view, at, little) => toCell(view.getBigInt64(at, little))],
  ["i4", (view, at, little) => view.getInt32(at, little)],
  ["i2", (view, at, little) => view.getInt16(at, little)],
  ["i1", (view, at) => view.getInt8(at)],
  ["u8", (view, at, little) => toCell(view.getBigUint64(at, little))],
  ["u4", (view, at, little) => view.getUint32(at, little)],
  ["u2", (view, at, little) => view.getUint16(at, little)],
  ["u1", (view, at) => view.getUint8(at)],
  ["b1", (view, at) => view.getUint8(at) !== 0],
]);
const LONGEST_HEADER = 65_535;

/** What the header of a .npy file says. */
export interface Npy {
  rows: number;
  columns: number;
  /** Where the values start, and how many bytes each takes. */
  start: number;
  valueSize: number;
  /** Column after column, and not row after row. */
  fortran: boolean;
  /** `rows` rows from row `first` on, whose values are `bytes`. */
  table(bytes: Uint8Array, first: number, rows: number, options: ReadOptions): FileTable;
}

/** `head` is the start of the file and `size` its whole length. */
export function readNpyHeader(head: Uint8Array, size: number, source: string): Npy {
  const damaged = (why: string): Error =>
    badFile(`Cannot read ${source} as a .npy file: ${why}. Save it again with numpy.save.`);
  if (head.length < 12 || head[6] < 1 || head[6] > 3) throw damaged("its version is not 1, 2 or 3");
  const headView = new DataView(head.buffer, head.byteOffset, head.length);
  const [from, length] = head[6] === 1 ? [10, headView.getUint16(8, true)] : [12, headView.getUint32(8, true)];
  const header = String.fromCharCode(...head.subarray(from, from + Math.min(length, LONGEST_HEADER)));
  const type = /'descr': *(?:'([<>|=])([^']*)'|\[)/.exec(header);
  const order = /'fortran_order': *(True|False)/.exec(header);
  const shape = /'shape': *\(([\dL, ]*)\)/.exec(header)?.[1].match(/\d+/g)?.map(Number);
  if (!type || !order || !shape) throw damaged("its header is damaged");
  const get = GETTERS.get(type[2]);
  if (!get)
    throw badFile(
      `The values in ${source} are of type ${shown(type[2] ?? "record")}. Save plain numbers, with array.astype(float).`,
    );
  const fortran = order[1] === "True";
  if (fortran && shape.length > 2)
    throw badFile(`The array in ${source} has ${shape.length} axes in Fortran order. Reshape it to rows and columns.`);

  // Further axes, such as an image's, lie along the row.
  const [rows, columns] = [shape[0], shape.slice(1).reduce((product, axis) => product * axis, 1)];
  const [start, valueSize, little] = [from + length, Number(type[2][1]), type[1] !== ">"];
  if (!(columns > 0)) throw badFile(`There is no table in ${source}: it is empty.`);
  if (start + rows * columns * valueSize !== size) {
    throw damaged(`its header promises ${shape.join(" × ")} values, which do not fill its ${counted(size, "byte")}`);
  }
  checkSize(source, 1, columns);
  const table: Npy["table"] = (bytes, first, length, options) => {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const [down, across] = fortran ? [valueSize, valueSize * length] : [valueSize * columns, valueSize];
    const cells = Array.from(
      { length: columns },
      (_, i): Cells => ({ length, at: (row) => get(view, row * down + i * across, little) }),
    );
    const place = (row: number): string => `row ${first + row + 1} of ${source}`;
    return assemble({ source, format: "NumPy array", rows: length, cells, place }, options);
  };
  return { rows, columns, start, valueSize, fortran, table };
}

function halfFloat(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction === 0 ? sign * Number.POSITIVE_INFINITY : Number.NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
