import { NearkinError } from "../core/errors.js";
import { rowOf } from "../core/matrix.js";
import { sequence } from "../core/random.js";
import { shown } from "../core/words.js";
import { asTable, matrixBehind } from "../features/data.js";
import type { Data } from "../features/types.js";
import { columnFromValues } from "../table/build.js";
import { matchCategories, matchColumns, UNSEEN } from "../table/find.js";
import type { Cell, Column, Table } from "../table/table.js";
import type { TargetValues } from "./options.js";
import { type Problem, targetColumn } from "./problem.js";

/** The rows to score, which are the data's own or the test data's. */
export interface Exam {
  data: Data;
  table: Table;
  /** The problem's classes, and then any that only the test data has. Empty for regression. */
  labels: Cell[];
  /** By table row: a value or an index into `labels`, or NaN for a gap. */
  targets: Float64Array;
  /** The table rows that have a target. */
  known: Int32Array;
}

export function readExam(
  problem: Problem,
  data: Data,
  { test, testTarget }: { test?: Data; testTarget?: TargetValues },
): Exam {
  const { selection, classes, options } = problem;
  if ((testTarget !== undefined) !== (test !== undefined && typeof options.target === "object")) {
    throw new NearkinError(
      "BAD_OPTION",
      "Give testTarget when there are test rows and target is an array, and only then.",
    );
  }
  if (test === undefined) {
    return { data, table: selection.table, labels: classes, targets: problem.targets, known: problem.known };
  }
  const table = asTable(test, "the test data");
  const column = testTarget
    ? targetColumn(testTarget, table)
    : matchColumns(table, [problem.target.name], selection.layouts.slice(0, 1))[0];
  const { labels, targets } =
    classes.length > 0 ? matchClasses(column, classes) : { labels: [], targets: column.numbers() };
  return {
    data: test,
    table,
    labels,
    targets,
    known: sequence(table.rows).filter((row) => !Number.isNaN(targets[row])),
  };
}

function matchClasses(column: Column, classes: readonly Cell[]): Pick<Exam, "labels" | "targets"> {
  const own = column.categories();
  const unseen = new Map<Cell, number>();
  const targets = Float64Array.from(matchCategories(column, classes), (code, row) => {
    if (code !== UNSEEN) return code < 0 ? Number.NaN : code;
    const label = own.labels[own.codes[row]];
    if (!unseen.has(label)) unseen.set(label, classes.length + unseen.size);
    return unseen.get(label) as number;
  });
  return { labels: [...classes, ...unseen.keys()], targets };
}

/** What a user's function makes of the listed rows, with its labels spelled as the classes are. */
export function applyRule(name: string, rule: (row: never) => Cell, exam: Exam, rows: readonly number[]): Cell[] {
  const classifying = exam.labels.length > 0;
  const answers = rows.map((row) => {
    const answer = rule(rowFor(exam, row) as never);
    if (Number.isFinite(answer) || (classifying && (typeof answer === "string" || typeof answer === "boolean"))) {
      return answer;
    }
    throw new NearkinError(
      "BAD_VALUE",
      `The rule ${shown(name)} gave ${shown(answer)} for ${exam.table.place(row)}. Return a ${classifying ? "label" : "finite number"} for every row.`,
    );
  });
  if (!classifying) return answers;
  const codes = matchCategories(columnFromValues(name, answers), exam.labels);
  return answers.map((answer, i) => exam.labels[codes[i]] ?? answer);
}

/** A row as the user gave it, or a table's row as an object with numbers for numbers and null for gaps. */
function rowFor({ data, table }: Exam, row: number): object {
  if (Array.isArray(data)) return data[row];
  const matrix = matrixBehind(table);
  if (matrix) return rowOf(matrix, row).slice();
  return Object.fromEntries(table.columns.map((column) => [column.name, cellValue(column, row)]));
}

function cellValue(column: Column, row: number): Cell | null {
  if (column.type === "text") {
    const { labels, codes } = column.categories();
    return labels[codes[row]] ?? null;
  }
  const value = column.numbers()[row];
  return Number.isNaN(value) ? null : column.type === "boolean" ? value === 1 : value;
}
