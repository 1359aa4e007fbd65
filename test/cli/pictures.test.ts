import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { describe, expect, it } from "vitest";
import { parseTable } from "../../src/io/parse.js";
import { packTable, unpackTable } from "../../src/page/explorer/packed.js";
import { blobs, classNames, csvOf } from "../plot/samples.js";
import { folderWith, nearkin } from "./run.js";

const penguins = nearkin(["demo", "--csv"]).stdout;
const plot = (kind: string, ...args: string[]) => nearkin(["plot", kind, "-", ...args], { input: penguins });

describe("demo", () => {
  it("prints a fair score and a prediction, writes a report, and suggests commands that work", () => {
    const cwd = folderWith({ "penguins.csv": penguins });
    const { status, stdout } = nearkin(["demo"], { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(/right for 9[7-9]\.\d% of rows that it has not seen.*is a Gentoo.*Gorman/s);
    expect(readFileSync(join(cwd, "nearkin-demo.html"), "utf8")).toContain("<svg");
    const suggested = [...stdout.matchAll(/^ {2}nearkin ((?:[^\s>]+ ?)+)/gm)].map(([, words]) =>
      words.trim().split(" "),
    );
    expect(suggested.map((args) => nearkin(args, { cwd }).status)).toEqual([0, 0, 0, 0, 0]);
  });
});

describe("plot", () => {
  it.each([
    ["scatter --color species --at bill_length_mm=45,flipper_length_mm=211 -k 10 --ties first", "10 rows nearest"],
    ["scatter --clusters 4", "cluster 4"],
    ["landscape -t species", "uses these two columns alone"],
    ["landscape -t species --exclude island,sex --at body_mass_g=5000", "body_mass_g = 5000"],
    ["landscape -t body_mass_g --step 1,2 --x-range 30,60 -x bill_length_mm", "The real rows"],
    ["landscape -t species --at body_mass_g=5000,sex=male", "sex = male"],
    ["distances -t species --metric gower", "gower distance"],
    ["correlation --scale zca", "After ZCA whitening"],
    ["scaling --clusters 3 --scale robust", "What robust scaling changes"],
    ["k -t species --cv 5", "5 stratified folds"],
    ["confusion -t sex --title Sexes", ">Sexes<"],
    ["residuals -t body_mass_g", "true body_mass_g"],
  ])("draws %s", (words, text) => {
    const [kind, ...args] = words.split(" ");
    const { stdout, stderr } = plot(kind, ...args);
    expect(stdout, stderr).toContain(text);
  });

  it("writes a PNG at the size asked for", () => {
    const path = join(folderWith(), "a.png");
    plot("scatter", "--width", "400", "--zoom", "3", "-o", path);
    expect(decode(readFileSync(path)).width).toBe(1200);
  });

  it("leaves alone the colours of clusters that scaling does not change", () => {
    const input = csvOf(
      blobs(90, classNames(4)).map(({ x, y }) => ({
        x: Math.round(Number(x)) + Number(y) / 99,
        y: Math.round(Number(y)),
      })),
    );
    const { stdout } = nearkin(["plot", "scaling", "-", "--clusters", "4"], { input });
    const [before, after] = stdout
      .split('aria-label="dot"')
      .slice(1)
      .map((dots) => dots.split("</g>")[0].match(/fill="#\w+"/g));
    expect(before).toHaveLength(90);
    expect(after).toEqual(before);
  });

  it.each([
    ["scater", /Did you mean scatter/],
    ["scatter -o a.jpg", /\.svg or \.png/],
    ["scatter -x island", /"island" holds text/],
    ["scatter --width 10", /width must be/],
    ["landscape", /--target/],
    ["confusion -t body_mass_g", /Draw the residuals instead/],
  ])("refuses %s, and writes nothing", (words, message) => {
    const cwd = folderWith();
    const [kind, ...args] = words.split(" ");
    const { status, stderr } = nearkin(["plot", kind, "-", "-o", "a.svg", ...args], { input: penguins, cwd });
    expect(stderr).toMatch(message);
    expect([status === 0, readdirSync(cwd)]).toEqual([false, []]);
  });
});

describe("explore", () => {
  it("keeps excluded columns out of the page", () => {
    const { stdout } = nearkin(["explore", "-", "--exclude", "island", "-o", "-"], { input: penguins });
    expect([stdout.includes("Chinstrap"), stdout.includes("Torgersen")]).toEqual([true, false]);
  });

  it.each([
    ["a,b\n", /0 rows/],
    ["a,b\n1,x\n5,y\n2,x\n", /two columns of numbers/],
  ])("writes no page for %j", (input, message) => {
    const cwd = folderWith();
    expect(nearkin(["explore", "-"], { input, cwd }).stderr).toMatch(message);
    expect(existsSync(join(cwd, "nearkin-explorer.html"))).toBe(false);
  });

  it("reads the packed table as the file was read", () => {
    const text = "size;code;land;ok\n1,5;12;NA;yes\n-200,0;7;?;no\n1.234,5;12;DE;\n;7;NA;yes\n";
    const table = parseTable(text, { na: ["-200"], notNa: ["NA"], text: ["code"] });
    const read = ({ columns }) =>
      columns.map((column) => [
        column.name,
        column.type,
        column.categories(),
        column.type === "text" || column.numbers(),
        column.cell(1),
      ]);
    expect(read(unpackTable(packTable(table, table.columns), "a.csv"))).toEqual(read(table));
    expect(unpackTable(packTable(table, table.columns), "a.csv").place(0)).toBe("line 2 of a.csv");
  });
});

it.each(["scatter", "landscape"])("plot %s takes a sexagesimal position for its axes", (kind) => {
  const input = "RA,Dec,mag,size,kind\n05:00:00,-20:00:00,1,7,a\n06:00:00,-10:00:00,2,3,b\n07:00:00,+05:30:00,4,5,a\n";
  const { stdout } = nearkin(["plot", kind, "-", "--ra", "RA", "--dec", "Dec", "-t", "kind", "-k", "1"], { input });
  expect(stdout).toMatch(/>100<.*>RA<.*>Dec</s);
});
