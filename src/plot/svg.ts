import { type PlotOptions, plot } from "@observablehq/plot";
import { DOMParser } from "linkedom/worker";
import { FONT_SIZE, printable } from "./text.js";

export const INK = "#1d2430";
export const FAINT_INK = "#566070";
export const RULE = "#b9c0ca";

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

// Node and workers have no document. An XML one escapes every attribute and text that it writes out.
const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml") as unknown as Document;

type Attributes = Record<string, string | number>;

/** A part of a picture, drawn from its own top left corner. */
export interface Block {
  nodes: Element[];
  height: number;
}

export function element(name: string, attributes: Attributes = {}, children: (Element | string)[] = []): Element {
  const node = document.createElementNS(SVG_NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  for (const child of children) node.append(typeof child === "string" ? printable(child) : child);
  return node;
}

export function placed(nodes: Element[], x: number, y: number): Element {
  return element("g", { transform: `translate(${Math.round(x)},${Math.round(y)})` }, nodes);
}

/** Plot's marks without their own `svg` and style sheet, which would reach into any page that shows them. */
export function drawMarks(options: PlotOptions): Element {
  const marks = [...plot({ ...options, document }).children].filter((child) => child.localName !== "style");
  return element("g", { "text-anchor": "middle", "font-size": FONT_SIZE }, marks);
}
