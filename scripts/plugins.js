// esbuild plugins for a small root import, which test/package holds under 100 kB gzipped, and a quick start.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

const read = (path) => readFileSync(path, "utf8");

/** Takes only the parts that nearkin calls from two packages whose entries cannot be tree-shaken. */
export const trimPackages = {
  name: "trim-packages",
  setup(build) {
    build.onLoad({ filter: /ml-matrix[\\/]matrix\.m?js$/ }, () => ({
      contents: `export { default as CholeskyDecomposition } from "./src/dc/cholesky.js";
        export { default as EigenvalueDecomposition } from "./src/dc/evd.js";
        export { default as SingularValueDecomposition } from "./src/dc/svd.js";`,
    }));
    build.onLoad({ filter: /ml-matrix.*evd\.js$/ }, ({ path }) => ({
      contents: read(path).replace("if (isSymmetric) {", "if (true) {"),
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
      // The kernel's text compresses better alone, and unbroken by the limit on a line's length.
      build.onResolve({ filter: /kernel\.generated\.js$/ }, () => ({ path: "./kernel.js", external: true }));
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const named = read(path).replace(/^export class (\w+).*\{$/gm, '$& static name = "$1";');
        const isRoot = rootModules.includes(relative(".", path).replaceAll("\\", "/"));
        return { contents: isRoot ? named : `${named}\n${importRoot}`, loader: "ts" };
      });
    },
  };
}

/** Turns a bundled package's require("node:…") into an import, since an ES module has no require. */
export const importBuiltins = {
  name: "import-builtins",
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "require-call" ? { path, namespace: "builtin" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `import builtin from "${path}"; module.exports = builtin;`,
    }));
  },
};
