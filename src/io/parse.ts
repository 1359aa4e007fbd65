import { NearkinError } from "../core/errors.js";
import { checkChoice, checkCount, checkOptions } from "../core/options.js";
import { shown } from "../core/words.js";
import { DelimitedReader } from "./delimited.js";
import { JsonReader, looksLikeJson } from "./json.js";
import { badFile, checkSize } from "./limits.js";
import { readNpyHeader } from "./npy.js";
import type { FileTable, ReadOptions, TextReader } from "./types.js";

const OPTIONS = [
  "encoding",
  "sheet",
  "separator",
  "decimal",
  "header",
  "na",
  "notNa",
  "text",
  "badRows",
  "keepEmptyRows",
  "name",
];
const SIGNATURES = {
  gzip: "\x1f\x8b",
  xlsx: "PK\x03\x04",
  Parquet: "PAR1",
  npy: "\x93NUMPY",
  "an old or password-protected Excel workbook": "\xd0\xcf\x11\xe0",
  "a nearkin model": "NEARKIN\0",
  "a PDF document": "%PDF-",
  "an HDF5 file": "\x89HDF",
  "a FITS file": "SIMPLE  =",
  "an Arrow file": "ARROW1",
  "an xz archive": "\xfd7zXZ",
  "a Zstandard archive": "\x28\xb5\x2f\xfd",
};
/** Text is handled in pieces small enough for their cells to die young. */
export const PIECE = 2 ** 14;

export function checkReadOptions(options: ReadOptions, call: string): void {
  checkOptions(options, OPTIONS, call);
  const { separator, decimal, header, badRows } = options;
  if (decimal !== undefined) checkChoice(decimal, [".", ","], "decimal mark");
  if (badRows !== undefined) checkChoice(badRows, ["error", "skip", "skip-rare"], "badRows");
  if (header !== undefined && header !== false) checkCount(header, "header");
  if (separator !== undefined && !(typeof separator === "string" && /^[^\r\n"]+$/.test(separator))) {
    throw new NearkinError("BAD_OPTION", `The separator cannot be ${shown(separator)}. Give one such as ";".`);
  }
  for (const name of ["na", "notNa", "text"] as const) {
    const list = options[name] ?? [];
    if (!Array.isArray(list) || list.some((item) => typeof item !== "string")) {
      throw new NearkinError("BAD_OPTION", `${name} must be an array of strings, not ${shown(list)}.`);
    }
  }
}

/** What a file's first bytes say it is, whatever its name. */
export function formatOf(head: Uint8Array): keyof typeof SIGNATURES | "text" {
  const start = String.fromCharCode(...head.subarray(0, 10));
  const formats = Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[];
  // A header can start with PAR1, but goes on in letters.
  const format = formats.find((name) => start.startsWith(SIGNATURES[name]));
  return format === undefined || (format === "Parquet" && head[4] >= 32) ? "text" : format;
}

export function unsupported(source: string, format: string): Error {
  return badFile(`Cannot read ${source}, which is ${format}. Save the table as CSV or xlsx.`);
}

/** Reads delimited text, JSON or .npy that is already in memory. It needs nothing from Node. */
export function parseTable(content: Uint8Array | string, options: ReadOptions = {}): FileTable {
  checkReadOptions(options, "parseTable");
  const { name = "the text" } = options;
  if (typeof content !== "string" && !ArrayBuffer.isView(content)) {
    throw new NearkinError("BAD_OPTION", `parseTable takes a string or a Uint8Array, not ${shown(content)}.`);
  }
  const format = typeof content === "string" ? "text" : formatOf(content);
  if (format === "npy") {
    const bytes = content as Uint8Array;
    const { start, rows, table } = readNpyHeader(bytes, bytes.length, name);
    return table(bytes.subarray(start), 0, rows, options);
  }
  if (format !== "text")
    throw badFile(`Cannot read ${name} here, as it is not plain text (${format}). Save the table as CSV.`);
  const reader = new AnyTextReader(name, options);
  for (let at = 0; at < content.length; at += PIECE) reader.push(content.slice(at, at + PIECE));
  reader.end();
  return reader.take();
}

/** Decodes bytes, and hands the text to the reader that its first characters call for. */
export class AnyTextReader implements TextReader {
  private readonly source: string;
  private readonly options: ReadOptions;
  private readonly decoder: TextDecoder;
  private reader?: TextReader;

  constructor(source: string, options: ReadOptions) {
    this.source = source;
    this.options = options;
    try {
      this.decoder = new TextDecoder(options.encoding, { fatal: true });
    } catch {
      throw new NearkinError(
        "BAD_OPTION",
        `Unknown encoding ${shown(options.encoding)}. Give --encoding one such as windows-1252 or utf-16.`,
      );
    }
  }

  get waiting(): TextReader["waiting"] {
    return this.reader?.waiting ?? { rows: 0, cells: 0 };
  }

  push(piece: Uint8Array | string): void {
    let text = typeof piece === "string" ? piece : this.decode(piece);
    if (text.includes("\0")) throw this.undecodable(", since it holds zero bytes");
    if (!this.reader) {
      text = text.replace(/^\uFEFF+/, "");
      const json = looksLikeJson(text) && !this.options.separator;
      this.reader = new (json ? JsonReader : DelimitedReader)(this.source, this.options);
    }
    this.reader.push(text);
    checkSize(this.source, this.waiting.cells, 1);
  }

  end(): void {
    this.push(this.decode());
    this.reader?.end();
  }

  take(): FileTable {
    return (this.reader as TextReader).take();
  }

  private decode(bytes?: Uint8Array): string {
    try {
      return this.decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw this.undecodable();
    }
  }

  private undecodable(why = ""): Error {
    return badFile(
      `Cannot read ${this.source} as ${this.decoder.encoding.toUpperCase()} text${why}. Name its encoding with --encoding: windows-1252 for CSV from Excel on Windows, utf-16 for its "Unicode Text".`,
    );
  }
}
