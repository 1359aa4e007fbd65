import { NearkinError } from "../core/errors.js";
import { checkCount, checkOptions } from "../core/options.js";
import type { Range } from "./range.js";
import { type Block, element, FAINT_INK, INK, placed, SVG_NAMESPACE } from "./svg.js";
import { FONT_FAMILY, FONT_SIZE, wrapped } from "./text.js";

export interface PictureOptions {
  /** Replaces the chart's own title. An empty one leaves it out. */
  title?: string;
  /** In pixels. Panels that do not fit side by side are stacked. */
  width?: number;
}

/** Where a pair of axes lies in a picture, in pixels, and the values at its edges. */
export interface Frame {
  left: number;
  top: number;
  width: number;
  height: number;
  x: Range;
  y: Range;
}

export interface Picture {
  /** A whole SVG document, which can also be put straight into a page. */
  svg: string;
  width: number;
  height: number;
  /** What the picture says about itself, such as that it shows a sample. */
  notes: string[];
  /** One for each panel with numeric axes, so that a click can be turned into a point. */
  frames: Frame[];
}

/** @internal Its type would bring the DOM and Plot into the public declarations. */
export interface Panel {
  title?: string;
  draw(width: number): Block & { frame?: Frame };
}

interface Figure {
  title: string;
  legend?: (width: number) => Block;
  panels: Panel[];
  notes?: string[];
  /** The width that a panel would like. */
  panelWidth?: number;
}

const PADDING = 12;
const GUTTER = 20;
const NARROWEST = 280;
const WIDEST = 4000;
/** A longer one goes under the panels, so that they come first. */
const TALLEST_LEGEND_ABOVE = 72;
const MOST_ACROSS = 3;

/** Checks the options that every chart takes, and that there are none but those and `others`. */
export function checkPictureOptions(options: PictureOptions, others: readonly string[], call: string): void {
  checkOptions(options, [...others, "title", "width"], call);
  if (options.width !== undefined && checkCount(options.width, "width", NARROWEST) > WIDEST) {
    throw new NearkinError("BAD_OPTION", `width must be ${WIDEST} pixels or less, not ${options.width}.`);
  }
}

/** @internal Lays out a title, a legend, the panels and the notes, from top to bottom. */
export function figure({ legend, panels, notes = [], panelWidth, ...own }: Figure, options: PictureOptions): Picture {
  const title = String(options.title ?? own.title);
  const wanted = panels.length === 4 ? 2 : Math.min(panels.length, MOST_ACROSS);
  const width = options.width ?? 2 * PADDING + wanted * ((panelWidth ?? (wanted === 1 ? 536 : 420)) + GUTTER) - GUTTER;
  const inner = width - 2 * PADDING;
  const across = Math.max(1, Math.min(wanted, Math.floor(inner / (NARROWEST + GUTTER))));
  const each = Math.floor((inner + GUTTER) / across - GUTTER);

  const nodes: Element[] = [];
  const frames: Frame[] = [];
  let top = PADDING;
  const add = (block: Block, gap: number): void => {
    nodes.push(placed(block.nodes, PADDING, top));
    top += Math.ceil(block.height) + gap;
  };

  if (title !== "") add(paragraph(title, inner, 15, { "font-weight": "bold" }), 6);
  const key = legend?.(inner);
  if (key && key.height <= TALLEST_LEGEND_ABOVE) add(key, panels[0].title ? 10 : 4);
  for (let first = 0; first < panels.length; first += across) {
    const row = panels.slice(first, first + across);
    const headings = row.map((panel) => paragraph(panel.title ?? "", each, 13, { "font-weight": "bold" }));
    const below = top + Math.max(...headings.map(({ height }) => height));
    const heights = row.map((panel, i) => {
      const left = PADDING + i * (each + GUTTER);
      const { frame, ...block } = panel.draw(each);
      nodes.push(placed(headings[i].nodes, left, top), placed(block.nodes, left, below));
      if (frame) frames.push({ ...frame, left: left + frame.left, top: below + frame.top });
      return block.height;
    });
    top = below + Math.ceil(Math.max(...heights)) + 6;
  }
  if (key && key.height > TALLEST_LEGEND_ABOVE) add(key, 8);
  if (notes.length > 0) add(paragraph(notes.join(" "), inner, 11, { fill: FAINT_INK }), 0);

  const height = top + PADDING - 4;
  const root = element(
    "svg",
    {
      xmlns: SVG_NAMESPACE,
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "font-family": FONT_FAMILY,
      "font-size": FONT_SIZE,
      color: INK,
      fill: "currentColor",
    },
    [element("title", {}, [title || own.title]), element("rect", { width, height, fill: "#fff" }), ...nodes],
  );
  return { svg: root.outerHTML, width, height, notes, frames };
}

function paragraph(text: string, width: number, size: number, style: Record<string, string>): Block {
  const leading = Math.round(size * 1.35);
  // Bold letters are up to a tenth wider.
  const lines = text === "" ? [] : wrapped(text, "font-weight" in style ? width / 1.08 : width, size);
  const nodes = lines.map((line, i) => element("text", { y: size + i * leading, "font-size": size, ...style }, [line]));
  return { nodes, height: lines.length * leading };
}
