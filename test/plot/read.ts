import { decode } from "fast-png";
import { DOMParser } from "linkedom";
import { type Picture, toPng } from "../../src/plot/index.js";

export function parsed({ svg }: Picture) {
  return new DOMParser().parseFromString(svg, "image/svg+xml") as unknown as Document;
}

export function texts(picture: Picture) {
  return [...parsed(picture).querySelectorAll("text")].map((node) => node.textContent);
}

/** The rendered colour at a pair of values, as #rrggbb. */
export function colorsAt(picture: Picture, panel = 0) {
  const { data, width, channels } = decode(toPng(picture, { zoom: 1 }));
  const frame = picture.frames[panel];
  return (x: number, y: number) => {
    const left = frame.left + ((x - frame.x[0]) / (frame.x[1] - frame.x[0])) * frame.width;
    const top = frame.top + ((frame.y[1] - y) / (frame.y[1] - frame.y[0])) * frame.height;
    const at = (Math.floor(top) * width + Math.floor(left)) * channels;
    return `#${Buffer.from(data.subarray(at, at + 3)).toString("hex")}`;
  };
}

/** Each label in the legend, and the colour of the swatch before it. */
export function legend(picture: Picture) {
  const swatches = [...parsed(picture).querySelectorAll("svg > g > path")];
  return new Map(swatches.map((path) => [path.nextElementSibling?.textContent, path.getAttribute("fill")]));
}
