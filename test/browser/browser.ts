import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { folderWith, nearkin } from "../cli/run.js";

export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };

// Without these, Chromium makes connections of its own.
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export let browser: Browser;

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.NEARKIN_CHROMIUM ?? paths.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on the PATH. Install it, or set NEARKIN_CHROMIUM to its path.");
  return found;
}

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
});
afterAll(() => browser?.close());

/** Runs the command, and opens the file named last. Any console error, dialog or request fails the test. */
export async function written(args: string[], files: Record<string, string> = {}, options: BrowserContextOptions = {}) {
  const cwd = folderWith(files);
  const { status, stderr } = nearkin(args, { cwd });
  expect(status, stderr).toBe(0);
  const url = pathToFileURL(join(cwd, args[args.length - 1])).href;
  const context = await browser.newContext({ viewport: { width: 1300, height: 900 }, offline: true, ...options });
  const faults: string[] = [];
  context.on(
    "request",
    (request) => request.url() === url || /^(blob|data):/.test(request.url()) || faults.push(request.url()),
  );
  context.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export function scrollsSideways(page: Page) {
  return page.evaluate((width) => document.documentElement.scrollWidth > width, page.viewportSize()?.width ?? 0);
}

/** The texts in the pictures that run off the edge or into one another, as the browser lays them out. */
export function misplacedTexts(page: Page) {
  return page.evaluate(() =>
    [...document.querySelectorAll("svg")].flatMap((svg) => {
      const edge = svg.getBoundingClientRect();
      const texts = [...svg.querySelectorAll("text")]
        .filter((text) => edge.width > 0 && text.textContent && !text.closest("[aria-hidden]"))
        .map((text) => ({
          text: text.textContent,
          box: text.getBoundingClientRect(),
          slanted: /rotate\(-45/.test(text.getAttribute("transform") ?? ""),
        }));
      const outside = texts.filter(
        ({ box }) => box.left < edge.left || box.right > edge.right || box.top < edge.top || box.bottom > edge.bottom,
      );
      const level = texts.filter(({ slanted }) => !slanted);
      const overlap = (a: DOMRect, b: DOMRect) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
      const colliding = level.filter((a) => level.some((b) => a !== b && overlap(a.box, b.box)));
      return [...outside, ...colliding].map(({ text }) => text);
    }),
  );
}
