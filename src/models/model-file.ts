import { NearkinError } from "../core/errors.js";
import { shown } from "../core/words.js";
import { restoreEncoder } from "../features/encoder.js";
import type { Cell } from "../table/table.js";
import { WEIGHTS } from "./choose-k.js";
import { damaged, pack, unpack } from "./container.js";
import { restoreModel } from "./fit.js";
import { createTally } from "./learn.js";
import { FittedModel, type ModelState } from "./model.js";
import { AGGREGATES, TIES } from "./options.js";
import { LARGEST_TARGET } from "./problem.js";
import type { Aggregate, Classifier, Model, Regressor, Ties, Weights } from "./types.js";

/** Files hold this for good: a later version may add a field, but none may change its meaning. */
interface Header {
  target: string;
  classes: readonly Cell[];
  aggregate: Aggregate | null;
  k: number;
  weights: Weights;
  ties: Ties;
  /** Null where no row is far. */
  farDistance: number | null;
  coverageK: number;
  /** The numbers are `rows` targets, `rows` row numbers, `scores` calibration scores, and the rest the encoder's. */
  rows: number;
  scores: number;
  encoder: object;
  notes: string[];
  /** By training row; "" for a row with no name, and null if none has one. */
  names: string[] | null;
}

/** The model as bytes. They hold its training rows, so share them only with those who may see the data. */
export function saveModel(model: Classifier<unknown, never> | Regressor<never>): Uint8Array {
  if (!(model instanceof FittedModel)) {
    throw new NearkinError("BAD_OPTION", `saveModel takes a fitted or loaded model, not ${shown(model)}.`);
  }
  const { settings, values } = model.state.encoder.save();
  model.settle(true, {});
  const { target, classes, targets, sourceRows, calibration, farDistance, notes, nameOf } =
    model.state as Required<ModelState>;
  if (!classes.every(isLabel)) {
    throw new NearkinError("BAD_VALUE", "A class that is an infinite number cannot be saved. Give it as text.");
  }
  let names: string[] | null = null;
  for (let row = 0; row < targets.length; row++) {
    const name = nameOf(row);
    if (!name) continue;
    names ??= new Array<string>(targets.length).fill("");
    names[row] = name;
  }
  const header: Header = {
    target,
    classes,
    aggregate: model.task === "regression" ? model.aggregate : null,
    k: model.k,
    weights: model.weights,
    ties: model.ties,
    farDistance: Number.isFinite(farDistance) ? farDistance : null,
    coverageK: calibration.k,
    rows: targets.length,
    scores: calibration.scores.length,
    encoder: settings,
    notes,
    names,
  };
  return pack(header, [targets, sourceRows, calibration.scores, values]);
}

/** The model that `saveModel` was given. Its `task` says which kind it is. */
export function loadModel(bytes: Uint8Array | ArrayBuffer): Model {
  const kind = bytes?.[Symbol.toStringTag];
  if (kind !== "Uint8Array" && kind !== "ArrayBuffer") {
    throw new NearkinError("BAD_OPTION", `loadModel takes the bytes of a model file, not ${shown(bytes)}.`);
  }
  const { header, numbers } = unpack(ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes));
  try {
    return restoreModel(readState(checkHeader(header), numbers));
  } catch (error) {
    // The parts check themselves, in words meant for a caller's options.
    throw error instanceof NearkinError && error.code === "BAD_FILE" ? error : damaged("settings", error);
  }
}

function checkHeader(value: unknown): Header {
  const header = value as Header;
  const { target, classes, aggregate, k, weights, ties, farDistance, coverageK, rows, scores, notes, names } = header;
  const isWithin = (count: number, least: number, most: number): boolean =>
    Number.isInteger(count) && count >= least && count <= most;
  const isTextList = (list: unknown[]): boolean =>
    Array.isArray(list) && list.every((item) => typeof item === "string");
  const checks = {
    sizes: isWithin(rows, 1, 2 ** 31) && isWithin(scores, 0, rows),
    k: isWithin(k, 1, rows) && isWithin(coverageK, 1, rows),
    classes: Array.isArray(classes) && classes.every(isLabel) && new Set(classes).size === classes.length,
    "voting rules":
      WEIGHTS.includes(weights) &&
      TIES.includes(ties) &&
      (aggregate === null ? classes.length > 0 : AGGREGATES.includes(aggregate) && classes.length === 0),
    "far distance": farDistance === null || (typeof farDistance === "number" && farDistance >= 0),
    names:
      isTextList([target]) && isTextList(notes) && (names === null || (isTextList(names) && names.length === rows)),
  };
  for (const [part, holds] of Object.entries(checks)) if (!holds) throw damaged(part);
  return header;
}

function readState(header: Header, numbers: Float64Array): ModelState {
  const { target, classes, k, weights, ties, rows, notes, names } = header;
  const valuesStart = 2 * rows + header.scores;
  if (valuesStart > numbers.length) throw damaged("sizes");
  const targets = numbers.subarray(0, rows);
  const sourceRows = numbers.subarray(rows, 2 * rows);
  const scores = numbers.subarray(2 * rows, valuesStart);
  const isIndex = (value: number, count: number): boolean => Number.isInteger(value) && value >= 0 && value < count;
  for (let row = 0; row < rows; row++) {
    const value = targets[row];
    if (!(classes.length > 0 ? isIndex(value, classes.length) : Math.abs(value) <= LARGEST_TARGET))
      throw damaged("targets");
    if (!isIndex(sourceRows[row], 2 ** 31)) throw damaged("row numbers");
  }
  if (scores.some((score, i) => !(score >= (scores[i - 1] ?? 0)))) throw damaged("calibration scores");
  const encoder = restoreEncoder({ settings: header.encoder, values: numbers.subarray(valuesStart) });
  if (encoder.training.matrix.rows !== rows) throw damaged("training rows");
  const aggregate = header.aggregate ?? undefined;
  return {
    encoder,
    targets,
    tally: createTally(encoder.training, targets, encoder, classes.length, { ties, aggregate }),
    k,
    weights,
    target,
    classes,
    aggregate,
    notes,
    sourceRows: new Int32Array(sourceRows),
    nameOf: (row) => names?.[row] || undefined,
    farDistance: header.farDistance ?? Number.POSITIVE_INFINITY,
    calibration: { k: header.coverageK, scores },
  };
}

function isLabel(label: unknown): boolean {
  return typeof label === "string" || typeof label === "boolean" || Number.isFinite(label);
}
