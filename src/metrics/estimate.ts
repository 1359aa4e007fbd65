import type { Matrix } from "../core/matrix.js";
import { ONE_THREAD } from "../engine/columns.js";
import { covariance } from "../scaling/covariance.js";
import { estimatedSetting, metricSpec } from "./catalog.js";
import { estimatedRanges, estimatedVariances } from "./column-spreads.js";
import type { Metric, MetricSpec } from "./types.js";

/** The metric with what it would estimate from these rows written out, so that it means the same on any others. */
export function settleMetric(metric: Metric, rows: Matrix, work = ONE_THREAD): Metric {
  const spec = metricSpec(metric);
  const setting = estimatedSetting(spec);
  if (setting === undefined) return spec;
  const spreads = setting === "ranges" ? estimatedRanges : estimatedVariances;
  return { ...(spec as MetricSpec), [setting]: setting === "covariance" ? covariance(rows, work) : spreads(rows) };
}
