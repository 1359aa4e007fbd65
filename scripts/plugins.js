// esbuild plugins that keep the root import small. test/package/size.test.ts holds it under 100 kB gzipped.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

const read = (path) => readFileSync(path, "utf8");

/** Takes only the parts that nearkin calls from two packages whose entries cannot be tree-shaken. */
export const trimPackages = {
  name: "trim-packages",
  setup(build) {
    build.onLoad({ filter: /ml-matrix[\\/]matrix\.m?js$/ }, () => ({
      contents: `export { default as EigenvalueDecomposition } from "./src/dc/evd.js";
        export { default as SingularValueDecomposition } from "./src/dc/svd.js";`,
    }));
    build.onResolve({ filter: /^\.\.\/(matrix|wrap\/WrapperMatrix2D)$/ }, ({ importer }) =>
      importer.includes("ml-matrix") ? { path: resolve("scripts/plain-matrix.js") } : undefined,
    );
    build.onLoad({ filter: /geographiclib-geodesic\.min\.js$/ }, ({ path }) => {
      const parts = ["Math.js", "Geodesic.js"].map((name) => read(join(dirname(path), "src", name)));
      return { contents: `${parts.join("\n")}\nexport default geodesic;` };
    });
  },
};

/**
 * Puts the root import's modules in one chunk, which compresses better and loads sooner than a dozen, by having every
 * other module import them all. It also names the classes: esbuild's keepNames would name every function, for 5 kB.
 */
export function gatherRoot(rootModules) {
  const importRoot = `import ${JSON.stringify(resolve("src/index.ts"))};`;
  return {
    name: "gather-root",
    setup(build) {
      // The kernel's digits compress better alone, and unbroken by the limit on a line's length.
      build.onResolve({ filter: /kernel\.generated\.js$/ }, () => ({ path: "./kernel.js", external: true }));
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const named = read(path).replace(/^export class (\w+).*\{$/gm, '$& static name = "$1";');
        const isRoot = rootModules.includes(relative(".", path).replaceAll("\\", "/"));
        return { contents: isRoot ? named : `${named}\n${importRoot}`, loader: "ts" };
      });
    },
  };
}
