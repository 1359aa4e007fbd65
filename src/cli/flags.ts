import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { FEATURE_OPTIONS } from "../features/select.js";
import type { FeatureOptions, Task } from "../features/types.js";
import type { ReadOptions } from "../io/types.js";
import type { Metric } from "../metrics/types.js";
import type { Ties, Weights } from "../models/types.js";

interface ModelFlags extends FeatureOptions {
  target?: string;
  k?: number;
  weights?: Weights;
  ties?: Ties;
  task?: Task;
  id?: string;
}

/** What can differ between two files of one command. */
const PER_FILE = ["sheet", "encoding", "separator", "decimal", "header"] as const;

/** Values by the full path of their file, and under "" for every other file. */
type PerFile = { [Name in (typeof PER_FILE)[number]]?: Map<string, ReadOptions[Name]> };

/** The shared flags, parsed. The library checks the values that it is given, so that each check is written once. */
export interface Flags extends ModelFlags, Omit<PerFile, "header">, Pick<ReadOptions, "na" | "notNa" | "text"> {
  header?: PerFile["header"] | false;
  skipBadRows?: boolean;
  threads?: number;
  seed?: number;
  output?: string;
  json?: boolean;
}

type Parser = (text: string, previous: never) => unknown;
type Definition = [flags: string, description: string, parse?: Parser];

const SEPARATORS = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
  ["comma", ","],
  ["semicolon", ";"],
]);
const DECIMALS = new Map([
  ["point", "."],
  ["comma", ","],
  [".", "."],
  [",", ","],
]);
const LONGEST_RANGE = 1_000_000;

const FLAGS = {
  target: ["-t, --target <column>", "the column to predict"],
  features: ["--features <columns>", "the columns to compare, as a,b or 2..9 (default: all that are of use)", nameList],
  exclude: ["--exclude <columns>", "columns not to compare", nameList],
  k: ["-k <count>", "how many neighbours", wholeNumber(1)],
  metric: [
    "--metric <name>",
    "euclidean (default), manhattan, minkowski:P, cosine, mahalanobis, braycurtis, jaccard, gower, …",
    metric,
  ],
  scale: [
    "--scale <method>",
    "standard, minmax, robust, zca, pca, cholesky, zca-cor, pca-cor or none (default: what suits the metric)",
  ],
  weights: ["--weights <rule>", "how neighbours vote: uniform or distance"],
  ties: ["--ties <rule>", "rows tied at the k-th place: share (default) or first"],
  missing: ["--missing <rule>", "rows with gaps: fill (default), drop or error"],
  task: ["--task <task>", "classification or regression (default: told from the target)"],
  lat: ["--lat <column>", "latitude in degrees, to compare by position on Earth"],
  lon: ["--lon <column>", "longitude in degrees"],
  ra: ["--ra <column>", "right ascension, to compare by position on the sky"],
  dec: ["--dec <column>", "declination"],
  unit: ["--unit <unit>", "of distances between positions: km, m, mi, deg, arcmin, arcsec or rad"],
  id: ["--id <column>", "the column that names the rows"],
  threads: ["--threads <count>", "the most threads to use (default: one a core)", wholeNumber(1)],
  seed: ["--seed <number>", "another seed for the random choices", wholeNumber(0)],
  output: ["-o, --output <file>", "write to this file, not to standard output"],
  json: ["--json", "write JSON"],
  sheet: ["--sheet <sheet>", "a workbook's sheet, by name or position", perFile(String)],
  encoding: ["--encoding <name>", "such as windows-1252 or utf-16 (default: utf-8)", perFile(String)],
  separator: ["--separator <mark>", "what stands between cells, such as ';', tab or space", perFile(separator)],
  decimal: ["--decimal <mark>", "point or comma", perFile(decimalMark)],
  header: ["--header <line>", "the line that holds the column names, or none", perFile(headerLine)],
  noHeader: ["--no-header", "the first row is data"],
  na: ["--na <text>", "another spelling of a gap, such as -999 (can be repeated)", repeated],
  notNa: ["--not-na <text>", "a usual spelling of a gap that is a label here, such as NA", repeated],
  text: ["--text <columns>", "columns to read as labels, whatever they look like", nameList],
  skipBadRows: ["--skip-bad-rows", "leave out rows of the wrong width, and name them"],
} satisfies Record<string, Definition>;

type FlagName = keyof typeof FLAGS;

export const FEATURE_FLAGS = FEATURE_OPTIONS;
export const MODEL_FLAGS = ["target", "task", "k", "weights", "ties", "id", ...FEATURE_FLAGS] as const;
const FOR_ALL_FILES = ["na", "notNa", "text"] as const;
export const READ_FLAGS = [...PER_FILE, "noHeader", ...FOR_ALL_FILES, "skipBadRows"] as const;

export function addFlags(command: Command, ...names: FlagName[]): Command {
  for (const name of names) {
    const [flags, description, parse]: Definition = FLAGS[name];
    const option = command.createOption(flags, description);
    if (parse) option.argParser(parse as (text: string, previous: unknown) => unknown);
    if ((READ_FLAGS as readonly string[]).includes(name))
      option.helpGroup("Reading files (seldom needed; FILE=VALUE sets any of the first five for one file):");
    command.addOption(option);
  }
  return command;
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText("after", `\nExample${examples.length > 1 ? "s" : ""}:\n  ${examples.join("\n  ")}`);
}

export function featureOptions(flags: Flags): FeatureOptions {
  return given(flags, FEATURE_FLAGS);
}

export function modelOptions(flags: Flags): ModelFlags {
  return given(flags, MODEL_FLAGS);
}

export function readOptions(flags: Flags, path: string): ReadOptions {
  const own = PER_FILE.map((name) => {
    const values = flags[name];
    return [name, values && (values.get(resolve(path)) ?? values.get(""))];
  });
  return { ...given(flags, FOR_ALL_FILES), ...Object.fromEntries(own) };
}

/** Advice to use a flag would otherwise lead to misreading the command's other file. */
export function oneFileAdvice(message: string, files: readonly string[]): string {
  const flag = PER_FILE.find((name) => message.includes(`--${name}`));
  const [file] = files.filter((path) => message.includes(` ${path}`)).sort((a, b) => b.length - a.length);
  return flag && file && files.length > 1 ? ` For this file alone, write --${flag} ${file}=VALUE.` : "";
}

function given<Name extends keyof Flags>(flags: Flags, names: readonly Name[]): Pick<Flags, Name> {
  return Object.fromEntries(
    names.filter((name) => flags[name] !== undefined).map((name) => [name, flags[name]]),
  ) as Pick<Flags, Name>;
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function realNumber(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number, such as 0.5.");
}

/** `a,b`, a range of positions or years such as `2..9`, or `"a, b"` for a name with a comma. The flag can be repeated. */
export function nameList(text: string, previous: string[] = []): string[] {
  const names = [...text.matchAll(/\s*"([^"]*)"\s*|[^,]+/g)].flatMap(([whole, quoted]) => {
    const [, from, to] = /^(\d+)\.\.(\d+)$/.exec(whole.trim())?.map(Number) ?? [];
    if (to >= from && to - from < LONGEST_RANGE)
      return Array.from({ length: to - from + 1 }, (_, i) => String(from + i));
    return quoted ?? (whole.trim() || []);
  });
  if (names.length === 0) throw new InvalidArgumentError("Name at least one column.");
  return [...previous, ...names];
}

/** `VALUE` is for every file, and `FILE=VALUE` for that one. */
function perFile(parse: (text: string) => unknown): Parser {
  return (text, previous?: Map<string, unknown> | false) => {
    const [, file, value] = /^(.+)=(.+)$/s.exec(text) ?? [];
    const own = file !== undefined && (file === "-" || existsSync(file));
    const values = new Map(previous === false ? [["", false]] : previous);
    return own ? values.set(resolve(file), parse(value)) : values.set("", parse(text));
  };
}

function headerLine(text: string): number | false {
  return text === "none" ? false : wholeNumber(1)(text);
}

function repeated(text: string, previous: string[] = []): string[] {
  return [...previous, text.trim()];
}

function metric(text: string): Metric {
  const [name, p] = text.toLowerCase().split(/:(?:p=)?/);
  if (name !== "minkowski") return text.toLowerCase() as Metric;
  const power = /^inf(inity)?$/.test(p) ? Number.POSITIVE_INFINITY : Number(p);
  if (power > 0) return { name, p: power };
  throw new InvalidArgumentError("Give Minkowski's p, above 0, after a colon: minkowski:3 or minkowski:inf.");
}

function separator(text: string): string {
  if (/^[^\r\n"]+$/.test(text)) return SEPARATORS.get(text) ?? text;
  throw new InvalidArgumentError("Give a mark such as ';', or tab or space.");
}

function decimalMark(text: string): string {
  const mark = DECIMALS.get(text);
  if (mark) return mark;
  throw new InvalidArgumentError("Give point or comma.");
}
