import { NearkinError } from "../core/errors.js";
import { checkOptions } from "../core/options.js";
import { counted, shown } from "../core/words.js";
import type { Picture } from "./figure.js";

const MOST_PIXELS = 100_000_000;
/** Arimo has Latin, Greek, Cyrillic and the usual punctuation. Looking for other fonts takes time. */
const BEYOND_ARIMO = /[^\0-\u052f\u2010-\u2030\u2212]/;

/** The picture as a PNG file's bytes, with `zoom` pixels (2 unless given) for each of its own. Node only. */
export function toPng(picture: Picture, options: { zoom?: number } = {}): Uint8Array {
  checkOptions(options, ["zoom"], "toPng");
  if (typeof picture?.svg !== "string") {
    throw new NearkinError("BAD_OPTION", `toPng takes a picture, as scatterPlot returns it, not ${shown(picture)}.`);
  }
  const { zoom = 2 } = options;
  if (!(zoom >= 0.1)) throw new NearkinError("BAD_OPTION", `zoom must be a number, 0.1 or more, not ${shown(zoom)}.`);
  if (picture.width * picture.height * zoom ** 2 > MOST_PIXELS) {
    throw new NearkinError(
      "TOO_LARGE",
      `A PNG can have ${counted(MOST_PIXELS, "pixel")} at most. Use a smaller zoom, or SVG.`,
    );
  }
  // Not imported, so that the charts can be bundled for a browser.
  const require = globalThis.process?.getBuiltinModule?.("node:module").createRequire(import.meta.url);
  if (!require) throw new NearkinError("JOB_FAILED", "A PNG needs Node 20.16 or later. Use the picture's SVG instead.");
  const { Resvg } = require("@resvg/resvg-js") as typeof import("@resvg/resvg-js");
  const fonts = require.resolve("nearkin/package.json").replace(/package\.json$/, "dist/fonts");
  const font = { fontDirs: [fonts], defaultFontFamily: "Arimo", loadSystemFonts: BEYOND_ARIMO.test(picture.svg) };
  return new Resvg(picture.svg, { font, fitTo: { mode: "zoom", value: zoom }, logLevel: "off" }).render().asPng();
}
