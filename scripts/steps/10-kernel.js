import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const OUTPUT = "src/engine/kernel.generated.ts";
const FLAGS = [
  ...["-O3", "--noAssert", "--runtime", "stub", "--use", "abort=", "--enable", "simd,threads"],
  ...["--importMemory", "--noExportMemory", "--sharedMemory", "--initialMemory", "1", "--maximumMemory", "65536"],
  // Function names, for profiles.
  ...(process.env.NEARKIN_PROFILE ? ["--debug"] : []),
];

const sources = readdirSync("kernel").map((name) => readFileSync(`kernel/${name}`));
const hash = createHash("sha256").update([FLAGS, readFileSync(new URL(import.meta.url)), ...sources].join());
const stamp = `// Compiled from kernel/ (${hash.digest("hex")}).`;

copyFileSync("kernel/codes.ts", "src/engine/codes.generated.ts");
if (!existsSync(OUTPUT) || !readFileSync(OUTPUT, "utf8").startsWith(stamp)) {
  const { default: asc } = await import("assemblyscript/asc");
  const files = {};
  const { error } = await asc.main(["kernel/index.ts", "--outFile", "kernel.wasm", "--bindings", "raw", ...FLAGS], {
    stderr: process.stderr,
    // TypeScript's linters reject a decorator on a function, so the source has it in a comment.
    readFile: (name) => (existsSync(name) ? readFileSync(name, "utf8").replaceAll("// @inline", "@inline") : null),
    writeFile: (name, contents) => {
      files[name] = contents;
    },
  });
  if (error) throw error;
  const functions = [...files["kernel.d.ts"].matchAll(/^ {2}export function (.*)$/gm)].map((match) => `  ${match[1]}`);
  // Gzip finds the repeats in hex, which base64 hides: 29 kB in place of 37.
  const hex = Buffer.from(files["kernel.wasm"]).toString("hex");
  writeFileSync(
    OUTPUT,
    `${stamp}\nexport interface Kernel {\n${functions.join("\n")}\n}\nexport const KERNEL_HEX: string = "${hex}";\n`,
  );
}
