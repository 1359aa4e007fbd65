import { percent, rounded } from "../../models/describe.js";
import type { Explanation } from "../../models/types.js";
import type { ColorScale } from "../../plot/colors.js";
import { valueText } from "../../plot/point.js";
import { shortened } from "../../plot/text.js";
import { html, type Markup } from "../html.js";
import { brief, tableOf } from "../parts.js";

const MOST_LISTED = 30;

/** A point's prediction, the votes and who cast them. */
export function answerOf(explanation: Explanation, target: string, scale: ColorScale): Markup {
  const { prediction, note, neighbors } = explanation;
  const votes =
    "votes" in explanation &&
    explanation.votes.map(({ label, share }) => {
      const style = `width:${100 * share}%;background:${scale.colors[scale.codeOf(label)]}`;
      return html`<span>${brief(label)}</span><span class="bar" style="${style}"></span><span class="number">${percent(share)}</span>`;
    });
  return html`<p class="verdict">${brief(target)}: ${brief(valueText(prediction))}</p>
${note && html`<p class="faint">Note: ${note}</p>`}
${votes && html`<div class="votes">${votes}</div>`}
${tableOf("The nearest rows", neighbors.slice(0, MOST_LISTED), [
  { heading: "name", text: ({ name }) => name },
  { heading: shortened(target, 70), text: (neighbor) => valueText(neighbor.target) },
  { heading: "distance", numeric: true, text: ({ distance }) => rounded(distance, 3) },
  { heading: "vote", numeric: true, text: ({ vote }) => percent(vote) },
])}
${neighbors.length > MOST_LISTED && html`<p class="faint">And ${neighbors.length - MOST_LISTED} more.</p>`}`;
}
