import { image, type Markish } from "@observablehq/plot";
import { rgb } from "d3";
import { encode } from "fast-png";

/** Pixels row by row from the top left. Each is an index into `colors`, or −1 where nothing is drawn. */
export interface Raster {
  width: number;
  height: number;
  pixels: Int16Array;
  /** At most 255. */
  colors: readonly string[];
}

export function createRaster(width: number, height: number, colors: readonly string[]): Raster {
  return { width, height, pixels: new Int16Array(width * height).fill(-1), colors };
}

/** The raster stretched over a frame of this size. Plot's own raster mark needs a canvas, which Node lacks. */
export function rasterMark(raster: Raster, width: number, height: number, sharp: boolean): Markish {
  return image([null], {
    src: dataUrl(raster),
    frameAnchor: "middle",
    width,
    height,
    preserveAspectRatio: "none",
    // The one spelling of "do not blur" that browsers, resvg and Inkscape all know.
    imageRendering: sharp ? "optimizeSpeed" : undefined,
  });
}

function dataUrl({ width, height, pixels, colors }: Raster): string {
  const palette = [[255, 255, 255, 0], ...colors.map((color) => rgb(color)).map(({ r, g, b }) => [r, g, b, 255])];
  const data = new Uint8Array(pixels.length);
  for (let i = 0; i < data.length; i++) data[i] = pixels[i] + 1;
  const png = encode({ width, height, data, palette, channels: 1, depth: 8 });
  let bytes = "";
  for (let at = 0; at < png.length; at += 8192) bytes += String.fromCharCode(...png.subarray(at, at + 8192));
  return `data:image/png;base64,${btoa(bytes)}`;
}
