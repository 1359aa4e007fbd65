import { countGaps, countNaN } from "./cell-column.js";
import type { Categories, Cell, Column, Table } from "./table.js";

/** The listed rows, in that order. Columns keep their types, and messages still name the rows' first places. */
export function subsetTable(table: Table, rows: ArrayLike<number>): Table {
  const columns = table.columns.map((column) => subsetColumn(column, rows));
  return {
    rows: rows.length,
    columns,
    rowNames: table.rowNames && columns[table.columns.indexOf(table.rowNames)],
    headerless: table.headerless,
    source: table.source,
    place: (row) => table.place(rows[row]),
  };
}

export function subsetColumn(column: Column, rows: ArrayLike<number>): Column {
  let values: Float64Array | undefined;
  let coded: Categories | undefined;
  let missing: number | undefined;
  const subset: Column = {
    name: column.name,
    heading: column.heading,
    get type() {
      return column.type;
    },
    get missing() {
      missing ??= column.missing === 0 ? 0 : missingIn(subset);
      return missing;
    },
    numbers() {
      values ??= take(column.numbers(), rows);
      return values;
    },
    categories() {
      coded ??= recode(column.categories(), rows);
      return coded;
    },
    cell: (row) => column.cell(rows[row]),
  };
  return subset;
}

function missingIn(column: Column): number {
  if (column.type === "number") {
    try {
      return countNaN(column.numbers());
    } catch {
      // A stray word is an error only to those who ask for the numbers.
    }
  }
  return countGaps(column.categories().codes);
}

function take(all: Float64Array, rows: ArrayLike<number>): Float64Array {
  const values = new Float64Array(rows.length);
  for (let i = 0; i < values.length; i++) values[i] = all[rows[i]];
  return values;
}

function recode(all: Categories, rows: ArrayLike<number>): Categories {
  const labels: Cell[] = [];
  const codes = new Int32Array(rows.length);
  const renamed = new Int32Array(all.labels.length).fill(-1);
  for (let i = 0; i < codes.length; i++) {
    const code = all.codes[rows[i]];
    if (code >= 0 && renamed[code] < 0) renamed[code] = labels.push(all.labels[code]) - 1;
    codes[i] = code < 0 ? -1 : renamed[code];
  }
  return { labels, codes };
}
