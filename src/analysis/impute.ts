import { type Float64Matrix, type Rows, takeRows } from "../core/matrix.js";
import { checkChoice, checkOptions, WORK_OPTIONS, type WorkOptions } from "../core/options.js";
import { sequence } from "../core/random.js";
import { counted, listed } from "../core/words.js";
import { asTable, matrixBehind } from "../features/data.js";
import { FILL_NEIGHBORS, GapFiller } from "../features/fill.js";
import { gapPatterns, gapPlaces, rowsOf } from "../features/gaps.js";
import { describeSelection, selectFeatures } from "../features/select.js";
import { keepRows } from "../features/space.js";
import type { Data, Feature, FeatureOptions } from "../features/types.js";
import { COLUMNWISE_METHODS, type ColumnwiseMethod } from "../scaling/columnwise.js";
import { isTable } from "../table/build.js";
import { CellColumn } from "../table/cell-column.js";
import { findColumn } from "../table/find.js";
import type { Cell, Column, Table } from "../table/table.js";
import { type AnalysisOptions, neighborCount, workOf } from "./prepare.js";

export interface ImputeOptions extends Pick<FeatureOptions, "features" | "exclude">, WorkOptions {
  id?: AnalysisOptions["id"];
  /** How many of the nearest rows decide a value. The default is 5. */
  k?: number;
  /** How the columns are weighed in finding those rows. The default is "standard". */
  scale?: ColumnwiseMethod | "none";
}

export interface Imputation<Filled> {
  /** A copy of the data, with every row and column, and the gaps filled where they could be. */
  data: Filled;
  /** Each column that had gaps: how many were filled, and how many are left and why. */
  columns: { name: string; filled: number; left: number; reason?: string }[];
  /** The columns that were compared and filled. */
  features: string[];
  /** Sentences for a reader. */
  notes: string[];
}

/** Fills each gap with the mean, or the commonest category, of the nearest rows that have that column. */
export function impute(data: Rows, options?: ImputeOptions): Imputation<Float64Matrix>;
export function impute(data: Table, options?: ImputeOptions): Imputation<Table>;
export function impute<Row extends object>(data: readonly Row[], options?: ImputeOptions): Imputation<Row[]>;
export function impute(data: Data, options: ImputeOptions = {}): Imputation<Data> {
  const table = asTable(data, "the data");
  const { fills, ...report } = findFills(table, options);
  if (isTable(data)) return { data: filledTable(table, fills), ...report };
  const matrix = matrixBehind(table);
  const filled = matrix ? takeRows(matrix, sequence(matrix.rows)) : (data as object[]).map((row) => ({ ...row }));
  table.columns.forEach((column, position) => {
    for (const [row, value] of fills.get(column) ?? []) {
      // A computed key, unlike an assignment, also sets a column that is called __proto__.
      if (Array.isArray(filled)) filled[row] = { ...filled[row], [column.name]: value };
      else filled.data[row * filled.columns + position] = value as number;
    }
  });
  return { data: filled, ...report };
}

/** For each column, the value for each row that gets one. */
type Fills = Map<Column, Map<number, Cell>>;

export function findFills(table: Table, options: ImputeOptions): Omit<Imputation<unknown>, "data"> & { fills: Fills } {
  checkOptions(options, ["k", "scale", "features", "exclude", "id", ...WORK_OPTIONS], "impute");
  const scale = checkChoice(options.scale ?? "standard", [...COLUMNWISE_METHODS, "none"], "scale for filling gaps:");
  const reserved = options.id === undefined ? [] : [findColumn(table, options.id)];
  const selection = selectFeatures(table, { ...options, metric: "nan_euclidean" }, reserved, true);
  const { features } = selection;
  const k = neighborCount(options.k, FILL_NEIGHBORS, table.rows, "row");

  const patterns = gapPatterns(selection.values).filter(({ gaps }) => gaps.length < features.length);
  const rows = rowsOf(patterns);
  const values = keepRows(selection.values, rows);
  const places = gapPlaces(values);
  const fills: Fills = new Map();
  if (places.length > 0) {
    const settings = { k, scale, voteOnNumbers: false, wholeCategories: true };
    const voting = features.map(
      (feature, i): Feature => (isZeroOrOne(values, i) && !feature.labels ? { ...feature, kind: "boolean" } : feature),
    );
    const found = new GapFiller(values, voting, settings).fill(values, workOf(options));
    const cells = features.map(() => new Map<number, number>());
    places.forEach((at, i) => {
      cells[at % features.length].set(rows[Math.floor(at / features.length)], found[i]);
    });
    features.forEach((feature, i) => {
      const column = findColumn(table, feature.name);
      if (cells[i].size > 0 && cells[i].size < rows.length) fills.set(column, asCells(cells[i], column, feature));
    });
  }

  const reasons = new Map(selection.leftOut.map(({ name, reason }) => [name, reason]));
  for (const { name } of features) reasons.set(name, "rows with no value to go by");
  const columns = table.columns.flatMap((column) => {
    const { name, missing } = column;
    const filled = fills.get(column)?.size ?? 0;
    const reason = missing === table.rows ? "empty" : (reasons.get(name) ?? "not a feature");
    return missing > 0 ? { name, filled, left: missing - filled, ...(filled < missing && { reason }) } : [];
  });
  const notes = [...describeSelection(selection), ...describeFills(columns, k)];
  return { fills, columns, features: features.map(({ name }) => name), notes };
}

function isZeroOrOne({ data, columns }: Float64Matrix, column: number): boolean {
  for (let at = column; at < data.length; at += columns) if (data[at] && data[at] !== 1) return false;
  return true;
}

/** Categories and yes or no are spelled as the column spells them. */
function asCells(values: Map<number, number>, column: Column, { kind, labels = [] }: Feature): Map<number, Cell> {
  if (kind === "number") return values;
  const own = column.categories();
  const spellings =
    kind === "boolean"
      ? [0, 1].map((truth) => own.labels[own.codes[column.numbers().indexOf(truth)]])
      : labels.map((label) => own.labels.find((cell) => String(cell) === label) as Cell);
  return new Map([...values].map(([row, code]) => [row, spellings[code]]));
}

function describeFills(columns: Imputation<unknown>["columns"], k: number): string[] {
  if (columns.length === 0) return ["There are no gaps."];
  const sentence = (key: "filled" | "left", start: (gaps: string) => string): string[] => {
    const some = columns.filter((column) => column[key] > 0);
    const parts = some.map(
      (column) => `${column[key]} in ${column.name}${key === "left" ? ` (${column.reason})` : ""}`,
    );
    const total = some.reduce((sum, column) => sum + column[key], 0);
    return total > 0 ? [`${start(counted(total, "gap"))}: ${listed(parts)}.`] : [];
  };
  return [
    ...sentence("filled", (gaps) => `Filled ${gaps} from the k = ${k} nearest rows`),
    ...sentence("left", (gaps) => `Could not fill ${gaps}`),
  ];
}

function filledTable(table: Table, fills: Fills): Table {
  const place = (row: number): string => table.place(row);
  const columns = table.columns.map((column) => {
    const cells = fills.get(column);
    if (!cells) return column;
    // What was read stands in for the cells, since the file's own decimal mark and spellings of a gap are not known here.
    const numbers = column.type === "number" ? column.numbers() : undefined;
    const { labels, codes } = numbers ? { labels: [], codes: [] } : column.categories();
    const at = (row: number): Cell | undefined => cells.get(row) ?? (numbers ? numbers[row] : labels[codes[row]]);
    const filled = new CellColumn(column.name, { length: table.rows, at }, { place }, column.heading);
    return Object.assign(filled, { cell: (row: number) => cells.get(row) ?? column.cell(row) });
  });
  return { ...table, columns, rowNames: table.rowNames && columns[table.columns.indexOf(table.rowNames)], place };
}
