import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { noticesFor } from "../licenses.js";
import { trimPackages } from "../plugins.js";

// Pages are single files, so their styles and scripts become strings that the command writes into them.
async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    entryPoints: [`src/page/${entry}`],
    bundle: true,
    minify: true,
    plugins: [trimPackages],
    write: false,
    metafile: true,
    format: "iife",
    target: "es2022",
    legalComments: "none",
    logLevel: "warning",
  });
  // esbuild escapes "</script", but "<!--" too changes how HTML reads a script. It occurs only in strings and patterns.
  return { text: outputFiles[0].text.trim().replaceAll("<!--", "\\x3c!--"), metafile };
}

function generate(path, strings) {
  const lines = Object.entries(strings).map(
    ([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`,
  );
  writeFileSync(`src/page/${path}.generated.ts`, lines.join(""));
}

generate("style", { STYLE: (await bundle("style.css")).text });
const [style, main, worker] = await Promise.all(
  ["style.css", "main.ts", "worker.ts"].map((name) => bundle(`explorer/${name}`)),
);
generate("explorer/bundle", {
  STYLE: style.text,
  MAIN: main.text,
  MAIN_HASH: `sha256-${createHash("sha256").update(main.text).digest("base64")}`,
  WORKER: worker.text,
  NOTICES: noticesFor(worker.metafile),
});
