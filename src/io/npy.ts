import { counted, shown } from "../core/words.js";
import { numberCells, toCell } from "../table/build.js";
import type { Cells } from "../table/cell-column.js";
import { assemble } from "./assemble.js";
import { badFile, checkSize } from "./limits.js";
import type { FileTable, ReadOptions } from "./types.js";

/** Little-endian bytes, as values. */
const VIEWS = new Map<string, (buffer: ArrayBufferLike, offset: number, length: number) => ArrayLike<number | bigint>>([
  ["f8", (...span) => new Float64Array(...span)],
  ["f4", (...span) => new Float32Array(...span)],
  ["f2", (...span) => new Float32Array(new Uint16Array(...span)).map(halfFloat)],
  ["i8", (...span) => new BigInt64Array(...span)],
  ["i4", (...span) => new Int32Array(...span)],
  ["i2", (...span) => new Int16Array(...span)],
  ["i1", (...span) => new Int8Array(...span)],
  ["u8", (...span) => new BigUint64Array(...span)],
  ["u4", (...span) => new Uint32Array(...span)],
  ["u2", (...span) => new Uint16Array(...span)],
  ["u1", (...span) => new Uint8Array(...span)],
  ["b1", (...span) => new Uint8Array(...span)],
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
  const view = VIEWS.get(type[2]);
  if (!view)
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
    const own = little && bytes.byteOffset % valueSize === 0 ? bytes : new Uint8Array(bytes);
    if (!little) for (let at = 0; at < own.length; at += valueSize) own.subarray(at, at + valueSize).reverse();
    const data = view(own.buffer, own.byteOffset, length * columns);
    const [down, across] = fortran ? [1, length] : [columns, 1];
    const cells = Array.from({ length: columns }, (_, i): Cells => {
      if (type[2] === "b1") return { length, at: (row) => data[row * down + i * across] !== 0 };
      if (typeof data[0] === "bigint") return { length, at: (row) => toCell(data[row * down + i * across]) };
      return numberCells(data as ArrayLike<number>, length, i * across, down);
    });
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
