import { percent, rounded } from "../models/describe.js";
import type { Evaluation } from "../models/evaluation-types.js";
import type { Picture } from "../plot/figure.js";
import { confusionPlot, kPlot, residualPlot } from "../plot/scores.js";
import { shortened } from "../plot/text.js";
import { html, Markup } from "./html.js";

export type Draw = (width: number) => Picture;

export interface TableColumn<Row> {
  heading: string;
  numeric?: boolean;
  text(row: Row): string;
}

/** A name or a cell, cut to what a line of a page can hold. */
export function brief(text: unknown): string {
  return shortened(String(text ?? ""), 240);
}

export function tableOf<Row>(caption: string, rows: readonly Row[], columns: readonly TableColumn<Row>[]): Markup {
  const kind = ({ numeric }: TableColumn<Row>): string => (numeric ? "number" : "text");
  const headings = columns.map((column) => html`<th scope="col" class="${kind(column)}">${brief(column.heading)}</th>`);
  const cells = (row: Row): Markup[] =>
    columns.map((column) => html`<td class="${kind(column)}">${brief(column.text(row))}</td>`);
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="${caption}"><table>
<thead><tr>${headings}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>\n`)}</tbody>
</table></div>`;
}

export function figureOf({ svg }: Picture, kind = ""): Markup {
  return html`<figure class="${kind}">${new Markup(svg)}</figure>\n`;
}

/** The errors, and the score against k. They are `small` if they can share a row. */
export function scoreCharts(evaluation: Evaluation): { charts: Draw[]; small: boolean } {
  const errors = evaluation.task === "regression" ? residualPlot : confusionPlot;
  return {
    charts: [errors, kPlot].map((chart) => (width) => chart(evaluation, { width })),
    small: evaluation.task === "classification" && evaluation.classes.length <= 7,
  };
}

/** The score, beside what it has to beat. */
export function keyFigures(evaluation: Evaluation): Markup {
  const figures =
    evaluation.task === "classification"
      ? [
          [percent(evaluation.accuracy), "right on unseen rows"],
          [percent(evaluation.balancedAccuracy), "balanced accuracy"],
          [percent(evaluation.baseline.accuracy), "by guessing the commonest"],
        ]
      : [
          [rounded(evaluation.rmse), "RMSE on unseen rows"],
          [rounded(evaluation.baseline.rmse), "RMSE by guessing the mean"],
          [rounded(evaluation.r2, 3), "R², where 1 is perfect"],
        ];
  return html`<dl class="figures">${figures.map(([value, name]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
