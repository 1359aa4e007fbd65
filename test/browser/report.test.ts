import { expect, it } from "vitest";
import { AWKWARD_COLUMNS, AWKWARD_LABELS, blobs, classNames, csvOf } from "../plot/samples.js";
import { misplacedTexts, PHONE, scrollsSideways, written } from "./browser.js";

const report = (rows: object[], target: string, options = {}) =>
  written(
    ["evaluate", "rows.csv", "--target", target, "--report", "report.html"],
    { "rows.csv": csvOf(rows) },
    options,
  );

it("gives the result first, then the pictures, the hardest rows, what was left out and the command", async () => {
  const page = await written(["demo", "--report", "demo.html"]);
  expect(await page.locator("h1 + p").textContent()).toMatch(/gets species right for 9\d\.\d% of rows/);
  expect(await page.locator("h2").allTextContents()).toEqual([
    "Pictures",
    "Class by class",
    "The hardest rows",
    "What was used and left out",
    "To make this report again",
  ]);
  expect(await page.locator("svg:visible").count()).toBe(3);
  expect(await page.locator("pre").textContent()).toBe("nearkin demo");
  expect(await page.locator("footer").textContent()).toContain("Gorman");
  expect(await misplacedTexts(page)).toEqual([]);
  const pdf = (await page.pdf({ format: "A4" })).toString("latin1");
  expect(pdf.match(/\/Type \/Page\b/g)?.length).toBeLessThanOrEqual(3);
});

it.each([1, 3, 50])("fits %i classes on a desktop and on a phone", async (count) => {
  for (const device of [{}, PHONE]) {
    const page = await report(blobs(600, classNames(count)), "label", device);
    expect(await page.locator("svg:visible").count()).toBe(3);
    expect(await scrollsSideways(page)).toBe(false);
    expect(await misplacedTexts(page)).toEqual([]);
  }
});

it("reports a regression", async () => {
  const page = await report(
    blobs(5000, classNames(4)).map(({ x, y }) => ({ x, y, height: 1e5 * Number(x) * Number(y) })),
    "height",
  );
  expect(await page.locator("svg:visible title").allTextContents()).toEqual([
    "Predicted height",
    "How far off the predictions are",
    "Error against k",
  ]);
  expect(await misplacedTexts(page)).toEqual([]);
});

it("keeps labels and column names as text", async () => {
  const page = await report(blobs(130, AWKWARD_LABELS, AWKWARD_COLUMNS), AWKWARD_COLUMNS[2]);
  expect(await page.locator("script, img, b").count()).toBe(0);
  expect(await page.locator("td").allTextContents()).toEqual(expect.arrayContaining(AWKWARD_LABELS.slice(1, 5)));
  expect(await page.locator("pre").textContent()).toContain(`--target '"><b>kind'`);
});

it.each(["scatter", "landscape", "distances", "scaling", "confusion"])("opens the %s SVG by itself", async (kind) => {
  const files = { "rows.csv": csvOf(blobs(130, AWKWARD_LABELS, AWKWARD_COLUMNS)) };
  const page = await written(["plot", kind, "rows.csv", "--target", "3", "-o", "picture.svg"], files);
  expect(await page.locator("parsererror, script, img").count()).toBe(0);
  expect(await page.locator("text").allTextContents()).toContain("__proto__");
  expect(await misplacedTexts(page)).toEqual([]);
});
