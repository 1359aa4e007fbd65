import { expect, onTestFinished, test } from "vitest";
import { browser } from "./browser.js";

const PAGE = `<script type="module">
  import { fitClassifier } from "./dist/index.js";
  import { findNeighbors } from "./dist/analysis.js";
  import { scatterPlot } from "./dist/plot.js";

  const birds = [{ wing: 1, tail: 2 }, { wing: 2, tail: 2.5 }, { wing: 9, tail: 7 }];
  const model = fitClassifier([[1], [2], [9]], { target: ["a", "a", "b"], k: 1 });
  const { svg } = scatterPlot(birds, { x: "wing", y: "tail" });
  console.log(model.predict([[8]])[0], findNeighbors(birds, { k: 1 }).indices.join(), svg.slice(0, 4), crossOriginIsolated);
</script>`;

test("a plain page imports the library, with no bundler and no cross-origin isolation", async () => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname.endsWith(".js") ? { path: `.${pathname}` } : { contentType: "text/html", body: PAGE },
    );
  });
  const printed = new Promise((resolve, reject) => {
    page.on("console", (message) => resolve(message.text())).on("pageerror", reject);
  });
  await page.goto("http://127.0.0.1/");
  expect(await printed).toBe("b 1,0,1 <svg false");
});
