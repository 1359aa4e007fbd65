import type { Command } from "commander";
import { type Clustering, type ClusterOptions, cluster } from "../../analysis/cluster.js";
import { NOISE } from "../../analysis/dbscan.js";
import { counted, listed } from "../../core/words.js";
import { withAdded } from "../../io/write.js";
import { NOISE_LABEL } from "../../table/spelling.js";
import type { Cell } from "../../table/table.js";
import { addExamples, addFlags, FEATURE_FLAGS, type Flags, featureOptions, READ_FLAGS, wholeNumber } from "../flags.js";
import { readInput } from "../input.js";
import { note, workOptions } from "../messages.js";
import { writeOutput, writeRows } from "../output.js";

type ClusterFlags = Flags & Pick<ClusterOptions, "method" | "radius" | "minRows"> & { summary?: boolean };

const DESCRIBED_AT_MOST = 20;

export function define(command: Command): void {
  command
    .description("Group similar rows, by k-means into k clusters, or by DBSCAN wherever they lie densely.")
    .argument("<file>", "the table, or - for standard input")
    .option("--method <method>", "kmeans (default), or dbscan (default with --radius, a position or another metric)")
    .option("-k <count>", "k-means: how many clusters (default: by the best silhouette)", wholeNumber(1))
    .option("--radius <distance>", "DBSCAN's eps, after scaling, or as 5km or 2arcmin (default: from the data)")
    .option("--min-rows <count>", "DBSCAN: rows within the radius that make a core (default: 5)", wholeNumber(1))
    .option("--summary", "write the sizes, centres and silhouette as JSON, in place of the rows")
    .action(run);
  addFlags(command, "seed", "id", ...FEATURE_FLAGS, "threads", "output", "json", ...READ_FLAGS);
  addExamples(command, "nearkin cluster birds.csv -k 3", "nearkin cluster nests.csv --lat lat --lon lon --radius 500m");
}

async function run(file: string, flags: ClusterFlags): Promise<void> {
  const table = await readInput(file, flags);
  const { method, k, radius, minRows, seed, id } = flags;
  const options = { ...featureOptions(flags), method, k, radius, minRows, seed, id };
  const { clusters, notes, rowNotes, ...summary } = cluster(table, { ...options, ...workOptions(flags, "Clustering") });
  note(...notes);
  if (flags.summary) return writeOutput(flags.output, `${JSON.stringify(summary, null, 2)}\n`);
  note(...describeClusters(summary));
  const cell = (row: number): Cell | null =>
    clusters[row] >= 0 ? clusters[row] + 1 : clusters[row] === NOISE ? NOISE_LABEL : null;
  await writeRows(flags, (write) => write(table.rows, withAdded(table.columns, [{ name: "cluster", cell }])));
}

function describeClusters({ sizes, centers, features }: Pick<Clustering, "sizes" | "centers" | "features">): string[] {
  const short = (value: Cell | null): Cell =>
    typeof value === "number"
      ? Number(Math.abs(value) < 1e5 ? value.toPrecision(6) : value.toFixed())
      : (value ?? "none");
  const lines = centers.slice(0, DESCRIBED_AT_MOST).map((center, i) => {
    const values = features.map((name) => `${name} ${short(center[name])}`);
    return `Cluster ${i + 1}: ${counted(sizes[i], "row")}, centred on ${listed(values)}.`;
  });
  return lines.length < sizes.length ? [...lines, `--summary lists all ${sizes.length}.`] : lines;
}
