// Writes the declarations that the package's entries reach, and no others.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const [ALL, KEPT] = [".cache/types", "dist/types"];
for (const folder of [ALL, KEPT]) rmSync(folder, { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--outDir", ALL], { stdio: "inherit" });

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const reached = new Set(Object.values(exports).flatMap(({ types }) => (types ? relative(KEPT, types) : [])));
for (const file of reached) {
  const text = readFileSync(join(ALL, file), "utf8");
  for (const [, module] of text.matchAll(/"(\.\.?\/[^"]+)\.js"/g)) reached.add(join(dirname(file), `${module}.d.ts`));
  mkdirSync(join(KEPT, dirname(file)), { recursive: true });
  writeFileSync(join(KEPT, file), text);
}
