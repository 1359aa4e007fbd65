import {
  interpolateRgb,
  interpolateViridis,
  quantize,
  rgb,
  type SymbolType,
  symbolCircle,
  symbolCross,
  symbolDiamond,
  symbolSquare,
  symbolStar,
  symbolTriangle,
  symbolWye,
} from "d3";
import { NearkinError } from "../core/errors.js";
import { counted, shown } from "../core/words.js";
import { compareLabels } from "../features/labels.js";
import type { Task } from "../features/types.js";
import type { Cell, Column } from "../table/table.js";
import { colorBar, swatchLegend } from "./legend.js";
import { type Range, rangeOf, share, widened } from "./range.js";
import type { Block } from "./svg.js";

/** Turns values into codes, which index `colors` and `shapes`. Code 0 is a gap. */
export interface ColorScale {
  colors: readonly string[];
  /** Classes differ in shape too, so that they can be told apart in grey. */
  shapes?: readonly SymbolType[];
  codeOf(value: Cell | null): number;
  legend(width: number): Block;
}

/** Okabe and Ito's colours, then three of Paul Tol's: both sets were chosen for colour-blind readers. */
const HUES = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#332288",
  "#ddcc77",
  "#882255",
  "#444444",
];
const CLASS_COLORS = [
  ...HUES,
  ...HUES.map((hue) => mixed(hue, "#000", 0.4)),
  ...HUES.map((hue) => mixed(hue, "#fff", 0.4)),
];
const SHAPES = [symbolCircle, symbolTriangle, symbolSquare, symbolDiamond, symbolCross, symbolWye, symbolStar];
/** The two counts share no factor, so this many classes pass before a colour and a shape come together again. */
const STYLES = CLASS_COLORS.length * SHAPES.length;
const GAP_COLOR = "#b4b9c0";
const RAMP_STEPS = 101;

export const DISTINCT_HUES = HUES.length;
export const PLAIN_COLOR = HUES[0];

export function mixed(color: string, other: string, share: number): string {
  return rgb(interpolateRgb(color, other)(share)).formatHex();
}

/** A class's colour follows from its place in `classes` alone. */
export function classScale(title: string, classes: readonly string[], gaps = false): ColorScale {
  const codes = new Map(classes.map((label, i) => [label, 1 + (i % STYLES)]));
  const styled = classes.slice(0, STYLES);
  const colors = [GAP_COLOR, ...styled.map((_, i) => CLASS_COLORS[i % CLASS_COLORS.length])];
  const shapes = [symbolCircle, ...styled.map((_, i) => SHAPES[i % SHAPES.length])];
  const codeOf = (value: Cell | null): number => (value === null ? 0 : (codes.get(String(value)) ?? 0));
  const swatch = (label: string, code: number) => ({ label, color: colors[code], shape: shapes[code] });
  const swatches = classes.map((label) => swatch(label, codeOf(label)));
  if (gaps) swatches.push(swatch("(no value)", 0));
  return { colors, shapes, codeOf, legend: (width) => swatchLegend(title, swatches, width) };
}

export function numberScale(title: string, range: Range, ramp = interpolateViridis): ColorScale {
  const bounds = widened(range);
  const steps = quantize((t) => rgb(ramp(t)).formatHex(), RAMP_STEPS);
  return {
    colors: [GAP_COLOR, ...steps],
    codeOf(value) {
      if (value === null || !Number.isFinite(value)) return 0;
      const part = Math.min(1, Math.max(0, share(bounds, value as number)));
      return 1 + Math.round(part * (RAMP_STEPS - 1));
    },
    legend: (width) => colorBar(title, bounds, steps, width),
  };
}

export type Values = readonly (Cell | null)[] | Float64Array;

/** What a column holds, as colours see it: numbers for regression, and labels otherwise. */
export function colorValues(column: Column, task: Task): Values {
  if (task === "regression") return column.numbers();
  const { labels, codes } = column.categories();
  const values = new Array<Cell | null>(codes.length);
  for (let row = 0; row < codes.length; row++) values[row] = codes[row] < 0 ? null : labels[codes[row]];
  return values;
}

/** The pinned classes in their order, then the others that occur, in label order. */
export function classesOf(lists: Values[], pinned: readonly Cell[] = []): string[] {
  if (!Array.isArray(pinned)) throw new NearkinError("BAD_OPTION", `classes must be an array, not ${shown(pinned)}.`);
  const found = lists.flatMap((list) => [...new Set(list)]).filter((label) => label !== null);
  return [...new Set([...pinned.map(String), ...found.map(String).sort(compareLabels)])];
}

export interface Coloring {
  scale: ColorScale;
  notes: string[];
}

/** One scale for all of `lists`, so that a value has the same colour in every panel. */
export function coloringOf(title: string, task: Task, lists: Values[], pinned?: readonly Cell[]): Coloring {
  const gaps = lists.some((list) => list.includes(null as never) || list.includes(Number.NaN));
  if (task === "regression") {
    return { scale: numberScale(title, rangeOf(...lists)), notes: gaps ? [`Grey means no value of ${title}.`] : [] };
  }
  const classes = classesOf(lists, pinned);
  const notes =
    classes.length > CLASS_COLORS.length
      ? [`With ${counted(classes.length, "class", "classes")}, colours repeat.`]
      : [];
  return { scale: classScale(title, classes, gaps), notes };
}
