import type { Command, Option } from "commander";
import { NearkinError } from "../core/errors.js";
import { type Flags, wholeNumber } from "./flags.js";

export interface SparkFlags extends Flags {
  spark?: string;
  sparkPrint?: boolean;
  sparkParts?: number;
}

/** `unsupported` are the command's flags that make no sense on Spark. */
export function addSparkFlags(command: Command, unsupported: string[], { parts = false } = {}): void {
  const add = (flags: string, description: string): Option => {
    const option = command.createOption(flags, description).helpGroup("Past one machine:");
    command.addOption(option);
    return option;
  };
  add(
    "--spark <master>",
    "run on Apache Spark, such as yarn or local[4], and write CSV parts to the folder -o",
  ).conflicts(["json", "sheet", ...unsupported]);
  add("--spark-print", "print the Spark job without running it");
  if (parts)
    add("--spark-parts <count>", "cut FILE into this many parts or more (default: 4)").argParser(wholeNumber(1));
  command.hook("preAction", () => {
    const { spark, sparkPrint, sparkParts, output = "-" } = command.opts<SparkFlags>();
    if (spark === undefined && (sparkPrint || sparkParts)) {
      throw new NearkinError("BAD_OPTION", "Name Spark's master too, as in --spark 'local[4]'.");
    }
    if (spark !== undefined && output === "-") {
      throw new NearkinError("BAD_OPTION", "Spark writes a folder of CSV parts. Name a new one with -o.");
    }
  });
}
