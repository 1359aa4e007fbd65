import { axisX, axisY, frame as frameMark, type Markish, rect, ruleX, ruleY, text } from "@observablehq/plot";
import { lab } from "d3";
import type { ColorScale } from "./colors.js";
import type { Panel } from "./figure.js";
import { axisTitles } from "./plane.js";
import { createRaster, rasterMark } from "./raster.js";
import { drawMarks, INK, RULE } from "./svg.js";
import { shortened, type Tick, widest } from "./text.js";

/** Rows and columns that share a name, from `start` up to `end`. */
export interface Band {
  label: string;
  start: number;
  end: number;
}

interface Heatmap {
  title?: string;
  size: number;
  bands: readonly Band[];
  scale: ColorScale;
  valueAt(row: number, column: number): number;
  /** Written in the cells, if they are large enough for `longestText`. */
  textAt?(row: number, column: number): string;
  longestText?: string;
  /** Labels to leave room for, so that a panel beside this one can have the same size. */
  roomFor?: readonly string[];
  xTitle?: string;
  yTitle?: string;
}

const MOST_RECTANGLES = 30;
const LARGEST_CELL = 96;
const SLANT = Math.SQRT1_2;

export function bandEach(labels: readonly string[]): Band[] {
  return labels.map((label, start) => ({ label, start, end: start + 1 }));
}

/** A panel with a square matrix, whose first row is at the top. */
export function heatmap(spec: Heatmap): Panel {
  const { size, bands, xTitle = "", yTitle = "" } = spec;
  return {
    title: spec.title,
    draw(width) {
      const fontSize = bands.length > 30 ? 9 : 11;
      const cut = (label: string): string => shortened(label, Math.min(170, width * 0.33), fontSize);
      const named = bands.map(({ label, start, end }) => ({ at: (start + end) / 2, label: cut(label) }));
      const longest = widest(spec.roomFor?.map(cut) ?? named.map(({ label }) => label), fontSize);
      const left = Math.ceil(longest) + (yTitle ? 28 : 8);
      const side = Math.min(width - left - 4, size * LARGEST_CELL);
      const cell = side / size;
      const upright = spaced(named, (longest + 6) / cell).length === named.length;
      const steep = !upright && spaced(named, fontSize / SLANT / cell).length < named.length;
      const ticks = spaced(named, (fontSize - 1) / cell);
      const bottom = Math.ceil(upright ? 22 : steep ? longest + 12 : longest * SLANT + 20) + (xTitle ? 20 : 0);
      const height = 4 + side + bottom;
      const axis = { text: ticks.map(({ label }) => label), label: null, tickSize: 0, tickPadding: 6, fontSize };
      const at = ticks.map((tick) => tick.at);
      const edges = bands.length < size && bands.length <= 30 ? bands.slice(1).map(({ start }) => start) : [];
      const marks = drawMarks({
        width,
        height,
        marginTop: 4,
        marginLeft: left,
        marginRight: width - left - side,
        marginBottom: bottom,
        x: { type: "linear", domain: [0, size] },
        y: { type: "linear", domain: [size, 0] },
        marks: [
          cellMarks(spec, side),
          ruleX(edges, { stroke: "#fff" }),
          ruleY(edges, { stroke: "#fff" }),
          frameMark({ stroke: RULE }),
          axisX(at, { ...axis, tickRotate: upright ? 0 : steep ? -90 : -45 }),
          axisY(at, axis),
        ],
      });
      return {
        nodes: [marks, ...axisTitles(xTitle, yTitle, { left, top: 4, width: side, height: side }, height)],
        height,
      };
    },
  };
}

/** The ticks that are left when each must be `gap` past the one before. */
function spaced(ticks: readonly Tick[], gap: number): Tick[] {
  const kept: Tick[] = [];
  for (const tick of ticks) if (kept.length === 0 || tick.at - kept[kept.length - 1].at >= gap) kept.push(tick);
  return kept;
}

function cellMarks({ size, scale, valueAt, textAt, longestText = "" }: Heatmap, side: number): Markish {
  const raster = createRaster(size, size, scale.colors);
  const { pixels } = raster;
  for (let i = 0; i < pixels.length; i++) pixels[i] = scale.codeOf(valueAt(Math.floor(i / size), i % size));
  if (size > MOST_RECTANGLES) return rasterMark(raster, side, side, true);

  const cells = Array.from(pixels, (code, i) => ({ x: i % size, y: Math.floor(i / size), fill: scale.colors[code] }));
  const fontSize = Math.min(14, Math.floor((side / size - 3) / widest([longestText], 1)), Math.floor(side / size / 2));
  return [
    rect(cells, { x1: "x", y1: "y", x2: ({ x }) => x + 1, y2: ({ y }) => y + 1, fill: "fill", inset: 0.4 }),
    (textAt &&
      fontSize >= 8 &&
      text(cells, {
        x: ({ x }) => x + 0.5,
        y: ({ y }) => y + 0.5,
        text: ({ x, y }) => textAt(y, x),
        fill: ({ fill }) => (lab(fill).l < 55 ? "#fff" : INK),
        fontSize,
      })) ||
      null,
  ];
}
