import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { nameList } from "../../src/cli/flags.js";
import { CLI, folderWith, nearkin } from "./run.js";

const SMALL = "x,y\n1.5,2\n3.5,9\n";
const MINMAX = ["--method", "minmax"];
const points = (count) =>
  `x,y\n${Array.from({ length: count }, (_, i) => `${Math.sin(i)},${Math.cos(3 * i)}\n`).join("")}`;
const shell = (cwd, line) =>
  spawnSync("sh", ["-c", line.replace("nearkin", `"${process.execPath}" "${CLI}"`)], { cwd, encoding: "utf8" });
const textOf = (cwd, name) => readFileSync(join(cwd, name), "utf8");

describe("help", () => {
  test("every command has an example", () => {
    const names = [...nearkin([]).stdout.matchAll(/^ {2}([a-z]+) {2,}/gm)].map(([, name]) => name);
    expect(names.length).toBeGreaterThanOrEqual(13);
    for (const name of names)
      expect(nearkin([name, "--help"]).stdout).toMatch(new RegExp(`Examples?:\\n.*nearkin ${name}`));
  });

  test("the version is the package's", () => {
    expect(nearkin(["--version"]).stdout.trim()).toBe(JSON.parse(textOf(".", "package.json")).version);
  });
});

describe("errors", () => {
  test.each([
    [["inspct"], 2, /Did you mean inspect/],
    [["inspect", "a.csv", "--shet", "1"], 2, /Did you mean --sheet/],
    [["inspect"], 2, /missing required argument/],
    [["distances", "a.csv", "--metric", "minkowski"], 2, /minkowski:3/],
    [["distances", "a.csv", "--features", "z"], 2, /no column "z"/],
    [["scale", "a.csv", "-o", "b.xlsx"], 2, /cannot be written as .xlsx/],
    [["inspect", "b.csv"], 1, /b.csv: no such file/],
    [["scale", "a.csv", "-o", "no/b.csv"], 1, /Cannot write no\/b.csv/],
  ])("%j exits with %i", (args, status, message) => {
    const result = nearkin(args, { cwd: folderWith({ "a.csv": SMALL }) });
    expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/^ +at /m);
  });

  test("a file cannot send control codes to the terminal", () => {
    const { stdout, stderr } = nearkin(["inspect", "-"], { input: "\x1b[2Jx,y\n1.5,\x1b]0;a\n2,b\n" });
    expect(stdout + stderr).not.toContain("\x1b");
  });
});

test("a list of columns takes ranges, quotes and repeats", () => {
  expect(nameList(' a b ,"c, d",2..4', ["z"])).toEqual(["z", "a b", "c, d", "2", "3", "4"]);
});

test("standard input may be gzipped", () => {
  expect(nearkin(["scale", "-", ...MINMAX], { input: gzipSync(SMALL) }).stdout).toBe("x,y\n0,0\n1,1\n");
});

describe.skipIf(process.platform === "win32")("output", () => {
  test.each(["-o a.csv a.csv", "-o ./soft.csv a.csv", "-o hard.csv a.csv", "-o a.csv - < a.csv", "a.csv >> a.csv"])(
    "scale %s leaves the input alone",
    (rest) => {
      const cwd = folderWith({ "a.csv": SMALL });
      symlinkSync("a.csv", join(cwd, "soft.csv"));
      linkSync(join(cwd, "a.csv"), join(cwd, "hard.csv"));
      expect(shell(cwd, `nearkin scale ${rest}`)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("the input"),
      });
      expect(textOf(cwd, "a.csv")).toBe(SMALL);
    },
  );

  test("a link stays a link, and a private file stays private", () => {
    const cwd = folderWith({ "a.csv": SMALL, "old.csv": "old" });
    chmodSync(join(cwd, "old.csv"), 0o600);
    symlinkSync("old.csv", join(cwd, "link.csv"));
    nearkin(["scale", "a.csv", ...MINMAX, "-o", "link.csv"], { cwd });
    expect(lstatSync(join(cwd, "link.csv")).isSymbolicLink()).toBe(true);
    expect(textOf(cwd, "old.csv")).toBe("x,y\n0,0\n1,1\n");
    expect(statSync(join(cwd, "old.csv")).mode & 0o777).toBe(0o600);
  });

  test("the name's ending picks the format", () => {
    const cwd = folderWith({ "a.csv": SMALL });
    for (const name of ["b.json", "b.jsonl", "b.tsv"])
      nearkin(["scale", "a.csv", ...MINMAX, "--features", "x", "-o", name], { cwd });
    expect(JSON.parse(textOf(cwd, "b.json"))).toEqual([
      { x: 0, y: 2 },
      { x: 1, y: 9 },
    ]);
    expect(textOf(cwd, "b.jsonl")).toBe('{"x":0,"y":2}\n{"x":1,"y":9}\n');
    expect(textOf(cwd, "b.tsv")).toBe("x\ty\n0\t2\n1\t9\n");
    expect(nearkin(["scale", "a.csv", ...MINMAX, "-o", "/dev/stdout"], { cwd }).stdout).toBe("x,y\n0,0\n1,1\n");
  });

  test("a write that fails half way leaves the old file and nothing else", () => {
    const cwd = folderWith({ "a.csv": points(300), "old.csv": "old" });
    expect(shell(cwd, "ulimit -f 100; nearkin distances a.csv -o old.csv")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Cannot write old.csv"),
    });
    expect(textOf(cwd, "old.csv")).toBe("old");
    expect(readdirSync(cwd).sort()).toEqual(["a.csv", "old.csv"]);
  });

  test.skipIf(!existsSync("/dev/full"))("a full disk behind standard output is an error", () => {
    expect(shell(folderWith({ "a.csv": SMALL }), "nearkin scale a.csv > /dev/full")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no space"),
    });
  });

  test.each(["SIGINT", "SIGKILL"] as const)("%s in mid-write leaves the old file and nothing else", async (signal) => {
    const cwd = folderWith({ "a.csv": points(20_000), "old.csv": "old" });
    const child = spawn(process.execPath, [CLI, "distances", "a.csv", "-o", "old.csv"], { cwd });
    await once(child.stderr, "data");
    setTimeout(() => child.kill(signal), 500);
    expect(await once(child, "exit")).toEqual([null, signal]);
    expect(textOf(cwd, "old.csv")).toBe("old");
    expect(readdirSync(cwd).sort()).toEqual(["a.csv", "old.csv"]);
  });

  test("a closed pipe ends the work quietly", async () => {
    const child = spawn(process.execPath, [CLI, "distances", "a.csv"], {
      cwd: folderWith({ "a.csv": points(20_000) }),
    });
    const said = child.stderr.toArray();
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await once(child, "exit")).toEqual([0, null]);
    expect((await said).join("")).not.toMatch(/error|EPIPE/i);
  });
});

test("files that were saved in different ways each get their own reading flags", () => {
  const cwd = folderWith({
    "known.csv": "côte,kind\n1.125,é\n9.125,è\n",
    "new.csv": Buffer.from("côte;x\n1,250;1\n", "latin1"),
    "bare.csv": "8.5\n",
  });
  const predict = (...words) => nearkin(["predict", "known.csv", "-t", "kind", "-k", "1", ...words], { cwd });
  expect(predict("new.csv").stderr).toContain("--encoding new.csv=");
  const { stdout } = predict("new.csv", "--encoding", "./new.csv=windows-1252", "--decimal", "new.csv=comma");
  expect(stdout).toContain('"1,250",1,é,');
  expect(predict("bare.csv", "--header", "1", "--header", "bare.csv=none").stdout).toContain("8.5,è,");
});
