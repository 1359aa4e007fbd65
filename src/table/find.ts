import { NearkinError } from "../core/errors.js";
import { counted, shown, suggestion } from "../core/words.js";
import { parseNumber, truthValues } from "./spelling.js";
import type { Cell, Column, Table } from "./table.js";

/** New rows lack a column of the training rows. The table is at fault, and not a name that the user typed. */
export class MissingColumnError extends NearkinError {}

/** The name of a column that has none. `index` counts from 0. */
export function positionName(index: number): string {
  return `column${index + 1}`;
}

function loosely(text: string): string {
  return text.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** R turns the spaces in a name into points, and people turn them into underscores. */
function nameKey(name: string): string {
  return loosely(name.replace(/[_.]/g, " "));
}

const lookups = new WeakMap<Table, Map<string, Column[]>>();

/** The column of that name, or else the only one that has it in another case or padding. */
export function columnNamed(table: Table, name: string): Column | undefined {
  let byName = lookups.get(table);
  if (!byName) {
    byName = new Map();
    for (const column of table.columns) {
      const key = nameKey(column.name);
      byName.set(key, [...(byName.get(key) ?? []), column]);
    }
    lookups.set(table, byName);
  }
  const similar = byName.get(nameKey(name)) ?? [];
  const alike = similar.length > 1 ? similar.filter((column) => loosely(column.name) === loosely(name)) : similar;
  return alike.length === 1 ? alike[0] : alike.find((column) => column.name === name.trim() || column.name === name);
}

/** A column by name or position. A number counts from 0, as in an array; digits in text count from 1, as in a command. */
export function columnCalled(table: Table, wanted: string | number): Column | undefined {
  if (typeof wanted === "number") return table.columns[wanted];
  return columnNamed(table, String(wanted)) ?? (/^\d+$/.test(wanted) ? table.columns[Number(wanted) - 1] : undefined);
}

/** As `columnCalled`, but a wrong name is an error that suggests the right one. */
export function findColumn(table: Table, wanted: string | number): Column {
  const column = columnCalled(table, wanted);
  if (column) return column;
  throw unknownColumn(table, wanted);
}

/**
 * The columns of a new table that have the training columns' `names`, in that order. A table with no header is matched
 * by position, with the first of `layouts` (such as every training column, then all but the target) or `names` that is as wide.
 */
export function matchColumns(table: Table, names: readonly string[], layouts: (readonly string[])[] = []): Column[] {
  if (!table.headerless) {
    return names.map((name) => {
      const column = columnNamed(table, name);
      if (column) return column;
      const spare = table.columns.filter((other) => !names.includes(other.name)).map((other) => other.name);
      const guess = suggestion(name, spare);
      throw new MissingColumnError(
        "UNKNOWN_COLUMN",
        `There is no column ${shown(name)} in ${table.source ?? "the data"}. ${guess.startsWith("Did") ? guess : "Add it there, or exclude it from the features."}`,
      );
    });
  }
  const layout = [...layouts, names].find(({ length }) => length === table.columns.length);
  if (layout) return names.map((name) => table.columns[layout.indexOf(name)]);
  throw new NearkinError(
    "BAD_SHAPE",
    `Expected ${counted(names.length, "column")} in ${table.source ?? "the rows"}, but found ${table.columns.length}. Give the same columns in the same order, or name them.`,
  );
}

function unknownColumn(table: Table, wanted: string | number): NearkinError {
  if (typeof wanted === "object") return new NearkinError("BAD_OPTION", `Give a column's name, not ${shown(wanted)}.`);
  const names = table.columns.map((column) => column.name);
  const remedy = table.headerless
    ? `It has no header, so name a column by its position, from "1" to "${names.length}".`
    : suggestion(String(wanted).trim(), names);
  return new NearkinError(
    "UNKNOWN_COLUMN",
    `There is no column ${shown(wanted)} in ${table.source ?? "the data"}. ${remedy}`,
  );
}

/** A code from `matchCategories` for a value that is none of the labels. */
export const UNSEEN = -2;

/**
 * For each row of a new column, an index into the training `labels`, −1 for a gap, or UNSEEN. A value that is not spelled
 * like any label matches the only one that means the same: 1.0 and 1, TRUE and yes, Male and male.
 */
export function matchCategories(column: Column, labels: readonly Cell[]): Int32Array {
  const exact = new Map(labels.map((label, code) => [String(label), code]));
  const byMeaning = new Map<string | number, number>();
  const truths = truthValues(labels.map(String));
  labels.forEach((label, code) => {
    const meaning = truths?.[code] ?? meaningOf(label);
    byMeaning.set(meaning, byMeaning.has(meaning) ? UNSEEN : code);
  });
  const found = column.categories();
  const matched = found.labels.map((label) => {
    const meaning = (truths && truthValues([String(label)])?.[0]) ?? meaningOf(label);
    return exact.get(String(label)) ?? byMeaning.get(meaning) ?? UNSEEN;
  });
  const codes = found.codes.map((code) => (code < 0 ? -1 : matched[code]));
  // "None" is a gap among numbers, and a few new rows can look like numbers where the training rows did not.
  for (let row = codes.indexOf(-1); row >= 0; row = codes.indexOf(-1, row + 1)) {
    codes[row] = exact.get(String(column.cell(row) ?? "").trim()) ?? -1;
  }
  return codes;
}

function meaningOf(label: Cell): string | number {
  const text = loosely(String(label));
  const value = parseNumber(text.replace(",", "."), ".");
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : text;
}
