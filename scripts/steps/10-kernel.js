import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const OUTPUT = "src/engine/kernel.generated.ts";
const FLAGS = [
  ...["-O3", "--noAssert", "--runtime", "stub", "--use", "abort=", "--enable", "simd,threads"],
  ...["--importMemory", "--noExportMemory", "--sharedMemory", "--initialMemory", "1", "--maximumMemory", "65536"],
  // The warning that exported functions take vectors: those are exported only to other files of the kernel.
  ...["--disableWarning", "112"],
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
  const { text, bytesByRank } = spell([...files["kernel.wasm"]]);
  writeFileSync(
    OUTPUT,
    `${stamp}\nexport interface Kernel {\n${functions.join("\n")}\n}
export const KERNEL_TEXT: string = ${JSON.stringify(text)};
export const BYTES_BY_RANK: number[] = [${bytesByRank}];\n`,
  );
}

/**
 * Spells bytes in ASCII that gzips to a quarter less than base64, which hides repeats. A digit is a character's code
 * less 40. Each of the 80 commonest bytes is one digit, its rank; a rarer one is 79 + rank / 80 and then rank % 80.
 */
function spell(bytes) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const bytesByRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const digits = bytes
    .map((byte) => bytesByRank.indexOf(byte))
    .flatMap((rank) => (rank < 80 ? rank : [79 + Math.floor(rank / 80), rank % 80]));
  return { text: Buffer.from(digits.map((digit) => digit + 40)).toString(), bytesByRank };
}
