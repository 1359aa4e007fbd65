import { NearkinError } from "../core/errors.js";
import { isCode, isNumber } from "../table/spelling.js";
import type { Cell, Column } from "../table/table.js";
import { uniqueNames } from "./assemble.js";
import { TextBuffer } from "./text-buffer.js";

/** A column to write. A table's own columns are such. Null and NaN are gaps. */
export interface OutputColumn
  extends Pick<Column, "name" | "heading" | "decimal">,
    Partial<Pick<Column, "type" | "numbers">> {
  cell(row: number): Cell | null | undefined;
}

type CellWriter = (row: number) => string;

/** Turns rows into text. Every call must have the same columns. */
export interface RowFormat {
  rows(count: number, columns: readonly OutputColumn[]): void;
  end(): void;
}

/** What a column needs in order to stand in for this one, whose `cell` it replaces. */
export function likeColumn({ name, heading, decimal }: Column): Omit<OutputColumn, "cell"> {
  return { name, heading, decimal };
}

/** `columns` and then `added`, each of which takes a suffix if its name is in use: prediction_2. */
export function withAdded(columns: readonly OutputColumn[], added: readonly OutputColumn[]): OutputColumn[] {
  const names = uniqueNames([...columns, ...added].map(({ name }) => name.toLowerCase())).slice(columns.length);
  const renamed = added.map((column, i) => {
    const suffix = names[i].slice(column.name.toLowerCase().length);
    return suffix ? { name: column.name + suffix, cell: (row: number) => column.cell(row) } : column;
  });
  return [...columns, ...renamed];
}

/** The rows as CSV with a header. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function formatCsv(rows: number, columns: readonly OutputColumn[]): string {
  if (!Number.isInteger(rows) || !Array.isArray(columns)) {
    throw new NearkinError("BAD_SHAPE", "Give a number of rows and the columns: formatCsv(table.rows, table.columns).");
  }
  let text = "";
  const out = new TextBuffer((piece) => {
    text += piece;
  });
  csvFormat(out).rows(rows, columns);
  return text;
}

export function csvFormat(out: TextBuffer, separator = ","): RowFormat {
  let started = false;
  return {
    rows(count, columns) {
      if (!started) out.add(`${columns.map(({ heading, name }) => csvText(heading ?? name)).join(separator)}\n`);
      started = true;
      const last = columns.length - 1;
      // A line with nothing on it would be no row.
      const empty = last === 0 ? '""' : "";
      const writers = columns.map((column) => csvWriter(column, empty));
      for (let row = 0; row < count; row++) {
        for (let i = 0; i < writers.length; i++) out.add(writers[i](row) + (i < last ? separator : "\n"));
      }
      out.flush();
    },
    end() {},
  };
}

function csvWriter(column: OutputColumn, empty: string): CellWriter {
  const cellAt = column.cell.bind(column);
  // Asked for late, since a column of text would be parsed to answer.
  let comma: boolean | undefined;
  return (row) => {
    const cell = cellAt(row) ?? "";
    if (typeof cell !== "number") return csvText(String(cell)) || empty;
    comma ??= column.decimal === ",";
    return Number.isNaN(cell) ? empty : comma ? csvText(String(cell).replace(".", ",")) : String(cell);
  };
}

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const SIGNED_ANGLE = /^\s*[-+]\d+(?:[.,]\d+)?(?:[:\s°º'"′″’dhm]+\d+(?:[.,]\d+)?){0,2}[°º'"′″’”dhms\s]*$/;
const HARMLESS = /^\s*(?:[-+]*|[-+](?:inf|infinity|nan))\s*$/i;

function csvText(text: string): string {
  let plain = true;
  // Nearly every cell is a number with at most a minus before it, or words that start with a letter or a digit.
  const signed = text.charCodeAt(0) === 45;
  for (let at = signed ? 1 : 0; at < text.length && plain; at++) {
    const code = text.charCodeAt(at);
    plain =
      (code >= 46 && code <= 57) ||
      (!signed && (at === 0 ? code > 64 && code < 128 : code > 31 && code !== 34 && code !== 44 && code !== 59));
  }
  if (plain) return text;
  const safe =
    FORMULA.test(text) && !isNumber(text) && !SIGNED_ANGLE.test(text) && !HARMLESS.test(text) ? `'${text}` : text;
  // Semicolons and tabs are quoted too, since a spreadsheet may split on them and find a formula behind one.
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** An array of objects, one a line; or the lines alone. */
export function jsonFormat(out: TextBuffer, linesOnly: boolean): RowFormat {
  let started = false;
  return {
    rows(count, columns) {
      const keys = uniqueNames(columns.map(({ name }) => name)).map(
        (name, i) => `${i === 0 ? "{" : ","}${JSON.stringify(name)}:`,
      );
      const writers = columns.map(jsonWriter);
      for (let row = 0; row < count; row++) {
        if (!linesOnly) out.add(started ? ",\n" : "[\n");
        started = true;
        for (let i = 0; i < keys.length; i++) out.add(keys[i] + writers[i](row));
        out.add(linesOnly ? "}\n" : "}");
      }
      out.flush();
    },
    end() {
      if (!linesOnly) out.add(started ? "\n]\n" : "[]\n");
      out.flush();
    },
  };
}

/** JSON has types, so a column of numbers that came from text is written as numbers. */
function jsonWriter(column: OutputColumn): CellWriter {
  const spelled = (value: Cell | null | undefined): string => JSON.stringify(value === "" ? null : (value ?? null));
  if (column.type === "number" && column.numbers) {
    try {
      const numbers = column.numbers();
      return (row) => {
        const cell = column.cell(row);
        return spelled(isCode(String(cell)) ? cell : numbers[row]);
      };
    } catch {
      // A column that only passes through may hold a stray word, and then stays text.
    }
  }
  return (row) => spelled(column.cell(row));
}
