import { format, interpolateRdBu, quantileSorted } from "d3";
import { NearkinError } from "../core/errors.js";
import { takeRows } from "../core/matrix.js";
import { checkChoice } from "../core/options.js";
import { sampleRows, seededRandom, sequence } from "../core/random.js";
import { counted } from "../core/words.js";
import { fitEncoder } from "../features/encoder.js";
import { nameColumn } from "../features/roles.js";
import { FEATURE_OPTIONS, selectFeatures } from "../features/select.js";
import type { Data, FeatureOptions } from "../features/types.js";
import { metricSpec } from "../metrics/catalog.js";
import { cdist } from "../metrics/pairwise.js";
import { rounded } from "../models/describe.js";
import { correlation } from "../scaling/covariance.js";
import { fitScaler, isColumnwise, SCALE_METHODS, type ScaleMethod } from "../scaling/scaler.js";
import { findColumn } from "../table/find.js";
import { classesOf, numberScale } from "./colors.js";
import { type ColorOptions, completeRows, numericColumns, type Target, tableToDraw, targetOf } from "./columns.js";
import { checkPictureOptions, figure, type Picture, type PictureOptions } from "./figure.js";
import { type Band, bandEach, heatmap } from "./heatmap.js";
import { rangeOf } from "./range.js";
import { scalingName } from "./scatter.js";

export interface DistanceOptions extends FeatureOptions, PictureOptions {
  /** Orders the rows: a column's name, or a value for each row. It is not among the columns compared. */
  by?: ColorOptions["color"];
  /** The column that names the rows. */
  id?: string;
}

export interface CorrelationOptions extends PictureOptions, Pick<FeatureOptions, "features" | "exclude"> {
  /** Adds the correlations after this scaling or whitening. */
  scale?: ScaleMethod;
}

/** A heat map has about this many pixels a side. */
const MOST_ROWS = 500;
const MOST_NAMED = 50;
const MOST_COLUMNS = 2000;

/** Every row's distance from every other, with the columns prepared as they are for a model. */
export function distancePlot(data: Data, options: DistanceOptions = {}): Picture {
  checkPictureOptions(options, [...FEATURE_OPTIONS, "by", "id"], "distancePlot");
  const table = tableToDraw(data);
  const target = targetOf(table, { color: options.by });
  const reserved = target ? [target.column] : [];
  const names = options.id === undefined ? nameColumn(table, reserved) : findColumn(table, options.id);
  const encoder = fitEncoder(
    selectFeatures(table, options, options.id === undefined || !names ? reserved : [...reserved, names]),
  );
  const { matrix, rows, filled } = encoder.training;

  const { classes, keys } = orderOf(target, table.rows);
  const order = sequence(rows.length).sort((a, b) => keys[rows[a]] - keys[rows[b]] || a - b);
  const shown = sampleRows(order.length, MOST_ROWS, seededRandom(1)).map((i) => order[i]);
  const sample = takeRows(matrix, shown);
  const distances = cdist(sample, sample, encoder.metric).data;
  const size = shown.length;
  const tableRows = Array.from(shown, (i) => rows[i]);

  const byName = size <= MOST_NAMED && (names !== undefined || !classes);
  const bands = byName
    ? bandEach(tableRows.map((row) => String(names?.cell(row) ?? row + 1)))
    : classes
      ? runsOf(tableRows.map((row) => classes[keys[row]] ?? "(no value)"))
      : [];
  const spec = metricSpec(encoder.metric);
  const metric = typeof spec === "function" ? "your own" : spec.name;
  const unit = typeof spec !== "function" && "unit" in spec && spec.unit ? `, ${spec.unit}` : "";
  // A few far rows would leave one end of the colours for all the others.
  const [, farthest] = rangeOf(distances);
  const usual = quantileSorted(distances.toSorted() as unknown as number[], 0.98) ?? 0;
  const top = usual > 0 && farthest > 1.5 * usual ? usual : farthest;
  const scale = numberScale(`${metric} distance${unit}`, [0, top || 1]);
  const axis = target ? `rows, ordered by ${target.column.name || "class"}` : "rows, in their own order";
  const scaling = encoder.scale === "none" ? "as they are" : `after ${scalingName(encoder.scale)}`;
  const notes = [
    `Measured on ${counted(encoder.features.length, "column")}, ${scaling}.`,
    size < rows.length && `This is an even sample of ${size} of the ${counted(rows.length, "row")}.`,
    top < farthest && `The last colour stands for the farthest 2% of pairs, up to ${rounded(farthest)}.`,
    filled > 0 && `Gaps were filled in ${counted(filled, "row")}.`,
    rows.length < table.rows && `Not shown: ${counted(table.rows - rows.length, "row")} that cannot be compared.`,
    distances.includes(Number.POSITIVE_INFINITY) && "Grey means that two rows share no column.",
  ].filter((note) => note !== false);
  const panel = heatmap({
    size,
    bands,
    scale,
    valueAt: (row, column) => distances[row * size + column],
    xTitle: axis,
    yTitle: axis,
  });
  return figure({ title: "Distances between rows", legend: scale.legend, panels: [panel], notes }, options);
}

/** Pearson's correlation of every pair of numeric columns. */
export function correlationPlot(data: Data, options: CorrelationOptions = {}): Picture {
  checkPictureOptions(options, ["features", "exclude", "scale"], "correlationPlot");
  const table = tableToDraw(data);
  const method = options.scale === undefined ? undefined : checkChoice(options.scale, SCALE_METHODS, "scale");
  const { features } = selectFeatures(table, { features: options.features, exclude: options.exclude });
  const columns = numericColumns(
    table,
    undefined,
    features.map(({ name }) => name),
  );
  const size = columns.length;
  if (size > MOST_COLUMNS) {
    throw new NearkinError(
      "TOO_LARGE",
      `${counted(size, "column")} are more than the ${MOST_COLUMNS} that can be drawn. Choose some as features.`,
    );
  }
  const { matrix } = completeRows(columns, sequence(table.rows));
  if (size < 2 || matrix.rows < 2) {
    throw new NearkinError(
      "BAD_SHAPE",
      `Correlations need 2 columns of numbers and 2 rows with no gap in them, but there are ${size} and ${matrix.rows}. Choose other features.`,
    );
  }
  const scale = numberScale("Pearson's correlation", [-1, 1], (t) => interpolateRdBu(1 - t));
  const names = columns.map(({ name }) => name);
  const after = method?.startsWith("pca") ? names.map((_, i) => `component ${i + 1}`) : names;
  const panels = (method ? [matrix, fitScaler(matrix, method).transform(matrix)] : [matrix]).map((values, side) => {
    const { data } = correlation(values);
    return heatmap({
      title: method && (side === 0 ? "Before" : `After ${scalingName(method)}`),
      size,
      bands: bandEach(side === 1 ? after : names),
      roomFor: [...names, ...after],
      scale,
      valueAt: (row, column) => data[row * size + column],
      textAt: (row, column) => format(".2f")(data[row * size + column]).replace("NaN", ""),
      longestText: "−0.00",
    });
  });
  const notes = [
    `Over ${counted(matrix.rows, "row")}${matrix.rows < table.rows ? ` with no gap, of ${table.rows}` : ""}.`,
  ];
  if (method && isColumnwise(method))
    notes.push("Scaling each column by itself changes no correlation; a whitening does.");
  return figure(
    { title: "Correlations between columns", legend: scale.legend, panels, notes, panelWidth: size > 6 ? 536 : 420 },
    options,
  );
}

/** A number to sort each row by, with gaps last. For classes it is an index into `classes`. */
function orderOf(target: Target | undefined, rows: number): { classes?: string[]; keys: Float64Array } {
  if (!target) return { keys: new Float64Array(rows) };
  if (target.task === "regression")
    return { keys: target.column.numbers().map((value) => (Number.isNaN(value) ? Number.MAX_VALUE : value)) };
  const { labels, codes } = target.column.categories();
  const classes = classesOf([labels]);
  const places = new Map(classes.map((label, i) => [label, i]));
  const placeOf = labels.map((label) => places.get(String(label)));
  return { classes, keys: new Float64Array(codes).map((code) => placeOf[code] ?? classes.length) };
}

function runsOf(labels: readonly string[]): Band[] {
  const starts = [...labels.keys()].filter((i) => i === 0 || labels[i] !== labels[i - 1]);
  return starts.map((start, i) => ({ label: labels[start], start, end: starts[i + 1] ?? labels.length }));
}
