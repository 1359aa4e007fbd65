import { readFileSync } from "node:fs";
import { decode } from "fast-png";
import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import { penguins } from "../../src/data/penguins.js";
import { evaluate } from "../../src/index.js";
import { percent } from "../../src/models/describe.js";
import { csvRows } from "../cli/run.js";
import { AWKWARD_COLUMNS, AWKWARD_LABELS, blobs, classNames, csvOf } from "../plot/samples.js";
import { misplacedTexts, PHONE, scrollsSideways, written } from "./browser.js";

const AXES = ["bill_length_mm", "flipper_length_mm"] as const;

const settled = (page: Page) => page.locator("#status:empty").waitFor({ state: "attached", timeout: 50_000 });
const score = (page: Page) => page.locator("#score dd").first().textContent();

async function explorer(args: string[] = [], files = {}, device = {}) {
  const page = await written(["explore", ...args, "-o", "page.html"], files, device);
  await settled(page);
  return page;
}

async function drop(page: Page, name: string, text: string) {
  await page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, text],
  );
  await settled(page);
}

async function downloaded(page: Page, button: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(button).click()]);
  return readFileSync(await download.path());
}

it("opens on the penguins, and gives the library's own score for each setting", async () => {
  const page = await explorer();
  expect(await page.locator("#target").inputValue()).toBe("species");
  expect(await page.locator("footer").textContent()).toContain("Gorman");
  const before = await page.locator("#picture").innerHTML();
  await page.selectOption("#x", "body_mass_g");
  await page.selectOption("#y", "bill_length_mm");
  await page.selectOption("#metric", "manhattan");
  await page.selectOption("#scale", "none");
  await page.selectOption("#weights", "distance");
  await page.fill("#k", "7");
  await page.press("#k", "Enter");
  await settled(page);
  const options = { target: "species", k: 7, metric: "manhattan", scale: "none", weights: "distance" } as const;
  expect(await score(page)).toBe(
    percent(evaluate(penguins, { ...options, features: ["body_mass_g", "bill_length_mm"] }).accuracy),
  );
  expect(await page.locator("#picture").innerHTML()).not.toBe(before);

  await page.selectOption("#columns", "all");
  await settled(page);
  expect(await score(page)).toBe(percent(evaluate(penguins, options).accuracy));
  await page.selectOption("#target", "body_mass_g");
  await settled(page);
  expect(await page.locator("#score").textContent()).toContain("RMSE");
  expect(await page.locator("#x").inputValue()).not.toBe("body_mass_g");
});

it("shows the neighbours and votes of a point that is typed, moved by key or clicked", async () => {
  const page = await explorer(["-x", AXES[0], "-y", AXES[1], "-k", "10", "--scale", "none"]);
  await page.fill("#at-x", "45");
  await page.fill("#at-y", "211");
  await settled(page);
  expect(await page.locator(".verdict").textContent()).toBe("species: Gentoo");
  expect(await page.locator(".votes").textContent()).toBe("Gentoo90%Adelie10%");
  expect((await page.locator("#answer td:nth-child(3)").allTextContents()).slice(0, 2)).toEqual(["0.4", "1"]);

  await page.focus("#picture");
  for (let i = 0; i < 4; i++) await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.press("Shift+ArrowLeft");
  await settled(page);
  expect(await page.locator(".verdict").textContent()).toBe("species: Adelie");

  const tick = async (axis: string, label: string) => {
    const { x, y, width, height } = (await page
      .locator(`#picture [aria-label="${axis}-axis tick label"] text`, { hasText: label })
      .boundingBox()) as DOMRect;
    return axis === "x" ? x + width / 2 : y + height / 2;
  };
  await page.mouse.click(await tick("x", "50"), await tick("y", "190"));
  await settled(page);
  expect(Number(await page.inputValue("#at-x"))).toBeCloseTo(50, 0);
  expect(Number(await page.inputValue("#at-y"))).toBeCloseTo(190, 0);
  expect(await page.locator(".verdict").textContent()).toBe("species: Chinstrap");
});

it("can be worked through with the Tab key", async () => {
  const page = await explorer();
  const reached = [];
  for (let i = 0; i < 16; i++) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement?.id));
  }
  expect(reached.join(" ")).toBe(
    "choose target columns x y metric scale weights k k-slider picture save-svg save-png save-csv at-x at-y",
  );
});

it("downloads the picture and the predictions", async () => {
  const page = await explorer([], {});
  const svg = String(await downloaded(page, "Download SVG"));
  expect(svg).toMatch(/^<svg .*Predicted species/);
  expect(decode(await downloaded(page, "Download PNG")).width).toBe(2 * Number(/ width="(\d+)"/.exec(svg)?.[1]));
  const rows = csvRows(String(await downloaded(page, "Download predictions")).trim());
  expect(rows.map((row) => row.species)).toEqual(penguins.map((bird) => bird.species));
  const answered = rows.filter((row) => row.prediction);
  expect(percent(answered.filter((row) => row.prediction === row.species).length / answered.length)).toBe(
    await score(page),
  );
});

it("takes a dropped file, and keeps working after one that it cannot use", async () => {
  const page = await explorer();
  await drop(page, "many.csv", csvOf(blobs(1000, classNames(50))));
  expect(await page.locator("#description").textContent()).toBe("many.csv: 1,000 rows, 3 columns.");
  expect(await misplacedTexts(page)).toEqual([]);
  for (const [text, message] of [
    ["a,b\n", /0 rows/],
    ["", /empty/],
    ["a,b\nx,p\ny,p\nx,q\n", /two columns of numbers/],
  ] as const) {
    await drop(page, "bad.csv", text);
    expect(await page.locator("#problem").textContent()).toMatch(message);
    expect(await page.locator("#picture svg").count()).toBe(1);
  }
  await page.setInputFiles("#file", {
    name: "one.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(csvOf(blobs(40, ["only"]))),
  });
  await settled(page);
  expect([await score(page), await page.locator("#problem").textContent()]).toEqual(["100%", ""]);
});

it("says what is wrong with a setting, and shows nothing stale", async () => {
  const page = await explorer();
  await page.fill("#k", "1000");
  await page.press("#k", "Enter");
  await settled(page);
  expect(await page.locator("#problem").textContent()).toMatch(/1,?000/);
  expect(await page.locator("svg, #score dd").count()).toBe(0);
  await page.fill("#k", "");
  await page.press("#k", "Enter");
  await settled(page);
  expect([await page.locator("svg").count(), await page.locator("#problem").textContent()]).toEqual([3, ""]);
});

it("keeps labels, column names and the file's name as text", async () => {
  const name = "<img src=x onerror=alert(1)>.csv";
  const page = await explorer([name, "--target", "3", "-k", "25"], {
    [name]: csvOf(blobs(130, AWKWARD_LABELS, AWKWARD_COLUMNS)),
  });
  await page.fill("#at-x", "0.5");
  await page.fill("#at-y", "0");
  await settled(page);
  expect(await page.locator("#x option").allTextContents()).toEqual(AWKWARD_COLUMNS.slice(0, 2));
  expect(await page.locator("#answer td").allTextContents()).toContain(AWKWARD_LABELS[1]);
  expect([await page.locator("img, b").count(), await page.locator("script").count()]).toEqual([0, 4]);
  expect(String(await downloaded(page, "Download predictions"))).not.toMatch(/,=1\+1/);
});

it("fits a phone, and takes a tap", async () => {
  const page = await explorer([], {}, PHONE);
  await page.tap("#picture");
  await settled(page);
  expect(await page.locator(".verdict").textContent()).toMatch(/species: \w+/);
  expect(await scrollsSideways(page)).toBe(false);
  expect(await misplacedTexts(page)).toEqual([]);
});

it("takes new settings while it works on 50,000 rows, and shows only the last", async () => {
  const page = await written(["explore", "big.csv", "-o", "page.html"], {
    "big.csv": csvOf(blobs(50_000, classNames(6))),
  });
  await page.locator("#picture svg").waitFor();
  await page.selectOption("#metric", "canberra");
  expect(await page.locator("#score").getAttribute("aria-busy")).toBe("true");
  await page.selectOption("#metric", "manhattan");
  await page.fill("#k", "9");
  await page.press("#k", "Enter");
  await settled(page);
  expect(await page.locator("#picture").textContent()).toContain("9 nearest");
  expect(await page.locator("#more").textContent()).toContain("k = 9, uniform weights, manhattan");
  expect(await page.locator("*").count()).toBeLessThan(1000);
});
