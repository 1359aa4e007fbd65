import { build } from "esbuild";

// One file with all that it needs, since Spark's executors have Node and nothing else.
await build({
  entryPoints: ["src/spark/worker.ts"],
  outfile: "dist/spark-worker.mjs",
  bundle: true,
  format: "esm",
  platform: "neutral",
  mainFields: ["module", "browser", "main"],
  target: "es2022",
  external: ["node:*"],
  minify: true,
  logLevel: "warning",
});
