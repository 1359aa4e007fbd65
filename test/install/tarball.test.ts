// Packs the checkout and installs it in an empty folder, which needs the npm registry.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "nearkin-install-"));
const installed = join(folder, "node_modules/nearkin");
const PREDICT = `fitClassifier([[1], [2], [9]], { target: ["a", "a", "b"], k: 1 }).predict([[8]])[0]`;
let tarball: string;

function run(words: string[], cwd = folder) {
  const { status, stdout, stderr } = spawnSync(words[0], words.slice(1), { cwd, encoding: "utf8" });
  expect(status, `${words.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const nearkin = (line: string) => run([join(folder, "node_modules/.bin/nearkin"), ...line.split(" ")]);

beforeAll(() => {
  run(["npm", "pack", "--pack-destination", folder], ".");
  tarball = join(folder, readdirSync(folder)[0]);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", tarball]);
  writeFileSync(join(folder, "penguins.csv"), nearkin("demo --csv"));
  copyFileSync("test/install/usage.ts", join(folder, "usage.ts"));
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("the package holds the build, its licences and no source", () => {
  expect(readdirSync(installed).sort()).toEqual(["LICENSE", "README.md", "dist", "package.json"]);
  expect(readFileSync(join(installed, "dist/THIRD-PARTY.txt"), "utf8")).toMatch(/^ml-matrix$/m);
});

test("publint finds nothing", () => {
  expect(run([resolve("node_modules/.bin/publint"), "run", "--strict", tarball])).toContain("All good");
});

test("the command predicts, reads Parquet and draws a PNG", () => {
  expect(nearkin("predict penguins.csv -t species --at bill_length_mm=45,flipper_length_mm=211")).toContain("Gentoo");
  expect(JSON.parse(nearkin(`inspect ${resolve("test/fixtures/birds.parquet")} --json`)).rows).toBeGreaterThan(0);
  nearkin("plot scatter penguins.csv -o scatter.png");
  expect(readFileSync(join(folder, "scatter.png"), "latin1").slice(1, 4)).toBe("PNG");
});

test("the library can be imported", () => {
  const program = `import { fitClassifier } from "nearkin"; console.log(${PREDICT});`;
  expect(run([process.execPath, "--input-type=module", "--eval", program])).toBe("b\n");
});

test.runIf(process.features.require_module)("every entry can be required", () => {
  const program = `for (const entry of ["analysis", "io", "plot"]) require("nearkin/" + entry);
    const { fitClassifier } = require("nearkin"); console.log(${PREDICT});`;
  expect(run([process.execPath, "--input-type=commonjs", "--eval", program])).toBe("b\n");
});

test.each([
  ["nodenext", "nodenext"],
  ["esnext", "bundler"],
])("the types need no other package, with module %s and resolution %s", (module, moduleResolution) => {
  const compilerOptions = { module, moduleResolution, lib: ["es2022"], types: [], strict: true, noEmit: true };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["usage.ts"] }));
  expect(run([resolve("node_modules/.bin/tsc"), "--skipLibCheck", "false"])).toBe("");
});
