#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { NearkinError } from "../core/errors.js";
import { MissingColumnError } from "../table/find.js";
import { addExamples, oneFileAdvice } from "./flags.js";
import { complain, hideProgress } from "./messages.js";
import { checkEnding } from "./output.js";
import { checkOutputs, protectInput, writeToStdout } from "./sink.js";

declare const NEARKIN_VERSION: string;

/** Each is defined in commands/<name>.ts, which is loaded only when it is asked for. */
const COMMANDS = {
  demo: "try nearkin on the built-in penguins",
  predict: "predict a column for new rows",
  evaluate: "score predictions fairly, on rows held out",
  fit: "save a model for later predictions",
  neighbors: "list each row's nearest rows",
  distances: "write the distance between every two rows",
  scale: "standardise or whiten the numeric columns",
  outliers: "score how unusual each row is",
  impute: "fill gaps from similar rows",
  cluster: "group similar rows",
  plot: "draw a picture, as SVG or PNG",
  explore: "write a page for exploring in a browser",
  inspect: "show how a file is read",
};
const EXIT = { data: 1, usage: 2, fault: 3 };

let inputs: string[] = [];

async function run(words: string[]): Promise<void> {
  const program = new Command("nearkin")
    .description("Exact nearest neighbours for tables of measurements.")
    .version(NEARKIN_VERSION, "-V, --version")
    .configureOutput({
      writeOut: writeToStdout,
      outputError: (text) => complain(text.replace(/^error: /, "").trimEnd()),
    })
    .exitOverride()
    .hook("preAction", (_, command) => {
      // Before any long work, and not after it.
      const { test, output, report, spark } = command.opts();
      inputs = [...command.args, test].filter((path) => typeof path === "string");
      for (const path of inputs) protectInput(path);
      // Spark's output is a folder, perhaps on another machine.
      checkOutputs([spark ? undefined : output, report].filter((path) => typeof path === "string"));
      if (!spark && command.options.some(({ long }) => long === "--json")) checkEnding({ output });
    });
  addExamples(program, "nearkin demo", "nearkin predict known.csv new.csv --target species", "nearkin predict --help");
  const asked = words[0] === "help" ? words[1] : words[0];
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary).showHelpAfterError(`See nearkin ${name} --help.`);
    if (name === asked) (await import(`./commands/${name}.ts`)).define(command);
  }
  await program.parseAsync(words.length > 0 ? words : ["--help"], { from: "user" });
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (error instanceof NearkinError) {
    complain(error.message + oneFileAdvice(error.message, inputs));
    if (error instanceof MissingColumnError) return EXIT.data;
    return error.code === "BAD_OPTION" || error.code === "UNKNOWN_COLUMN" ? EXIT.usage : EXIT.data;
  }
  if (error instanceof RangeError && /allocat|length|memory/i.test(error.message)) {
    complain("There is not enough memory for this job. Give it fewer rows or columns.");
    return EXIT.data;
  }
  const detail = process.env.NEARKIN_DEBUG ? (error as Error).stack : `${error}. Set NEARKIN_DEBUG=1 to see where`;
  complain(`This is a fault in nearkin: ${detail}.`);
  return EXIT.fault;
}

try {
  await run(process.argv.slice(2));
  hideProgress();
} catch (error) {
  // Standard input may still be open, and would keep the process alive.
  process.exit(exitCodeFor(error));
}
