// Every contender reads the same bytes: one raw file for each matrix, and a list of their shapes.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TYPES = { float64: Float64Array, float32: Float32Array };

export function saveMatrices(folder, matrices) {
  const shapes = Object.entries(matrices).map(([name, { data, rows, columns }]) => {
    writeFileSync(join(folder, `${name}.bin`), data);
    return { name, rows, columns, type: `float${8 * data.BYTES_PER_ELEMENT}` };
  });
  writeFileSync(join(folder, "shapes.json"), JSON.stringify(shapes));
}

export function loadMatrices(folder) {
  const shapes = JSON.parse(readFileSync(join(folder, "shapes.json"), "utf8"));
  return Object.fromEntries(
    shapes.map(({ name, rows, columns, type }) => {
      const { buffer, byteOffset } = readFileSync(join(folder, `${name}.bin`));
      return [name, { data: new TYPES[type](buffer, byteOffset, rows * columns), rows, columns }];
    }),
  );
}
