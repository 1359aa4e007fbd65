// The jobs, in Spark SQL. Spark moves opaque batches of rows between workers, and never sees a column or a distance.
import { KIND } from "./neighbors.js";
import { JOB_FILE, WORKER_FILE } from "./protocol.js";
import type { Stage } from "./worker.js";

export interface Input {
  /** As Hadoop reads it: a URL that may hold wildcards. */
  path: string;
  format: "text" | "parquet";
}

export const WILDCARD = /[\\*?[\]{}]/;

/** A part of the reference is held in one worker's memory. */
const PART_BYTES = 2 ** 26;

const BATCH_FIELDS = "file STRING, skipped BIGINT, size INT, layout STRING, notes STRING, data STRING";

const PREAMBLE = `ADD FILE ${WORKER_FILE};
ADD FILE ${JOB_FILE};
-- One task reads one whole file, since a quoted cell may hold a line break.
SET spark.sql.files.maxPartitionBytes = 1t;
SET spark.sql.files.openCostInBytes = 1t;
-- A row here is a batch of up to megabytes, and even a small one is worth a task.
SET spark.sql.inMemoryColumnarStorage.batchSize = 1;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize = 1;
SET spark.sql.optimizer.canChangeCachedPlanOutputPartitioning = true;
-- Describing each plan in full can take longer than running it.
SET spark.sql.ui.explainMode = simple;`;

export function predictSql(queries: Input, output: string): string {
  const ordered = "SELECT start, data FROM queries ORDER BY start";
  return [PREAMBLE, load("queries", queries), save(output, "predict", "start, data", ordered)].join("\n\n");
}

/** With no `queries`, they are the reference's own rows. */
export function neighborsSql(
  reference: Input,
  queries: Input | undefined,
  output: string,
  { parts, passes }: { parts: number; passes: number },
): string {
  return [
    PREAMBLE,
    load("reference", reference),
    queries ? load("queries", queries) : "CREATE TEMPORARY VIEW queries AS SELECT * FROM reference;",
    `CACHE TABLE fitted AS
${through("fit", "pass, data", "notes, data")} FROM (
  SELECT /*+ REPARTITION(1) */ * FROM (
    SELECT 0 AS pass, start, size, data FROM queries WHERE start = 0
    UNION ALL SELECT pass, start, size, data FROM reference LATERAL VIEW explode(sequence(1, ${passes})) AS pass)
  SORT BY pass, start, size);
SELECT notes FROM fitted;`,
    `CREATE TEMPORARY VIEW parted AS
SELECT start DIV (SELECT 1 + sum(length) DIV greatest(${parts}, 1 + sum(bytes) DIV ${PART_BYTES}) FROM reference_totals) AS part, * FROM reference;
CACHE TABLE parts AS SELECT DISTINCT part FROM parted;
CREATE TEMPORARY VIEW candidates AS
${through("search", "part, kind, start, data", "start BIGINT, size INT, data STRING")} FROM (
  SELECT * FROM (
    SELECT /*+ BROADCAST(parts) */ part, ${KIND.plan} AS kind, 0 AS start, 0 AS size, data FROM fitted CROSS JOIN parts
    UNION ALL SELECT part, ${KIND.reference}, start, size, data FROM parted
    UNION ALL SELECT /*+ BROADCAST(parts) */ part, ${KIND.queries}, start, size, data FROM queries CROSS JOIN parts)
  DISTRIBUTE BY part SORT BY part, kind, start, size);
-- Sorting samples its input first, which would search twice.
CACHE TABLE candidates OPTIONS ('storageLevel' 'DISK_ONLY');`,
    save(output, "merge", "start, size, data", "SELECT * FROM candidates ORDER BY start, size"),
  ].join("\n\n");
}

/** Makes a view of batches, each with the `start` of its rows in the whole table. Files go in the order of their names. */
function load(name: string, { path, format }: Input): string {
  const [options, types, record] =
    format === "text"
      ? [", lineSep '\\n'", "''", "value"]
      : ["", "typeof(struct(*))", "to_json(struct(*), map('ignoreNullFields', 'false'))"];
  return `CREATE TEMPORARY VIEW ${name}_files USING ${format} OPTIONS (path ${literal(path)}${options});
CACHE TABLE ${name}_batches OPTIONS ('storageLevel' 'DISK_ONLY') AS
${through("read", "if(opens, hex(file), ''), if(opens, hex(types), ''), hex(record)", BATCH_FIELDS)} FROM (
    SELECT monotonically_increasing_id() % ${2 ** 33} = 0 AS opens, input_file_name() AS file,
      ${types} AS types, ${record} AS record FROM ${name}_files);
CACHE TABLE ${name}_totals AS
SELECT file, any_value(layout) AS layout, slice(collect_set(notes), 1, 20) AS notes, sum(size) AS length, sum(octet_length(data)) AS bytes,
  sum(sum(size)) OVER (ORDER BY file) - sum(size) AS earlier FROM ${name}_batches GROUP BY file;
SELECT assert_true(min(layout) = max(layout), 'The ${name} files are empty or differ in their columns. Give files of one table.'),
  slice(collect_set(notes), 1, 20) FROM ${name}_totals;
CREATE TEMPORARY VIEW ${name} AS
SELECT /*+ BROADCAST(${name}_totals) */ earlier + skipped AS start, size, data FROM ${name}_batches JOIN ${name}_totals USING (file);`;
}

function save(output: string, stage: Stage, fields: string, rows: string): string {
  // CREATE TABLE refuses a folder that holds anything, but trips over a name with wildcards, which only a new one has.
  const target = WILDCARD.test(output)
    ? `INSERT OVERWRITE DIRECTORY ${literal(output)} USING text`
    : `CREATE TABLE result USING text LOCATION ${literal(output)} AS`;
  return `${target}
SELECT string(unbase64(lines)) AS lines FROM (
  ${through(stage, fields, "lines")} FROM (${rows}));`;
}

function through(stage: Stage, fields: string, results: string): string {
  const format = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
  return `SELECT TRANSFORM (${fields}) ${format}
  USING 'node ${WORKER_FILE} ${stage}' AS (${results}) ${format}`;
}

/** spark-sql splits statements and expands variables before it parses quotes, so all but plain characters are escaped. */
function literal(text: string): string {
  return `'${text.replace(/[^\w /:.*-]|(?<=-)-|(?<=\/)\*/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}'`;
}
