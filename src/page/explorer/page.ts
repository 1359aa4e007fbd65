import { NearkinError } from "../../core/errors.js";
import { checkChoice } from "../../core/options.js";
import { counted } from "../../core/words.js";
import { METRIC_NAMES, metricFamily } from "../../metrics/catalog.js";
import type { MetricName } from "../../metrics/types.js";
import { WEIGHTS } from "../../models/choose-k.js";
import { TASKS } from "../../models/options.js";
import { SCALE_METHODS } from "../../scaling/scaler.js";
import type { Column, Table } from "../../table/table.js";
import { html, Markup, page } from "../html.js";
import { brief } from "../parts.js";
import { MAIN, MAIN_HASH, NOTICES, STYLE, WORKER } from "./bundle.generated.js";
import { packTable } from "./packed.js";
import type { Opening } from "./protocol.js";
import { startFrom } from "./start.js";

/** A page of this many cells is about 100 MB. */
const MOST_CELLS = 10_000_000;
const SCALES = ["none", ...SCALE_METHODS];
/** Those that need no setting of their own, each under one name. */
const METRICS = (METRIC_NAMES as readonly string[]).filter(
  (name) => name !== "minkowski" && name !== "cityblock" && metricFamily(name as MetricName) !== "position",
);

/** One HTML file that holds the library and these columns of the table, and no others. */
export function explorerPage(whole: Table, columns: readonly Column[], opening: Opening): string {
  if (whole.rows * columns.length > MOST_CELLS) {
    throw new NearkinError(
      "TOO_LARGE",
      `${counted(whole.rows * columns.length, "cell")} are more than a page can hold, which is ${counted(MOST_CELLS, "cell")}. Choose fewer columns with --features, or fewer rows.`,
    );
  }
  const { metric, scale, weights, task } = opening.settings;
  if (metric !== undefined)
    checkChoice(typeof metric === "string" ? metric : "minkowski", METRICS, "metric for the explorer");
  if (scale !== undefined) checkChoice(scale, SCALES, "scale");
  if (weights !== undefined) checkChoice(weights, WEIGHTS, "weights");
  if (task !== undefined) checkChoice(task, TASKS, "task");
  const { settings } = startFrom({ ...whole, columns }, opening.settings);

  const body = html`<style>${new Markup(STYLE)}</style>
<div class="explorer" id="explorer">
<header>
  <div><h1>nearkin explorer</h1><p class="faint" id="description"></p></div>
  <div><button id="choose" type="button">Open a CSV</button> <span class="faint">or drop one here. It stays on this device.</span></div>
  <input id="file" type="file" hidden>
</header>
<noscript><p class="problem">The explorer needs JavaScript.</p></noscript>
<p class="problem" id="problem" role="alert"></p>
<main class="desk" id="desk" hidden>
  <section class="fields" id="settings" aria-label="Settings">
    ${menu("target", "Predict", [])}
    <label>Compare rows on<select id="columns"><option value="axes">the two axes</option><option value="all">all columns</option></select></label>
    ${menu("x", "Across", [])}
    ${menu("y", "Upward", [])}
    ${menu("metric", "Distance", METRICS)}
    ${menu("scale", "Scaling", ["", ...SCALES])}
    ${menu("weights", "Weights", ["", ...WEIGHTS])}
    <div class="counter">
      <label>Neighbours (k)<input id="k" type="number" min="1" step="1" inputmode="numeric"></label>
      <input id="k-slider" type="range" min="1" max="50" aria-label="Neighbours (k)">
    </div>
  </section>
  <section id="view" aria-label="The fair score and the landscape">
    <div id="score" aria-live="polite"></div>
    <div id="picture" tabindex="0" role="application" aria-label="The landscape. The arrow keys move a point over it."></div>
    <div class="buttons">
      <button id="save-svg" type="button">Download SVG</button>
      <button id="save-png" type="button">Download PNG</button>
      <button id="save-csv" type="button">Download predictions</button>
    </div>
  </section>
  <section id="point">
    <h2>Try a point</h2>
    <p class="faint">Click the picture, use the arrow keys on it, or type.</p>
    <div class="fields">
      <label><span id="x-name"></span><input id="at-x" type="number" step="any"></label>
      <label><span id="y-name"></span><input id="at-y" type="number" step="any"></label>
    </div>
    <div id="answer" aria-live="polite"></div>
  </section>
  <section id="more" aria-label="More about the score"></section>
</main>
<p id="status" role="status"></p>
<footer><span id="credit"></span><details><summary>Licences of the code in this page</summary><pre>${NOTICES}</pre></details></footer>
</div>
<script type="application/json" id="opening">${inScript(JSON.stringify({ ...opening, settings }))}</script>
<script type="application/json" id="table">${inScript(packTable(whole, columns))}</script>
<script type="text/plain" id="worker">${new Markup(WORKER)}</script>
<script>${new Markup(MAIN)}</script>`;
  return page(
    `${brief(opening.name)}: nearkin explorer`,
    body,
    `script-src '${MAIN_HASH}' 'wasm-unsafe-eval'; worker-src blob:`,
  );
}

function menu(id: string, label: string, choices: readonly string[]): Markup {
  const options = choices.map((choice) => html`<option value="${choice}">${choice || "automatic"}</option>`);
  return html`<label>${label}<select id="${id}">${options}</select></label>`;
}

/** With no "<" in it, JSON cannot end the element that holds it. */
function inScript(json: string): Markup {
  return new Markup(json.replaceAll("<", "\\u003c"));
}
