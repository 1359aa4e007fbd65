export type { Categories, Cell, Column, ColumnType, Table } from "../table/table.js";
export { parseTable } from "./parse.js";
export { readTable, readTableBatches } from "./read.js";
export type { FileTable, ReadOptions } from "./types.js";
export { formatCsv, type OutputColumn } from "./write.js";
