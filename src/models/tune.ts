import { rowOf } from "../core/matrix.js";
import type { Selection } from "../features/types.js";
import { metricFamily } from "../metrics/catalog.js";
import type { MetricName } from "../metrics/types.js";
import type { Problem } from "./problem.js";

type Scale = Selection["scale"];

/** Whitening needs a covariance, which is noise unless there are several rows for each column. */
const ROWS_A_COLUMN = 5;

/** The metrics and scalings that suit the columns, the default first. Whichever of the two was given is kept. */
export function tuningCandidates({ selection, options, known }: Problem): Selection[] {
  const family = metricFamily(selection.metric);
  const scales = options.scale ? [options.scale] : scalesFor(selection, known.length);
  if (options.metric !== undefined || family === "position") {
    return family === "numeric" || family === "custom" ? scales.map((scale) => ({ ...selection, scale })) : [selection];
  }
  const scaled = scales.flatMap((scale) =>
    (["euclidean", "manhattan"] as const).map((metric) => ({ ...selection, metric, scale })),
  );
  if (!scales.includes("none")) return scaled;
  return [
    ...scaled,
    ...unscaledMetricsFor(selection).map((metric) => ({ ...selection, metric, scale: "none" as const })),
  ];
}

function scalesFor({ features }: Selection, rows: number): Scale[] {
  const numbers = features.filter(({ kind }) => kind === "number").length;
  const scales: Scale[] = ["standard", "minmax", "robust", "none"];
  if (numbers === 0) return ["standard", "none"];
  return numbers > 1 && rows >= ROWS_A_COLUMN * features.length ? [...scales, "zca"] : scales;
}

function unscaledMetricsFor({ features, values }: Selection): MetricName[] {
  if (features.some(({ kind }) => kind === "category")) return ["gower"];
  if (features.length < 3) return [];
  const all = (test: (value: number) => boolean): boolean =>
    values.data.every((value) => Number.isNaN(value) || test(value));
  if (all((value) => value === 0 || value === 1)) return values.data.includes(0) ? ["jaccard"] : [];
  // A row of zeros has no direction and no composition.
  for (let row = 0; row < values.rows; row++) if (!rowOf(values, row).some(Boolean)) return [];
  return all((value) => value >= 0) ? ["cosine", "braycurtis"] : ["cosine"];
}
