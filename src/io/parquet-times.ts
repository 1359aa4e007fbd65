// Times in Parquet become text with all their digits, where the library would give a count or round to a Date.
import type { ParquetParsers, SchemaElement } from "hyparquet";
import { toCell } from "../table/build.js";

const PER_MILLISECOND = { MILLIS: 1n, MICROS: 1000n, NANOS: 1_000_000n };
type TimeUnit = keyof typeof PER_MILLISECOND;

export const TIMESTAMP_PARSERS: Partial<ParquetParsers> = {
  timestampFromMicroseconds: (count) => instant(count, "MICROS"),
  timestampFromNanoseconds: (count) => instant(count, "NANOS"),
};

function instant(count: bigint, unit: TimeUnit): unknown {
  const scale = PER_MILLISECOND[unit];
  const rest = ((count % scale) + scale) % scale;
  const date = new Date(Number((count - rest) / scale));
  return rest === 0n ? toCell(date) : date.toJSON()?.replace("Z", `${String(scale + rest).slice(1)}Z`);
}

/** A column's values, with a time of day as 13:05:59.25. */
export function withClockTimes(values: ArrayLike<unknown>, { logical_type: type }: SchemaElement): ArrayLike<unknown> {
  if (type?.type !== "TIME") return values;
  return Array.from(values as ArrayLike<number | bigint | null>, (count) =>
    count === null
      ? null
      : String(instant(BigInt(count), type.unit))
          .slice(11)
          .replace(/\.?0*Z$/, "") || "00:00:00",
  );
}
