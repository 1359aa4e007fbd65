import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { noticesFor } from "../licenses.js";
import { gatherRoot, importBuiltins, trimPackages } from "../plugins.js";

const { dependencies, version } = JSON.parse(readFileSync("package.json", "utf8"));

// What a plain <script type="module"> or every command loads is bundled, and so is among the devDependencies.
const shared = {
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "neutral",
  mainFields: ["module", "main"],
  target: "es2022",
  // Papa Parse requires "stream" in a function that is never called.
  external: ["node:*", "stream", ...Object.keys(dependencies)],
  metafile: true,
  logLevel: "warning",
};
const root = await build({ ...shared, entryPoints: ["src/index.ts"], plugins: [trimPackages], write: false });

rmSync("dist/chunks", { recursive: true, force: true });
const { metafile } = await build({
  ...shared,
  entryPoints: {
    index: "src/index.ts",
    analysis: "src/analysis/index.ts",
    io: "src/io/index.ts",
    plot: "src/plot/index.ts",
    cli: "src/cli/main.ts",
  },
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  plugins: [trimPackages, importBuiltins, gatherRoot(Object.keys(root.metafile.inputs))],
  define: { NEARKIN_VERSION: JSON.stringify(version) },
  minify: !process.env.NEARKIN_PROFILE,
  // Node prints the whole line that threw an uncaught error.
  lineLimit: 400,
  legalComments: "none",
});
await build({ ...shared, entryPoints: { "chunks/kernel": "src/engine/kernel.generated.ts" }, minify: true });
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY.txt", noticesFor(metafile));
