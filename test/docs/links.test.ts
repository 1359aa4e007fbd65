import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, proseOf } from "./pages.js";

const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links of %s resolve", (page) => {
  const links = [...proseOf(page).matchAll(/(?:\]\(|src=")(?!https?:)([^)"]+)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the README lists every page", () => {
  const readme = readFileSync("README.md", "utf8");
  expect(PAGES.filter((page) => !readme.includes(`](${page})`))).toEqual(["README.md"]);
});

test("the library's page names every export", async () => {
  const entries = await Promise.all(["index", "analysis", "io", "plot"].map((name) => import(`../../dist/${name}.js`)));
  const page = proseOf("docs/library.md");
  expect(entries.flatMap(Object.keys).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
