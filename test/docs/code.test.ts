import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith, nearkin } from "../cli/run.js";
import { codeOf, PAGES } from "./pages.js";

const penguins = nearkin(["demo", "--csv"]).stdout;

/** Runs Node in a project that has nearkin and the files that the pages speak of. */
function node(args: string[]) {
  const cwd = folderWith({ "penguins.csv": penguins, "known.csv": penguins, "new.csv": penguins });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/nearkin"), "junction");
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout;
}

/** A line such as `f(x); // [1, 2]` or `f(x); // 0.959…` claims a value, which an ellipsis rounds. */
const CLAIM = /^(?!const |console\.)(\S.*); \/\/ (\[.*\]$|-?[\d.]+$|-?\d+\.(\d+)(?=…))/gm;

function withClaimsChecked(code: string) {
  const checked = code.replace(CLAIM, (_, value, claimed, decimals) =>
    decimals
      ? `assert.equal((${value}).toFixed(${decimals.length}), "${claimed}"); //`
      : `assert.deepEqual(${claimed.startsWith("[") ? "Array.from" : ""}(${value}), ${claimed});`,
  );
  return `import assert from "node:assert/strict";\n${checked}`;
}

const programs = PAGES.flatMap((page) =>
  codeOf(page, "js").flatMap((code, block) => (code.includes('from "nearkin') ? { page, block: block + 1, code } : [])),
);

test.each(programs)("program $block of $page runs, and gives the values that it shows", ({ code }) => {
  node(["--input-type=module", "--eval", withClaimsChecked(code)]);
});

test.each([
  ["README.md", ["species: Gentoo"]],
  ["docs/tutorial.md", ["95.9%", "93.2% to 97.5%", "44.2%", "93.6%", "83.9%", "342 of 344", "k = 6", "7 rows"]],
])("the commands of %s run, and print what it says", (page, claims) => {
  const cwd = folderWith({ "new.csv": codeOf(page, "csv").join("") });
  let printed = "";
  for (const [, words, file] of codeOf(page, "sh")
    .join("")
    .matchAll(/^nearkin (.*?)(?: > (.*))?$/gm)) {
    const { status, stdout, stderr } = nearkin(words.split(" "), { cwd });
    expect(status, stderr).toBe(0);
    if (file) writeFileSync(join(cwd, file), stdout);
    else printed += stderr + stdout;
  }
  for (const claim of [...claims, ...codeOf(page, "text")]) expect(printed).toContain(claim);
});

// The wine figures are SciPy's and those published with the data, and the separation is astropy's.
test.each([
  ["penguins", [/neighbours: 95\.9%/, /rule: 9\d\.\d%/, /Wrote penguins\.svg/]],
  [
    "wine",
    [/euclidean: 31\.27/, /mahalanobis: 3\.941/, /whitening: 3\.941/, /0\.86 before whitening, 0\.00/, /none: 77\.0%/],
  ],
  ["sky", [/20\.75 degrees/, /^900 of 1000/m, /Source 1: star 1,/, /Source 999: no match/]],
  ["embeddings", [/(Document \d+, on stars.*\n){3}/, /itself as document 10000/]],
])("the %s example runs", (name, patterns) => {
  const printed = node([resolve(`examples/${name}.js`)]);
  for (const pattern of patterns) expect(printed).toMatch(pattern);
  expect(readFileSync("examples/README.md", "utf8")).toContain(`(${name}.js)`);
});
