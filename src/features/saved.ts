import { NearkinError } from "../core/errors.js";
import { checkValues, type Matrix, rowOf } from "../core/matrix.js";
import { metricSpec } from "../metrics/catalog.js";
import type { Metric } from "../metrics/types.js";
import { COLUMNWISE_METHODS } from "../scaling/columnwise.js";
import { restoreScaler, SCALE_METHODS, type ScalerState } from "../scaling/scaler.js";
import type { EncoderState } from "./encoder.js";
import type { FillSettings } from "./fill.js";
import { gapPlaces } from "./gaps.js";
import { MISSING_RULES } from "./select.js";
import { Space } from "./space.js";
import { FEATURE_KINDS, type Feature, type SavedEncoder } from "./types.js";

/** Saved models hold this, so a field may be added but none may change its meaning. */
interface Settings extends Pick<EncoderState, "scale" | "missing" | "layouts"> {
  features: readonly Feature[];
  /** The saved values are this many training rows, one value a feature, and then one fill for each NaN among those. */
  rows: number;
  /** Minkowski's p is the text "Infinity" where it is that. */
  metric: Record<string, unknown>;
  hot: number;
  scaler: ScalerState | null;
  fill: FillSettings | null;
}

export function saveState({ space, metric, scale, missing, layouts, fill, values, fills }: EncoderState): SavedEncoder {
  const spec = metricSpec(metric);
  if (typeof spec === "function") {
    throw new NearkinError(
      "BAD_OPTION",
      "A model with your own distance function cannot be saved, since a saved model holds no code. Use a named metric, or keep the data and fit again.",
    );
  }
  const settings: Settings = {
    features: space.features,
    rows: values.rows,
    metric: JSON.parse(JSON.stringify(spec, plainly)),
    scale,
    scaler: space.scaler?.toJSON() ?? null,
    hot: space.hot,
    missing,
    fill: fill ?? null,
    layouts,
  };
  const all = new Float64Array(values.data.length + fills.length);
  all.set(values.data);
  all.set(fills, values.data.length);
  return { settings, values: all };
}

function plainly(_key: string, value: unknown): unknown {
  if (value === Number.POSITIVE_INFINITY) return "Infinity";
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  const matrix = value as Matrix | undefined;
  if (ArrayBuffer.isView(matrix?.data)) return Array.from({ length: matrix.rows }, (_, row) => rowOf(matrix, row));
  return value;
}

export function loadState(saved: SavedEncoder): EncoderState {
  const { features, rows, metric, scale, scaler, hot, missing, fill, layouts } = (saved.settings ?? {}) as Settings;
  expect(Array.isArray(features) && features.length > 0 && features.every(isFeature), "features");
  expect(Array.isArray(layouts) && layouts.every(isTextList), "column names");
  expect(MISSING_RULES.includes(missing) && (fill === null || isFill(fill)), "rule for gaps");
  expect((scale === "none" || SCALE_METHODS.includes(scale)) && Number.isFinite(hot) && hot >= 0, "scaling");
  const space = new Space(features, hot, scaler === null ? undefined : restoreScaler(scaler));
  expect(!space.scaler || space.scaler.columns === features.filter(({ labels }) => !labels).length, "scaling");

  const columns = features.length;
  expect(Number.isInteger(rows) && rows >= 0 && rows * columns <= saved.values.length, "training rows");
  const values = { data: saved.values.subarray(0, rows * columns), rows, columns };
  const fills = saved.values.subarray(rows * columns);
  checkValues(values, "the saved training rows", { gaps: true });
  expect(fills.length === (fill ? gapPlaces(values).length : 0) && fills.every(Number.isFinite), "filled values");

  expect(typeof metric === "object" && metric !== null, "metric");
  const spec = metricSpec((metric.p === "Infinity" ? { ...metric, p: Number.POSITIVE_INFINITY } : metric) as Metric);
  return { space, metric: spec, scale, missing, layouts, fill: fill ?? undefined, values, fills };
}

function isFeature(feature: Feature): boolean {
  if (typeof feature?.name !== "string" || !FEATURE_KINDS.includes(feature.kind)) return false;
  const { kind, labels } = feature;
  return kind === "category" ? isTextList(labels) && labels.length > 0 : labels === undefined;
}

function isFill(fill: FillSettings | undefined): boolean {
  return !!fill && Number.isInteger(fill.k) && fill.k > 0 && [...COLUMNWISE_METHODS, "none"].includes(fill.scale);
}

function isTextList(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((item) => typeof item === "string");
}

function expect(holds: boolean, part: string): void {
  if (!holds) throw new NearkinError("BAD_FILE", `The saved model is damaged in its ${part}. Fit and save it again.`);
}
