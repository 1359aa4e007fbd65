import { appendFileSync } from "node:fs";
import { build } from "esbuild";
import { noticesFor } from "../licenses.js";
import { trimPackages } from "../plugins.js";

const outfile = "dist/spark-worker.mjs";

// One file with all that it needs, since Spark's executors have Node and nothing else.
const { metafile } = await build({
  entryPoints: ["src/spark/worker.ts"],
  outfile,
  bundle: true,
  format: "esm",
  platform: "neutral",
  mainFields: ["module", "browser", "main"],
  target: "es2022",
  external: ["node:*"],
  minify: true,
  plugins: [trimPackages],
  metafile: true,
  logLevel: "warning",
});
appendFileSync(outfile, noticesFor(metafile).replace(/^/gm, "// "));
