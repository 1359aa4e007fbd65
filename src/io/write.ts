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
  const decoder = new TextDecoder();
  let text = "";
  const out = new TextBuffer((bytes) => {
    text += decoder.decode(bytes);
  });
  csvFormat(out).rows(rows, columns);
  return text;
}

export function csvFormat(out: TextBuffer, separator = ","): RowFormat {
  let started = false;
  const separatorCode = separator.charCodeAt(0);
  return {
    rows(count, columns) {
      if (!started) out.add(`${columns.map(({ heading, name }) => csvText(heading ?? name)).join(separator)}\n`);
      started = true;
      const last = columns.length - 1;
      // A line with nothing on it would be no row.
      const empty = last === 0 ? '""' : "";
      for (let row = 0; row < count; row++) {
        for (let i = 0; i <= last; i++) {
          if (!out.copyNumber(columns[i], row)) out.add(csvCell(columns[i], row) || empty);
          out.addByte(i < last ? separatorCode : 10);
        }
      }
      out.flush();
    },
    end() {},
  };
}

function csvCell(column: OutputColumn, row: number): string {
  const cell = column.cell(row);
  if (typeof cell === "string") return csvText(cell);
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
  return typeof cell === "number" && column.decimal === "," ? csvText(String(cell).replace(".", ",")) : String(cell);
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
      const values = columns.map(jsonValues);
      for (let row = 0; row < count; row++) {
        if (!linesOnly) out.add(started ? ",\n" : "[\n");
        started = true;
        for (let i = 0; i < keys.length; i++) {
          out.add(keys[i]);
          out.add(JSON.stringify(values[i](row) ?? null));
        }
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
function jsonValues(column: OutputColumn): (row: number) => Cell | null | undefined {
  if (column.type === "number" && column.numbers) {
    try {
      const numbers = column.numbers();
      return (row) => (isCode(String(column.cell(row))) ? column.cell(row) : numbers[row]);
    } catch {
      // A column that only passes through may hold a stray word, and then stays text.
    }
  }
  return (row) => (column.cell(row) === "" ? null : column.cell(row));
}
