import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { noticesFor } from "../licenses.js";

const { dependencies, version } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist/chunks", { recursive: true, force: true });
// What the root import needs is bundled, so that a plain <script type="module"> can load it.
const { metafile } = await build({
  entryPoints: { index: "src/index.ts", io: "src/io/index.ts", plot: "src/plot/index.ts", cli: "src/cli/main.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "neutral",
  // Its published entry cannot be tree-shaken.
  alias: { "ml-matrix": "./node_modules/ml-matrix/src/index.js" },
  mainFields: ["module", "main"],
  target: "es2022",
  external: ["node:*", ...Object.keys(dependencies)],
  define: { NEARKIN_VERSION: JSON.stringify(version) },
  metafile: true,
  logLevel: "warning",
});
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY.txt", noticesFor(metafile));
