import { axisX, axisY, dot, frame as frameMark, gridX, gridY, link, type Markish, text } from "@observablehq/plot";
import { symbolCircle } from "d3";
import { NearkinError } from "../core/errors.js";
import { permutation, seededRandom } from "../core/random.js";
import { counted } from "../core/words.js";
import type { Cell } from "../table/table.js";
import { type ColorScale, mixed, PLAIN_COLOR, widened } from "./colors.js";
import type { Frame, Panel } from "./figure.js";
import { createRaster, rasterMark } from "./raster.js";
import { drawMarks, element, INK, RULE } from "./svg.js";
import { horizontalTicks, numberTicks, type Range, shortened, type Tick, textWidth, widest } from "./text.js";

export interface Axis {
  name: string;
  range: Range;
  /** The default is round numbers. */
  ticks?: (length: number) => Tick[];
}

export interface Dots {
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  color?: { scale: ColorScale; values: ArrayLike<Cell | null> };
}

/** A new point, and the rows of the dots that are its neighbours. */
export interface Marker {
  x: number;
  y: number;
  label: string;
  neighbors: readonly number[];
}

interface Plane {
  title?: string;
  x: Axis;
  y: Axis;
  /** A unit is as long on one axis as on the other; the shorter range grows to make it so. */
  equalUnits?: boolean;
  /** In pixels. */
  tallest?: number;
  /** Fills the frame, in place of grid lines. */
  surface?: (frame: Frame) => Markish;
  dots?: Dots;
  over?: (frame: Frame) => Markish;
  marker?: Marker;
}

/** Above this, dots become one image, so that the file stays small and quick to open. */
const MOST_SHAPES = 2500;
const MOST_LINES = 200;
const PIXEL_RATIO = 2;
const TOP = 6;
const BOTTOM = 40;

/** With room for the dots at its ends. */
export function padded(range: Range): Range {
  const [low, high] = widened(range);
  const room = 0.04 * (high - low);
  if (Number.isFinite(high + room - (low - room))) return [low - room, high + room];
  throw new NearkinError(
    "BAD_VALUE",
    `An axis cannot reach from ${low} to ${high}. Check for values that stand for gaps.`,
  );
}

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

/** A panel with two numeric axes. */
export function plane(spec: Plane): Panel {
  return {
    title: spec.title,
    draw(width) {
      const { frame, xTicks, yTicks } = layOut(spec, width);
      const height = TOP + frame.height + BOTTOM;
      const [xAt, yAt] = [xTicks, yTicks].map((ticks) => ticks.map(({ at }) => at));
      const faint = { stroke: "#e8ebef", strokeOpacity: 1 };
      const marks = drawMarks({
        width,
        height,
        marginTop: TOP,
        marginBottom: BOTTOM,
        marginLeft: frame.left,
        marginRight: width - frame.left - frame.width,
        x: { type: "linear", domain: frame.x },
        y: { type: "linear", domain: frame.y },
        r: { type: "identity" },
        marks: [
          spec.surface?.(frame) ?? [gridX(xAt, faint), gridY(yAt, faint)],
          frameMark({ stroke: RULE }),
          axisX(xAt, { text: xTicks.map(({ label }) => label), label: null, tickSize: 4, fontSize: 11 }),
          axisY(yAt, { text: yTicks.map(({ label }) => label), label: null, tickSize: 4, fontSize: 11 }),
          spec.dots && dotMarks(spec.dots, frame),
          spec.over?.(frame),
          spec.marker && markerMarks(spec.marker, spec.dots, frame),
        ],
      });
      return { nodes: [marks, ...axisTitles(spec.x.name, spec.y.name, frame, height)], height, frame };
    },
  };
}

/** Centred on the frame, at the panel's foot and left edge. */
export function axisTitles(x: string, y: string, frame: Omit<Frame, "x" | "y">, panelHeight: number): Element[] {
  const turned = `translate(11,${frame.top + frame.height / 2}) rotate(-90)`;
  const centre = frame.left + frame.width / 2;
  return [
    element("text", { x: centre, y: panelHeight - 5, "text-anchor": "middle" }, [shortened(x, frame.width)]),
    element("text", { transform: turned, "text-anchor": "middle" }, [shortened(y, frame.height)]),
  ];
}

/** Text that stays readable over anything. The halo is a mark of its own, as not every viewer knows paint-order. */
export function haloed(labels: { x: number; y: number; text: string }[], options: object): Markish {
  const shared = { x: "x", y: "y", text: "text", ...options };
  return [
    text(labels, { ...shared, stroke: "#fff", strokeWidth: 3.5, fill: "#fff", ariaHidden: "true" }),
    text(labels, shared),
  ];
}

function layOut(
  { x, y, equalUnits, tallest = 520 }: Plane,
  width: number,
): { frame: Frame; xTicks: Tick[]; yTicks: Tick[] } {
  const height = Math.round(Math.min(0.74 * width, tallest));
  const upward = (range: Range): Tick[] => y.ticks?.(height) ?? numberTicks(range, Math.round(height / 55));
  const roomFor = (ticks: Tick[]): number =>
    Math.ceil(
      widest(
        ticks.map(({ label }) => label),
        11,
      ),
    ) + 31;
  // The labels set the frame's width, which under equal units sets the labels: so guess, and then settle.
  let frame: Frame = { left: 56, top: TOP, width: width - 64, height, x: x.range, y: y.range };
  for (let pass = 0; pass < 2; pass++) {
    const left = roomFor(upward(equalUnits ? evened(frame).y : y.range));
    frame = { ...frame, left, width: width - left - 8 };
  }
  if (equalUnits) frame = evened(frame);
  const fits = ({ at, label }: Tick): boolean =>
    frame.left + share(frame.x, at) * frame.width + textWidth(label, 11) / 2 <= width + 10;
  const xTicks = (x.ticks?.(frame.width) ?? horizontalTicks(frame.x, frame.width)).filter(fits);
  return { frame, xTicks, yTicks: upward(frame.y) };
}

function evened(frame: Frame): Frame {
  const unit = Math.max((frame.x[1] - frame.x[0]) / frame.width, (frame.y[1] - frame.y[0]) / frame.height);
  const about = ([low, high]: Range, length: number): Range => [
    (low + high - unit * length) / 2,
    (low + high + unit * length) / 2,
  ];
  return { ...frame, x: about(frame.x, frame.width), y: about(frame.y, frame.height) };
}

function holds([low, high]: Range, value: number): boolean {
  return value >= low && value <= high;
}

export function share([low, high]: Range, value: number): number {
  return (value - low) / (high - low);
}

function dotMarks(dots: Dots, frame: Frame): Markish {
  // In random order, so that the class that comes last in the file does not hide the others.
  const rows = permutation(dots.x.length, seededRandom(1)).filter(
    (row) => holds(frame.x, dots.x[row]) && holds(frame.y, dots.y[row]),
  );
  if (rows.length > MOST_SHAPES) return dotImage(dots, rows, frame);
  const r = Math.min(4, Math.max(2, 0.45 * (frame.width / Math.sqrt(rows.length)) ** 0.65));
  return shapeMark(dots, [...rows], { r, stroke: "#fff", strokeWidth: r / 6 });
}

function shapeMark({ x, y, color }: Dots, rows: readonly number[], style: object): Markish {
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
  const places = rows.map(
    (row) =>
      Math.round((1 - share(frame.y, y[row])) * (height - 1)) * width +
      Math.round(share(frame.x, x[row]) * (width - 1)),
  );
  // Rows on a few whole numbers take up few places, and can have large dots however many they are.
  const radius = Math.min(6, Math.max(1.2, 0.35 * Math.sqrt((width * height) / new Set(places).size)));
  const reach = Math.floor(radius);
  for (let at = 0; at < rows.length; at++) {
    const across = places[at] % width;
    const down = Math.floor(places[at] / width);
    const code = color?.scale.codeOf(color.values[rows[at]]);
    for (let j = Math.max(0, down - reach); j <= Math.min(height - 1, down + reach); j++) {
      for (let i = Math.max(0, across - reach); i <= Math.min(width - 1, across + reach); i++) {
        if ((i - across) ** 2 + (j - down) ** 2 > radius ** 2) continue;
        pixels[j * width + i] = code ?? Math.min(pixels[j * width + i] + 1, PILE_COLORS.length - 1);
      }
    }
  }
  return rasterMark(raster, frame.width, frame.height, false);
}

function markerMarks(marker: Marker, dots: Dots | undefined, frame: Frame): Markish {
  const visible = (x: number, y: number): boolean => holds(frame.x, x) && holds(frame.y, y);
  if (!visible(marker.x, marker.y)) return null;
  const near = dots ? marker.neighbors.slice(0, MOST_LINES).filter((row) => visible(dots.x[row], dots.y[row])) : [];
  const label = shortened(marker.label, frame.width / 2 - 16, 13);
  const toLeft = share(frame.x, marker.x) > 0.5;
  const at = { x: "x", y: "y" };
  return [
    dots && [
      link(near, {
        x1: marker.x,
        y1: marker.y,
        x2: (row) => dots.x[row],
        y2: (row) => dots.y[row],
        stroke: INK,
        strokeWidth: 0.8,
      }),
      shapeMark(dots, near, { r: 4, stroke: INK, strokeWidth: 1 }),
    ],
    dot([marker], { ...at, r: 3.5, symbol: "times", stroke: "#fff", strokeWidth: 4, strokeLinecap: "round" }),
    dot([marker], { ...at, r: 3.5, symbol: "times", stroke: "#000", strokeWidth: 2, strokeLinecap: "round" }),
    haloed([{ ...marker, text: label }], {
      textAnchor: toLeft ? "end" : "start",
      dx: toLeft ? -16 : 16,
      dy: share(frame.y, marker.y) > 0.88 ? 20 : -20,
      fontSize: 13,
      fontWeight: "bold",
    }),
  ];
}
