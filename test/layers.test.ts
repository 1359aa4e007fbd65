import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

/** A folder of src may import only from those before it. */
const LAYERS = [
  "core",
  "data",
  "engine",
  "scaling",
  "metrics",
  "positions",
  "search",
  "table",
  "features",
  "models",
  "analysis",
  "io",
  "plot",
  "page",
  "spark",
  "cli",
];
/** The root import ends here. It runs in browsers too. */
const PORTABLE = LAYERS.slice(0, LAYERS.indexOf("io"));

const source = fileURLToPath(new URL("../src", import.meta.url));
const imports = readdirSync(source, { recursive: true })
  .filter((file) => file.endsWith(".ts") && !file.endsWith(".generated.ts"))
  .flatMap((file) =>
    [
      ...readFileSync(join(source, file), "utf8").matchAll(
        /(?:\bfrom |await import\(|^import )["`]((?:\.|node:)[^"`]+)["`]/gm,
      ),
    ].map(([, name]) => ({
      text: `${file} imports ${name}`,
      from: file === "index.ts" ? PORTABLE.at(-1) : file.split(sep)[0],
      to: name.startsWith(".") ? relative(source, join(source, dirname(file), name)).split(sep)[0] : name,
    })),
  );

test("every folder has its place among the layers", () => {
  expect(
    readdirSync(source)
      .filter((name) => !name.includes("."))
      .sort(),
  ).toEqual(LAYERS.toSorted());
});

test("imports point one way", () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ from, to }) => LAYERS.indexOf(to) > LAYERS.indexOf(from)).map(({ text }) => text)).toEqual(
    [],
  );
});

test("the root import needs nothing of Node's", () => {
  expect(
    imports.filter(({ from, to }) => PORTABLE.includes(from) && to.startsWith("node:")).map(({ text }) => text),
  ).toEqual([]);
});
