import { readdirSync, readFileSync } from "node:fs";

export const PAGES = [
  ...["README.md", "CHANGELOG.md", "examples/README.md"],
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

const BLOCK = /^```(\w*)\r?\n(.*?)^```/gms;

export const codeOf = (page: string, language: string) =>
  [...readFileSync(page, "utf8").matchAll(BLOCK)].flatMap(([, its, code]) => (its === language ? code : []));

export const proseOf = (page: string) => readFileSync(page, "utf8").replace(BLOCK, "");
