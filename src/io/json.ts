import { shown } from "../core/words.js";
import { isCode } from "../table/spelling.js";
import { assemble } from "./assemble.js";
import { badFile, checkSize, LIMITS, tooIdle, tooLarge } from "./limits.js";
import { LineNumbers } from "./lines.js";
import { type NamedCells, spreadObjects, spreadValues } from "./records.js";
import type { FileTable, ReadOptions, TextReader } from "./types.js";

/** A header such as "[mg/l],pH" is not JSON. JSON under a comment is, so that the comment is named as the fault. */
export function looksLikeJson(start: string): boolean {
  return /^\s*(?:\{\s*["}]|\[\s*(?:[[{"\]]|-?[\d.eE+-]+\s*,))/.test(start.replace(/^(?:(?:\/\/|```).*\s+)+/, ""));
}

/** One JSON document, or JSON Lines, which are read as they arrive. */
export class JsonReader implements TextReader {
  private readonly source: string;
  private readonly options: ReadOptions;
  private pending = "";
  /** Undefined until a second line shows whether the first was a whole value. */
  private byLine?: boolean;
  private line = 1;
  private lastDataLine = 0;
  private lines = new LineNumbers();
  private items: unknown[] = [];
  private width = 0;
  private names?: string[];

  constructor(source: string, options: ReadOptions) {
    this.source = source;
    this.options = options;
  }

  get waiting(): { rows: number; cells: number } {
    return { rows: this.items.length, cells: this.items.length * this.width };
  }

  push(text: string): void {
    const limit = this.byLine ? LIMITS.line : LIMITS.document;
    if (this.pending.length + text.length > limit) {
      throw tooLarge(
        `The JSON value at line ${this.line} of ${this.source}`,
        limit,
        "character",
        "Write one object a line",
      );
    }
    this.pending += text;
    if (this.byLine === false || !text.includes("\n")) return;
    this.byLine ??= startsWithWholeLine(this.pending);
    if (this.byLine) this.readLines(this.pending.lastIndexOf("\n"));
  }

  end(): void {
    this.byLine ??= startsWithWholeLine(this.pending);
    if (this.byLine) this.readLines(this.pending.length);
  }

  take(): FileTable {
    const { source, lines, items, byLine } = this;
    const place = (row: number): string => `${byLine ? `line ${lines.lineOf(row)}` : `record ${row + 1}`} of ${source}`;
    const { columns, named } = columnsOf(byLine ? items : this.parse(this.pending, source), source, place);
    const rows = byLine ? items.length : (columns[0]?.[1].length ?? 0);
    [this.items, this.lines] = [[], new LineNumbers()];
    this.names ??= columns.map(([name]) => name);
    const byName = new Map(columns);
    const cells = this.names.map(
      (name, i) => (byLine ? byName.get(name) : columns[i][1]) ?? { length: rows, at: () => null },
    );
    for (const name of this.names) byName.delete(name);
    for (const [name] of byName) {
      throw badFile(
        `The key ${shown(name)} first appears after ${place(0)}, when earlier rows have been handled. Give it in the first line too, as null.`,
      );
    }
    if (cells.length === 0) throw badFile(`There is no table in ${source}: it is empty.`);
    const format = byLine ? "JSON Lines" : "JSON";
    return assemble({ source, format, rows, cells, headings: named ? this.names : undefined, place }, this.options);
  }

  private readLines(end: number): void {
    for (const text of this.pending.slice(0, end).split("\n")) {
      if (text.trim() !== "") {
        this.lines.add(this.items.length, this.line);
        this.items.push(this.parse(text, `line ${this.line} of ${this.source}`));
        this.width ||= text.split(",").length;
        this.lastDataLine = this.line;
      } else if (this.line - this.lastDataLine > LIMITS.idleLines) {
        throw tooIdle(`up to line ${this.line} of ${this.source}`);
      }
      this.line++;
    }
    this.pending = this.pending.slice(end + 1);
  }

  private parse(text: string, place: string): unknown {
    try {
      return parseJson(text);
    } catch (error) {
      const lineAt = (_: string, at: string): string => ` at line ${text.slice(0, Number(at)).split("\n").length}`;
      const reason = (error as Error).message
        .replace(/(?: in JSON)? at position (\d+).*/, this.byLine ? () => "" : lineAt)
        .replace(/\s+/g, " ");
      throw badFile(`Cannot read ${place} as JSON: ${reason}. Correct it, or write one whole object a line.`, error);
    }
  }
}

/** Python writes NaN, which JSON lacks, and JSON.parse would round a long identifier: those that `isText` picks stay text. */
export function parseJson(text: string, isText = isCode): unknown {
  if (!/[:,[]\s*(?:-?\d{16}|NaN|-?Infinity)/.test(text)) return JSON.parse(text);
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*|NaN|-?Infinity/g;
  const kept = (token: string): boolean => token[0] === '"' || (/\d/.test(token) && !isText(token));
  return JSON.parse(text.replace(tokens, (token) => (kept(token) ? token : token === "NaN" ? "null" : `"${token}"`)));
}

function startsWithWholeLine(text: string): boolean | undefined {
  const start = text.trimStart();
  const end = start.indexOf("\n");
  if (end < 0 || start.slice(end).trim() === "") return undefined;
  try {
    parseJson(start.slice(0, end));
    return true;
  } catch {
    return false;
  }
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Rows as objects or lists, alone or wrapped in an object; or columns, as lists or keyed by row as pandas writes them. */
function columnsOf(
  value: unknown,
  source: string,
  place: (row: number) => string,
): { columns: NamedCells[]; named: boolean } {
  if (Array.isArray(value)) {
    if (!Array.isArray(value[0])) return { columns: spreadObjects(value, place), named: true };
    const named = value.length > 1 && value[0].every((cell) => typeof cell === "string");
    const columns = named
      ? transpose(value[0], value.slice(1), (row) => place(row + 1))
      : transpose(
          value[0].map((_, i) => i),
          value,
          place,
        );
    return { columns, named };
  }
  const object = value as Record<string, unknown>;
  if (Array.isArray(object.columns) && Array.isArray(object.data) && !isObject(object.data[0])) {
    const index =
      Array.isArray(object.index) && object.index.length === object.data.length ? spreadValues("", [object.index]) : [];
    return { columns: [...index, ...transpose(object.columns, object.data, place)], named: true };
  }
  const entries = Object.entries(object);
  const lists = entries.filter(([, list]) => Array.isArray(list) && isObject(list[0]));
  if (lists.length === 1) return columnsOf(lists[0][1], source, place);
  if (lists.length > 1) throw badFile(`There is more than one list of rows in ${source}. Keep one.`);
  if (entries.length > 0 && entries.every(([, column]) => isObject(column))) {
    const keys = [...new Set(entries.flatMap(([, column]) => Object.keys(column as object)))];
    checkSize(source, keys.length, entries.length);
    const outer = entries.map(([name]) => name);
    const inner = entries.map(([, row]) => row);
    const kinds = new Set(Object.values(inner[0] as object).flatMap((cell) => (cell === null ? [] : typeof cell)));
    const counts = (names: string[]): boolean => names.every((name) => /^\d+$/.test(name));
    // The outer keys name rows if they are the ones that count, or if what they hold is of mixed types.
    if (!counts(keys) && (counts(outer) || kinds.size > 1))
      return { columns: [...spreadValues("", [outer]), ...spreadObjects(inner, place)], named: true };
    const listed = (column: unknown): unknown[] => {
      const byKey = new Map(Object.entries(column as object));
      return keys.map((key) => byKey.get(key));
    };
    return {
      columns: [
        ...spreadValues("", [keys]),
        ...entries.flatMap(([name, column]) => spreadValues(name, [listed(column)])),
      ],
      named: true,
    };
  }
  if (!entries.every(([, column]) => Array.isArray(column))) return columnsOf([object], source, place);
  const columns = entries.flatMap(([name, column]) => spreadValues(name, [column as unknown[]]));
  const odd = columns.find(([, cells]) => cells.length !== columns[0][1].length);
  if (odd)
    throw badFile(
      `Columns ${shown(columns[0][0])} and ${shown(odd[0])} of ${source} differ in length. Give a value or null for every row.`,
    );
  return { columns, named: true };
}

function transpose(names: unknown[], rows: unknown[], place: (row: number) => string): NamedCells[] {
  const odd = rows.findIndex((row) => !Array.isArray(row) || row.length !== names.length);
  if (odd >= 0)
    throw badFile(`Expected a list of length ${names.length} at ${place(odd)}. Give every row the same columns.`);
  return names.flatMap((name, i) => spreadValues(String(name), [rows.map((row) => (row as unknown[])[i])]));
}
