import { extname } from "node:path";
import { isatty } from "node:tty";
import { type Command, InvalidArgumentError, Option } from "commander";
import { NearkinError } from "../../core/errors.js";
import {
  confusionPlot,
  correlationPlot,
  distancePlot,
  kPlot,
  type Picture,
  residualPlot,
  toPng,
} from "../../plot/index.js";
import type { Table } from "../../table/table.js";
import { addExamples, addFlags, FEATURE_FLAGS, featureOptions, READ_FLAGS, realNumber, wholeNumber } from "../flags.js";
import { readReference } from "../input.js";
import { addFitFlags, addValidationFlags, point } from "../models.js";
import { writeOutput } from "../output.js";
import { drawLandscape, drawScaling, drawScatter, drawScores, type PlotFlags, pictureOptions } from "../pictures.js";

type Draw = (table: Table, flags: PlotFlags) => Picture | Promise<Picture>;

export function define(command: Command): void {
  command.description("Draw a picture, as SVG or PNG.").usage("<kind> <file> [options]").helpCommand(false);
  addExamples(
    command,
    "nearkin plot landscape birds.csv --target species -o landscape.png",
    "nearkin plot scatter --help",
  );

  const kind = (
    name: string,
    summary: string,
    example: string,
    draw: Draw,
    addOwnFlags: (kind: Command) => Command,
  ): void => {
    const sub = command
      .command(name)
      .description(summary)
      .showHelpAfterError(`See nearkin plot ${name} --help.`)
      .argument("<file>", "the table, or - for standard input")
      .option("-o, --output <file>", "a name that ends in .svg or .png (default: SVG to standard output)")
      .action((file: string, flags: PlotFlags) => plot(draw, file, flags));
    addOwnFlags(sub)
      .option("--title <text>", "another title, or '' for none")
      .option("--width <pixels>", "the picture's width", wholeNumber(1))
      .option("--zoom <factor>", "a PNG's pixels for each of the picture's (default: 2)", realNumber);
    addExamples(addFlags(sub, ...READ_FLAGS), `nearkin plot ${name} birds.csv ${example} -o ${name}.svg`);
  };
  const scored =
    (chart: typeof kPlot): Draw =>
    (table, flags) =>
      drawScores(chart, table, flags);

  kind(
    "scatter",
    "the rows on two columns, by class or cluster",
    "--color species --at bill=45,flipper=211",
    drawScatter,
    (sub) =>
      addFlags(addRanges(addColors(addAxes(sub))), "k", "weights", "ties", ...FEATURE_FLAGS, "seed", "threads").option(
        "--at <values>",
        "a new point to mark, as a=1,b=2, with lines to its neighbours if there is a target",
        point,
      ),
  );
  kind(
    "landscape",
    "the prediction over a grid of two columns",
    "--target species -x bill -y flipper",
    drawLandscape,
    (sub) =>
      addFlags(addFitFlags(addRanges(addAxes(sub))), "threads")
        .option("--step <size>", "the distance between grid points, or two as X,Y", (text) =>
          numbers(text, [1, 2], "0.2 or 0.2,1"),
        )
        .option("--rows <place>", "where the real rows go: over, beside or none")
        .option("--at <values>", "a point to mark, or values to hold the other columns at, as a=1,b=2", point),
  );
  kind(
    "distances",
    "every row's distance from every other",
    "--target species",
    (table, flags) =>
      distancePlot(table, { ...featureOptions(flags), by: flags.target, id: flags.id, ...pictureOptions(flags) }),
    (sub) => addFlags(sub.option("-t, --target <column>", "the column to order the rows by"), "id", ...FEATURE_FLAGS),
  );
  kind(
    "correlation",
    "the correlations between columns",
    "--scale zca",
    (table, { features, exclude = [], target, scale, ...flags }) =>
      correlationPlot(table, {
        features,
        exclude: target ? [...exclude, target] : exclude,
        scale: scale === "none" ? undefined : scale,
        ...pictureOptions(flags),
      }),
    (sub) =>
      addFlags(sub, "features", "exclude")
        .option("-t, --target <column>", "a column of classes to leave out")
        .option("--scale <method>", "also show them after this scaling or whitening, such as zca"),
  );
  kind("scaling", "two columns before and after a scaling", "--color species --scale zca", drawScaling, (sub) =>
    addFlags(addColors(addAxes(sub)), "features", "exclude", "seed").option(
      "--scale <method>",
      "standard (default), minmax, robust, zca, pca, cholesky, zca-cor or pca-cor",
    ),
  );
  const addScoring = (sub: Command): Command => addFlags(addFitFlags(addValidationFlags(sub)), "threads");
  kind("k", "the held-out score against k", "--target species", scored(kPlot), addScoring);
  kind("confusion", "which classes are taken for which", "--target species", scored(confusionPlot), addScoring);
  kind("residuals", "how far off a regression is", "--target mass", scored(residualPlot), addScoring);
}

async function plot(draw: Draw, file: string, flags: PlotFlags): Promise<void> {
  const { output = "-", zoom } = flags;
  const ending = extname(output).toLowerCase();
  if (output === "-" ? isatty(1) : ending !== ".svg" && ending !== ".png") {
    throw new NearkinError("BAD_OPTION", "Name the picture's file with -o, and end the name in .svg or .png.");
  }
  const picture = await draw(await readReference(file, flags), flags);
  await writeOutput(output, ending === ".png" ? toPng(picture, { zoom }) : `${picture.svg}\n`);
}

function addAxes(command: Command): Command {
  return command
    .option("-x <column>", "the column across (default: one that separates the colours well)")
    .option("-y <column>", "the column upward");
}

function addRanges(command: Command): Command {
  const range = (text: string): number[] => numbers(text, [2], "35,60");
  return command
    .option("--x-range <low,high>", "the values across", range)
    .option("--y-range <low,high>", "the values upward", range);
}

function addColors(command: Command): Command {
  const clusters = new Option("--clusters <count>", "colour by this many k-means clusters");
  command
    .option("-t, --target <column>", "the column to colour by")
    .addOption(new Option("--color <column>", "the same as --target").conflicts("target"))
    .addOption(clusters.argParser(wholeNumber(1)).conflicts(["target", "color"]));
  return addFlags(command, "task");
}

function numbers(text: string, lengths: number[], example: string): number[] {
  const parts = text.split(",");
  if (lengths.includes(parts.length)) return parts.map(realNumber);
  throw new InvalidArgumentError(`Give it as ${example}.`);
}
