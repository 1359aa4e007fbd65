import { dot, type Markish } from "@observablehq/plot";
import { symbolCircle } from "d3";
import { permutation, seededRandom, sequence } from "../core/random.js";
import { counted } from "../core/words.js";
import type { Cell } from "../table/table.js";
import { type ColorScale, mixed, PLAIN_COLOR } from "./colors.js";
import type { Frame } from "./figure.js";
import { holds, type Range, share } from "./range.js";
import { createRaster, rasterMark } from "./raster.js";

export interface Dots {
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  color?: { scale: ColorScale; values: ArrayLike<Cell | null> };
}

/** Above this, dots become one image, so that the file stays small and quick to open. */
const MOST_SHAPES = 2500;
const PIXEL_RATIO = 2;

/** Says how the rows were drawn, if not each as a shape of its own. */
export function dotNotes({ x, y }: Dots, xRange: Range, yRange: Range): string[] {
  let [gaps, inside] = [0, 0];
  for (let row = 0; row < x.length; row++) {
    if (Number.isNaN(x[row]) || Number.isNaN(y[row])) gaps++;
    else if (holds(xRange, x[row]) && holds(yRange, y[row])) inside++;
  }
  const outside = x.length - gaps - inside;
  return [
    inside > MOST_SHAPES && `The ${counted(inside, "row")} are drawn as an image.`,
    gaps > 0 && `Not shown: ${counted(gaps, "row")} with a gap on an axis.`,
    outside > 0 && `Not shown: ${counted(outside, "row")} outside the axes.`,
  ].filter((note) => note !== false);
}

export function dotMarks(dots: Dots, frame: Frame): Markish {
  const rows = sequence(dots.x.length).filter((row) => holds(frame.x, dots.x[row]) && holds(frame.y, dots.y[row]));
  if (rows.length > MOST_SHAPES) return dotImage(dots, rows, frame);
  const r = Math.min(4, Math.max(2, 0.45 * (frame.width / Math.sqrt(rows.length)) ** 0.65));
  return shapeMark(dots, [...shuffled(rows)], { r, stroke: "#fff", strokeWidth: r / 6 });
}

/** So that the class that comes last in the file does not hide the others. */
function shuffled(items: Int32Array): Int32Array {
  return permutation(items.length, seededRandom(1)).map((i) => items[i]);
}

export function shapeMark({ x, y, color }: Dots, rows: readonly number[], style: object): Markish {
  const codeOf = (row: number): number => color?.scale.codeOf(color.values[row]) ?? 0;
  return dot(rows, {
    x: (row) => x[row],
    y: (row) => y[row],
    fill: (row) => color?.scale.colors[codeOf(row)] ?? PLAIN_COLOR,
    symbol: { value: (row) => color?.scale.shapes?.[codeOf(row)] ?? symbolCircle, scale: null },
    ...style,
  });
}

/** Without colours of their own, dots darken where they pile up. */
const PILE_COLORS = [0.6, 0.45, 0.3, 0.2, 0.1, 0]
  .map((white) => mixed(PLAIN_COLOR, "#fff", white))
  .concat([0.1, 0.2, 0.3, 0.4, 0.5, 0.6].map((black) => mixed(PLAIN_COLOR, "#000", black)));

function dotImage({ x, y, color }: Dots, rows: Int32Array, frame: Frame): Markish {
  const raster = createRaster(
    frame.width * PIXEL_RATIO,
    frame.height * PIXEL_RATIO,
    color?.scale.colors ?? PILE_COLORS,
  );
  const { width, height, pixels } = raster;
  // Of the rows on one pixel, one drawn by lot stands for all.
  const counts = new Int32Array(pixels.length);
  const shown = new Int32Array(pixels.length);
  const random = seededRandom(1);
  for (let i = 0; i < rows.length; i++) {
    const down = Math.round((1 - share(frame.y, y[rows[i]])) * (height - 1));
    const place = down * width + Math.round(share(frame.x, x[rows[i]]) * (width - 1));
    if (random() * ++counts[place] < 1) shown[place] = rows[i];
  }
  const places = sequence(pixels.length).filter((place) => counts[place] > 0);
  const radius = Math.min(6, Math.max(1.2, 0.35 * Math.sqrt(pixels.length / places.length)));
  const reach = Math.floor(radius);
  for (const place of shuffled(places)) {
    const across = place % width;
    const down = Math.floor(place / width);
    const code = color?.scale.codeOf(color.values[shown[place]]);
    for (let j = Math.max(0, down - reach); j <= Math.min(height - 1, down + reach); j++) {
      for (let i = Math.max(0, across - reach); i <= Math.min(width - 1, across + reach); i++) {
        if ((i - across) ** 2 + (j - down) ** 2 > radius ** 2) continue;
        pixels[j * width + i] = code ?? Math.min(pixels[j * width + i] + counts[place], PILE_COLORS.length - 1);
      }
    }
  }
  return rasterMark(raster, frame.width, frame.height, false);
}
