import { axisX, axisY, dot, frame as frameMark, gridX, gridY, link, type Markish, text } from "@observablehq/plot";
import { type Dots, dotMarks, shapeMark } from "./dots.js";
import type { Frame, Panel } from "./figure.js";
import { holds, type Range, share } from "./range.js";
import { drawMarks, element, INK, RULE } from "./svg.js";
import { horizontalTicks, numberTicks, shortened, type Tick, textWidth, widest } from "./text.js";

export interface Axis {
  name: string;
  range: Range;
  /** The default is round numbers. */
  ticks?: (length: number) => Tick[];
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

const MOST_LINES = 200;
const TOP = 6;
const BOTTOM = 40;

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

function markerMarks(marker: Marker, dots: Dots | undefined, frame: Frame): Markish {
  const visible = (x: number, y: number): boolean => holds(frame.x, x) && holds(frame.y, y);
  if (!visible(marker.x, marker.y)) return null;
  const near = dots ? marker.neighbors.slice(0, MOST_LINES).filter((row) => visible(dots.x[row], dots.y[row])) : [];
  const label = shortened(marker.label, frame.width / 2 - 16, 13);
  // On the side with fewer neighbours, if it has the room.
  const needed = (textWidth(label, 14) + 14) / frame.width;
  const across = share(frame.x, marker.x);
  const onRight = near.filter((row) => (dots as Dots).x[row] > marker.x).length;
  const toLeft = across + needed > 1 || (across > needed && onRight > near.length / 2);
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
      dx: toLeft ? -12 : 12,
      dy: share(frame.y, marker.y) < 0.05 ? -8 : share(frame.y, marker.y) > 0.95 ? 8 : 0,
      fontSize: 13,
      fontWeight: "bold",
    }),
  ];
}
