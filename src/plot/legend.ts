import { type SymbolType, symbol } from "d3";
import { type Range, share } from "./range.js";
import { type Block, element, FAINT_INK, INK } from "./svg.js";
import { horizontalTicks, shortened, textWidth, widest } from "./text.js";

export interface Swatch {
  label: string;
  color: string;
  shape: SymbolType;
}

const LINE = 18;
const MOST_SWATCHES = 60;
const SWATCH_WIDTH = 15;
const SWATCH_GAP = 14;

/** On one line after the title if they fit, or else in columns under it. */
export function swatchLegend(title: string, swatches: readonly Swatch[], width: number): Block {
  const listed = swatches.slice(0, MOST_SWATCHES);
  const labels = listed.map(({ label }) => shortened(label, Math.min(240, width - SWATCH_WIDTH)));
  const widths = labels.map((label) => SWATCH_WIDTH + textWidth(label) + SWATCH_GAP);
  const heading = shortened(title, width);
  const nodes = [element("text", { y: 13, fill: FAINT_INK }, [heading])];

  const together = widths.reduce((sum, each) => sum + each, -SWATCH_GAP);
  const indent = heading === "" ? 0 : textWidth(heading) + SWATCH_GAP;
  const pitch = together <= width ? 0 : SWATCH_WIDTH + widest(labels) + SWATCH_GAP;
  let [x, y] = indent + together <= width || indent === 0 ? [indent, 0] : [0, LINE];
  listed.forEach(({ color, shape }, i) => {
    if (x > 0 && x + (pitch || widths[i]) - SWATCH_GAP > width + 1) [x, y] = [0, y + LINE];
    const transform = `translate(${Math.round(x + 5)},${y + 9})`;
    nodes.push(
      element("path", { d: symbol(shape, 70)() as string, transform, fill: color }),
      element("text", { x: Math.round(x + SWATCH_WIDTH), y: y + 13 }, [labels[i]]),
    );
    x += pitch || widths[i];
  });
  if (swatches.length > listed.length) {
    y += LINE;
    nodes.push(element("text", { y: y + 13, fill: FAINT_INK }, [`and ${swatches.length - listed.length} more`]));
  }
  return { nodes, height: y + LINE };
}

export function colorBar(title: string, range: Range, colors: readonly string[], width: number): Block {
  const length = Math.min(width - 24, 300);
  const step = length / colors.length;
  // Each stripe runs on under the next ones, so that no seam shows between them.
  const nodes = colors.map((fill, i) => {
    const x = i * step;
    return element("rect", {
      x: x.toFixed(2),
      y: LINE,
      width: Math.min(2 * step, length - x).toFixed(2),
      height: 10,
      fill,
    });
  });
  nodes.push(element("text", { y: 13, fill: FAINT_INK }, [shortened(title, width)]));
  for (const { at, label } of horizontalTicks(range, length)) {
    const x = Math.round(share(range, at) * (length - 1)) + 0.5;
    const anchor = x < textWidth(label, 11) / 2 - 8 ? "start" : "middle";
    nodes.push(
      element("line", { x1: x, x2: x, y1: LINE + 10, y2: LINE + 14, stroke: INK }),
      element("text", { x, y: LINE + 25, "font-size": 11, "text-anchor": anchor }, [label]),
    );
  }
  return { nodes, height: LINE + 30 };
}
