import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";

test("the root import loads only its own files, which come to under 100 kB gzipped", async () => {
  const { metafile } = await build({ entryPoints: ["dist/index.js"], bundle: true, write: false, metafile: true });
  const files = Object.keys(metafile.inputs);
  expect(files.filter((file) => !file.startsWith("dist/"))).toEqual([]);
  expect(files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0)).toBeLessThan(100_000);
});

test("minifying keeps the names of the classes", async () => {
  const { NearkinError, NeighborIndex } = await import("../../dist/index.js");
  expect([NearkinError.name, NeighborIndex.name]).toEqual(["NearkinError", "NeighborIndex"]);
});
