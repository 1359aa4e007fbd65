/** A value as the user gave it. From a text file it is always a string, so `007` stays `007`. */
export type Cell = string | number | boolean;

export type ColumnType = "number" | "boolean" | "text";

/** A column's different values, in order of first appearance, and which one each row holds. */
export interface Categories {
  labels: readonly Cell[];
  /** An index into `labels`, or −1 for a gap. */
  codes: Int32Array;
}

export interface Column {
  readonly name: string;
  /** The name as the file has it, which may be padded, repeated or empty. */
  readonly heading?: string;
  readonly type: ColumnType;
  /** The decimal mark of a column of numbers that came from text. */
  readonly decimal?: "." | ",";
  /** How many cells are gaps. */
  readonly missing: number;
  /**
   * The values, with NaN for a gap and 1 and 0 for yes and no. Throws at a cell that is no number, naming its place:
   * a column of numbers with a stray word in it is still of type "number". The array is shared, so never write to it.
   */
  numbers(): Float64Array;
  categories(): Categories;
  /** The cell as it came in, for passing through. A gap keeps its spelling, or is null where it had none. */
  cell(row: number): Cell | null;
  /** @internal Says that the numbers have been copied, so that a long column may free them until they are next asked for. */
  release?(): void;
}

/** Named, typed columns of equal length. */
export interface Table {
  readonly rows: number;
  readonly columns: readonly Column[];
  /** The column that the file marks as row names, as R and pandas write them. It is one of `columns`. */
  readonly rowNames?: Column;
  /** The columns had no names, and are called column1, column2 and so on. */
  readonly headerless?: boolean;
  /** The file's name, for messages. */
  readonly source?: string;
  /** Where a row is, for messages: "line 12 of birds.csv", or "row 11". */
  place(row: number): string;
}
