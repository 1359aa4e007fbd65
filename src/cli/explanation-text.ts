import { counted } from "../core/words.js";
import { percent, rounded } from "../models/describe.js";
import type { Explanation, Model } from "../models/types.js";
import { printable } from "./messages.js";
import { textTable } from "./text-table.js";

const MOST_COLUMNS = 15;

/** One prediction and its reasons, for a terminal. */
export function explanationText({ target }: Model, explanation: Explanation, coverage?: number): string {
  const { prediction, note, neighbors, voters, columns } = explanation;
  if (prediction === null) return printable(`No prediction: ${note}.\n`);
  const lines =
    "votes" in explanation
      ? [
          `${target}: ${prediction}`,
          `Votes: ${explanation.votes.map(({ label, share }) => `${label} ${percent(share)}`).join(", ")}`,
          coverage && `At ${percent(coverage)} coverage: ${explanation.labels?.join(" or ")}`,
        ]
      : [
          `${target}: ${rounded(prediction as number, 6)}`,
          `Spread of the neighbours: ${rounded(explanation.spread as number)}`,
          coverage &&
            `At ${percent(coverage)} coverage: ${explanation.interval?.map((end) => rounded(end, 6)).join(" to ")}`,
        ];
  const some = neighbors.length < voters ? `${neighbors.length} of the ` : "";
  const sections = [
    [...lines, note && `Note: ${note}`].filter(Boolean).join("\n"),
    textTable(`Neighbours (${some}${counted(voters, "row")} that voted)`, [
      ["name", target, "distance", "vote"],
      ...neighbors.map((one) => [one.name, one.target, rounded(one.distance), percent(one.vote)]),
    ]),
    textTable("Where the distance comes from", [
      ["column", "share"],
      ...columns.slice(0, MOST_COLUMNS).map(({ name, share }) => [name, percent(share)]),
    ]),
  ];
  return printable(`${sections.join("\n\n")}\n`);
}
