import readSheets from "read-excel-file/node";
import { NearkinError } from "../core/errors.js";
import { shown, suggestion } from "../core/words.js";
import { toCell } from "../table/build.js";
import type { Cell } from "../table/table.js";
import { Grid } from "./grid.js";
import { badFile, LIMITS } from "./limits.js";
import type { Source } from "./source.js";
import type { FileTable, ReadOptions } from "./types.js";

export async function readWorkbook(source: Source, options: ReadOptions): Promise<FileTable> {
  const bytes = await source.bytes(LIMITS.document);
  const sheets = await readSheets(bytes, { trim: false }).catch((error: Error) => {
    throw badFile(
      `Cannot read ${source.name} as an xlsx workbook: ${error.message}. Save the table again as xlsx or CSV.`,
      error,
    );
  });
  const names = sheets.map(({ sheet }) => sheet);
  const index =
    options.sheet === undefined
      ? Math.max(
          0,
          sheets.findIndex(({ data }) => data.length > 0),
        )
      : findSheet(names, options.sheet, source.name);
  const records = sheets[index].data.map((row) => row.map(toCell));
  const format = `xlsx, sheet ${shown(names[index])}`;
  const createStore = (): (Cell | null)[] => [];
  const grid = new Grid(
    records,
    records.map((_, i) => i + 1),
    { source: source.name, format, unit: "row", createStore },
    options,
  );
  grid.end();
  const table = grid.take();
  if (options.sheet !== undefined || names.length === 1) return table;
  const others = names.filter((_, i) => i !== index).map(shown);
  return {
    ...table,
    notes: [`Read sheet ${shown(names[index])}. --sheet picks another: ${others.join(", ")}.`, ...table.notes],
  };
}

function findSheet(names: string[], wanted: string | number, source: string): number {
  const named =
    typeof wanted === "string"
      ? names.findIndex((name) => name.trim().toLowerCase() === wanted.trim().toLowerCase())
      : -1;
  const index = named >= 0 ? named : Number(wanted) - 1;
  if (index in names) return index;
  throw new NearkinError(
    "BAD_OPTION",
    `There is no sheet ${shown(wanted)} in ${source}. ${suggestion(String(wanted), names)}`,
  );
}
