import { type Command, InvalidArgumentError } from "commander";
import { NearkinError } from "../core/errors.js";
import { shown } from "../core/words.js";
import { openSource, type Source } from "../io/source.js";
import { isModelFile } from "../models/container.js";
import type { EvaluateOptions } from "../models/evaluate.js";
import { fitModel } from "../models/fit.js";
import { loadModel } from "../models/model-file.js";
import type { FitOptions } from "../models/options.js";
import type { Aggregate, Model } from "../models/types.js";
import { findColumn } from "../table/find.js";
import type { Table } from "../table/table.js";
import { addFlags, type Flags, MODEL_FLAGS, modelOptions } from "./flags.js";
import { readReference } from "./input.js";
import { note, workOptions } from "./messages.js";

export interface FitFlags extends Flags {
  aggregate?: Aggregate;
  tune?: boolean;
  group?: string;
}

export interface ValidationFlags extends FitFlags {
  cv?: number | "loo";
  test?: string;
}

export function addValidationFlags(command: Command): Command {
  command
    .option("--cv <folds>", "how many folds (default: 10), or loo to leave out one row or group at a time", folds)
    .option("--test <file>", "score these rows, in place of folds");
  return addFlags(command, "seed");
}

export function addFitFlags(command: Command): Command {
  return addFlags(command, ...MODEL_FLAGS)
    .option("--aggregate <rule>", "for regression: mean (default) or median")
    .option("--group <column>", "hold out rows with the same value, such as one animal's, together")
    .option("--tune", "also compare distances and scalings, and use the best");
}

export function fitOptions(table: Table, flags: FitFlags): FitOptions & { target: string } {
  const { target, aggregate, group, tune } = flags;
  if (target !== undefined) return { ...modelOptions(flags), target, aggregate, group, tune };
  const example = table.headerless ? "1" : table.columns.at(-1)?.name;
  throw new NearkinError("BAD_OPTION", `Name the column to predict with --target, as in --target ${shown(example)}.`);
}

/** The options for `evaluate`, with the test file read. */
export async function evaluateOptions(
  table: Table,
  flags: ValidationFlags,
): Promise<Omit<EvaluateOptions, "rules"> & { target: string; test?: Table }> {
  const { cv, seed, test } = flags;
  const options = { ...fitOptions(table, flags), cv, seed };
  return test === undefined ? options : { ...options, test: await readReference(test, flags) };
}

/** Fits a model, and says what it used and chose. */
export function fitTable(table: Table, flags: FitFlags): Model {
  const model = fitModel(table, { ...fitOptions(table, flags), ...workOptions(flags, "Choosing k") });
  note(...model.notes);
  return model;
}

/** The model in a file, or one fitted on the table in it. `columns` are the features unless the flags choose them. */
export async function modelFrom(path: string, flags: FitFlags, columns?: string[]): Promise<Model> {
  const source = await openSource(path);
  if (isModelFile(source.head)) return readModel(source, flags);
  const table = await readReference(source, flags);
  // A fault in the target comes first: with the wrong file, every column would be unknown too.
  findColumn(table, fitOptions(table, flags).target);
  const byPosition = (flags.lat ?? flags.lon ?? flags.ra ?? flags.dec) !== undefined;
  const features = flags.features ?? (byPosition ? undefined : columns?.map((name) => findColumn(table, name).name));
  return fitTable(table, { ...flags, features });
}

async function readModel(source: Source, flags: FitFlags): Promise<Model> {
  const bytes = await source.bytes();
  let model: Model;
  try {
    model = loadModel(bytes);
  } catch (error) {
    throw new NearkinError("BAD_FILE", `Cannot use ${source.name}. ${(error as Error).message}`, { cause: error });
  }
  const fixed = [...MODEL_FLAGS, "aggregate", "group", "tune"] as const;
  const changed = fixed.find((name) => flags[name] !== undefined && flags[name] !== model[name as keyof Model]);
  if (changed) {
    throw new NearkinError(
      "BAD_OPTION",
      `${source.name} is a fitted model, so ${changed === "k" ? "-k" : `--${changed}`} cannot change it. Leave that out, or fit again from the data.`,
    );
  }
  note(...model.notes);
  return model;
}

/** Reads `--at a=1,b=2`. A comma that no name and equals sign follow is part of a value. */
export function point(text: string, previous = new Map<string, string>()): Map<string, string> {
  for (const pair of text.split(/,(?=[^,=]*=)/)) {
    const [, name, value] = /^\s*([^=]*[^=\s])\s*=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new InvalidArgumentError("Give each column's name and value, as in length=45,width=211.");
    if (previous.has(name)) throw new InvalidArgumentError(`Give ${name} once. For several points, use a file.`);
    previous.set(name, value.trim());
  }
  return previous;
}

function folds(text: string): number | "loo" {
  if (text.toLowerCase() === "loo") return "loo";
  if (/^\d+$/.test(text) && Number(text) >= 2) return Number(text);
  throw new InvalidArgumentError("Give a number of folds, 2 or more, or loo.");
}
