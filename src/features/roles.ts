import { metricFamily } from "../metrics/catalog.js";
import type { Metric, MetricFamily } from "../metrics/types.js";
import { isConstant } from "../scaling/moments.js";
import type { Column, Table } from "../table/table.js";
import { type Profile, profileColumn } from "./profile.js";
import { nameOf } from "./space.js";

/** Text with more values than this is used only when it is asked for. */
const MOST_CATEGORIES = 50;
/** Text with no more values than this is categorical as soon as one of them repeats. */
const FEW_CATEGORIES = 10;
/** In fewer rows, 1, 2, 3… is as likely to be a dose or a day as a row number. */
const SHORTEST_RUN = 30;
const NAMES_LOOKED_AT = 5000;

const THING = "sample|specimen|subject|patient|participant|respondent|individual|case|record|row|obs|observation";
const IDENTIFIER = new RegExp(
  `^(?:id|.* id|id .*|uuid|guid|unnamed \\d+|(?:obj|user|item|${THING})id|(?:${THING}|serial|sr|sl?|line|tag)(?: code)? (?:number|num|no|nr|code|index))$`,
);
const COUNTER = new RegExp(`^(?:|no|nr|num|number|idx|index|key|rownames?|${THING})$`);
/** In a few rows these could be counts of what was seen. */
const STUDIED = /^(?:plot|site|station|quadrat|transect|animal|mouse|rat|bird|fish|plant|tree|nest)$/;
const FEWEST_STUDIED = 6;
const MEASURE =
  /^(?:t|x)$|\b(?:time|step|(?:second|minute|hour|day|week|month|year)s?|age|dose|depth|length|size|distance|generation|cycle|atomic|mm|cm|m|km|mg|g|kg|s|min|h)\b/;
const TOTAL = /^(?:row |grand )?(?:total|sum)$/;
const REMARK = /\b(?:comments?|notes?|remarks?|description)\b/;
const DATE =
  /^(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/. ])(?:\d\d?|[a-z]{3,9})\2\d\d(?:\d\d)?|[a-z]{3,9}\.? \d\d?, \d{4}|\d\d?[:.]\d\d[:.]\d\d|\d\d?:\d\d)(?:[T ,.].*)?$/i;

/** "PassengerId" and "passenger_id" are both "passenger id". */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase();
}

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(wordsOf(name));
}

export function profileOf(column: Column, rows: number, type = column.type): Profile {
  // Its numbers may prove to be labels, as those of site_id are.
  return profileColumn(column, rows, type, type === "number" && isIdentifier(column.name));
}

/** A role, or the reason for having none. */
export type Verdict = { kind: "number" | "boolean" | "category" } | { reason: string; doubtful?: boolean };

/** What a column is when the user has not said. A `doubtful` one is used after all if nothing else is left. */
export function judge(profile: Profile, metric: Metric): Verdict {
  const family = metricFamily(metric);
  if (profile.present === 0) return { reason: "empty" };
  if (profile.type === "text" || (profile.labels.length > 0 && profile.whole)) return judgeLabels(profile, family);
  // An angle, or a share of what is present, depends on every column, even on one that never changes.
  const constantsCount = !["numeric", "self-scaling", "mixed"].includes(family) || nameOf(metric) === "nan_euclidean";
  if (isConstant(profile.least, profile.most) && !constantsCount) return { reason: "constant", doubtful: true };
  const words = wordsOf(profile.name);
  if ((family === "abundance" || family === "binary") && TOTAL.test(words)) return { reason: "total" };
  if (isRun(profile)) {
    if (isCounter(words, profile.rows)) return { reason: "running number" };
    const fromStart = profile.least === 0 || profile.least === 1;
    if (fromStart && profile.rows >= SHORTEST_RUN && !MEASURE.test(words)) {
      return { reason: "running number", doubtful: true };
    }
  }
  return { kind: profile.type };
}

function judgeLabels(profile: Profile, family: MetricFamily): Verdict {
  const { name, type, labels, present, rows } = profile;
  if (labels.length === 1) return { reason: "constant" };
  if (labels.every((label) => DATE.test(label))) return { reason: "dates or times" };
  const wordy = labels.reduce((sum, label) => sum + label.split(" ").length, 0) > 3 * labels.length;
  const many = labels.length > Math.min(MOST_CATEGORIES, Math.max(FEW_CATEGORIES, present / 2));
  if (REMARK.test(wordsOf(name)) || (many && wordy)) return { reason: "free text" };
  if (type === "number" && (many || labels.length === present)) {
    return { reason: isRun(profile) ? "running number" : "identifier" };
  }
  if (labels.length === present) return { reason: "different in every row" };
  if (many) return { reason: "too many different values" };
  if (present < rows / 2) return { reason: "mostly empty text", doubtful: true };
  if (family === "direction" || family === "abundance") return { reason: "text, which this metric does not compare" };
  return { kind: "category" };
}

function isCounter(words: string, rows: number): boolean {
  return COUNTER.test(words) || (rows >= FEWEST_STUDIED && STUDIED.test(words));
}

/** Whether the values are consecutive whole numbers, in any order: they have the range, mean and spread of such a run. */
function isRun({ rows, present, whole, least, most, mean, deviation }: Profile): boolean {
  if (!whole || present < rows || rows < 2 || most - least + 1 !== rows) return false;
  const centred = Math.abs(mean - (least + most) / 2) < 1e-9 * rows;
  return centred && Math.abs((12 * deviation ** 2) / (rows * rows - 1) - 1) < 1e-9;
}

/** The column that names the rows: the marked one, or else the first of names or identifiers that tells them apart. */
export function nameColumn(table: Table, reserved: readonly Column[] = []): Column | undefined {
  if (table.rowNames) return table.rowNames;
  return table.columns.find((column) => {
    const words = wordsOf(column.name);
    if (reserved.includes(column) || REMARK.test(words)) return false;
    const identifies = IDENTIFIER.test(words) || /\bname$/.test(words);
    if (!identifies && column.type !== "text")
      return isCounter(words, table.rows) && isRun(profileOf(column, table.rows));
    const cells = Array.from({ length: Math.min(table.rows, NAMES_LOOKED_AT) }, (_, row) => column.cell(row));
    // A few repeats are allowed, as where a catalogue lists an object twice.
    return new Set(cells).size >= 0.95 * cells.length && (identifies || !DATE.test(String(cells[0])));
  });
}
