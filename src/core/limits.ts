import { NearkinError } from "./errors.js";
import { counted } from "./words.js";

/** Row numbers are 32-bit integers. */
export const MOST_ROWS = 2 ** 31 - 1;
/** The most values in one result: 8 GiB of float64. */
export const MOST_RESULT_VALUES = 2 ** 30;

export function checkResultSize(values: number, job: string, remedy: string): void {
  if (values <= MOST_RESULT_VALUES) return;
  const size = `${counted(values, "distance")} (${Math.ceil(values / 2 ** 27)} GiB)`;
  throw new NearkinError(
    "TOO_LARGE",
    `${job} gives ${size}, past the limit of ${counted(MOST_RESULT_VALUES, "distance")}. ${remedy}`,
  );
}
