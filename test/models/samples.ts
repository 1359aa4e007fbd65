import { seededRandom } from "../../src/core/random.js";
import { penguins } from "../../src/data/penguins.js";

export const completePenguins = penguins.filter((row) => !Object.values(row).includes(null));

/** The textbook example: two measurements as they are, and ten neighbours. */
export const TEXTBOOK = {
  target: "species",
  features: ["bill_length_mm", "flipper_length_mm"],
  k: 10,
  scale: "none",
} as const;

export const bird = (bill_length_mm, flipper_length_mm) => ({ bill_length_mm, flipper_length_mm });

/** Rows of `columns` uniform numbers, with a noisy value and a noisy class that depend on the first two. */
export function noisyRows(count, seed, columns = 3) {
  const random = seededRandom(seed);
  const rows = Array.from({ length: count }, () => Array.from({ length: columns }, random));
  const values = rows.map(([x, y]) => 3 * x + y + random() - random());
  return { rows, values, labels: values.map((value) => (value < 1.4 ? "low" : value < 2.6 ? "mid" : "high")) };
}
