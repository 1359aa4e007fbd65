import type { Column } from "../table/table.js";
import type { Task } from "./types.js";

const MOST_CLASSES = 20;

/** Classification for text, or for a few whole numbers that repeat; otherwise regression. */
export function chooseTask(target: Column): Task {
  if (target.type !== "number") return "classification";
  const seen = new Set<number>();
  let whole = true;
  for (const value of target.numbers()) {
    if (Number.isNaN(value)) continue;
    whole &&= Number.isInteger(value);
    if (seen.add(value).size > MOST_CLASSES) return "regression";
  }
  const present = target.numbers().length - target.missing;
  return whole && seen.size <= Math.max(2, present / 2) ? "classification" : "regression";
}
