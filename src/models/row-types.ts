// Types that carry an array of objects' column names and label type through to the model.
import type { Cell } from "../table/table.js";

export type NameOf<Row> = keyof Row & string;

/** The values that a target column holds, gaps aside. */
export type LabelOf<Row, Target extends keyof Row> =
  NonNullable<Row[Target]> extends Cell ? NonNullable<Row[Target]> : Cell;

/** A row to predict: it has the features that were named, and may have any other column. */
export type QueryOf<Row, Feature extends keyof Row> = { [Name in keyof Row]?: Row[Name] | null } & {
  [Name in Feature]: Row[Name] | null | undefined;
};

export interface Columns<Target, Feature> {
  target: Target;
  features?: readonly Feature[];
}
