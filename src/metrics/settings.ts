import { NearkinError } from "../core/errors.js";
import { counted, shown } from "../core/words.js";

export function checkPositive(value: unknown, name: string): number {
  if (typeof value === "number" && value > 0) return value;
  throw new NearkinError("BAD_OPTION", `${name} must be a number above 0, not ${shown(value)}.`);
}

/** A setting with one finite number, 0 or more, for each column. */
export function perColumn(values: ArrayLike<number>, columns: number, name: string): Float64Array {
  if (values?.length !== columns) {
    throw new NearkinError(
      "BAD_OPTION",
      `The metric has ${values?.length ?? "no list of"} ${name}, but the rows have ${counted(columns, "column")}. Give one for each column.`,
    );
  }
  return Float64Array.from(values, (value, column) => {
    if (Number.isFinite(value) && value >= 0) return value;
    throw new NearkinError(
      "BAD_OPTION",
      `The metric's ${name} hold ${shown(value)} for column ${column}. Give finite numbers, 0 or more.`,
    );
  });
}
