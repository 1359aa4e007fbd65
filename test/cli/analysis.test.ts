import { describe, expect, test } from "vitest";
import { csvRows, folderWith, nearkin } from "./run.js";

const FILES = {
  "words.csv": "word,d1,d2\ndog,4,3\ncat,3,4\nhorse,0,7\n007,-1,0\n",
  "sky.csv":
    "Name;RA;Dec;mag\nA;00:00:00.0;+10:00:00;1.50\nlost;;;2\nB;00:00:00.0;+10:24:00;3\nC;12:00:00.0;-00:30:00;4\n",
  "seen.csv": "ra_deg,dec_deg,flux\n180,-0.5,7\n90,0,8\n,,9\n",
  "holes.csv": "a,b\n1,2\n,\n3,5\n9,9\n4,\n",
  "asked.csv": "a,b\n9,\n",
  "line.csv": "x\n0\n1\n3\n20\n",
  "gaps.csv": "a;none;b;kind\n1,0;;10,50;x\n2,0;;NA;\n9,0;;90;y\n8,0;;80;y\n",
};
const run = (line) => nearkin(line.split(" "), { cwd: folderWith(FILES) });

describe("neighbors", () => {
  test("asks about one row by name", () => {
    const rows = csvRows(run("neighbors words.csv --of dog --metric cosine").stdout);
    expect(Object.keys(rows[0])).toEqual(["query", "rank", "neighbor", "distance"]);
    expect(rows.map((row) => [row.query, row.rank, row.neighbor, Number(Number(row.distance).toFixed(9))])).toEqual([
      ["dog", "1", "cat", 0.04],
      ["dog", "2", "horse", 0.4],
      ["dog", "3", "007", 1.8],
    ]);
    expect(run("neighbors words.csv --of horze")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"horse"'),
    });
  });

  test.each([
    ["--of 3", "5"],
    ["asked.csv", "4"],
    ["asked.csv --stream", "4"],
  ])("counts an empty row in the row numbers with %s", (rest, neighbor) => {
    expect(csvRows(run(`neighbors holes.csv ${rest} -k 1`).stdout)[0].neighbor).toBe(neighbor);
  });

  test("reads sexagesimal positions, and counts the rows that have none", () => {
    const { stdout, stderr } = run("neighbors sky.csv --ra RA --dec Dec --of A -k 1 --unit arcmin");
    expect(csvRows(stdout)[0].neighbor).toBe("B");
    expect(Number(csvRows(stdout)[0].distance)).toBeCloseTo(24, 9);
    expect(stderr).toContain("1 row (no position)");
  });

  test.each(["", " --stream"])("joins two catalogues, and keeps what has no match%s", (flag) => {
    expect(
      run(`neighbors sky.csv seen.csv --ra RA --dec Dec --radius 2arcsec --join${flag}`).stdout.split("\n"),
    ).toEqual([
      "query,rank,neighbor,distance,note,query_ra_deg,query_dec_deg,query_flux,neighbor_RA,neighbor_Dec,neighbor_mag",
      "1,1,C,0,,180,-0.5,7,12:00:00.0,-00:30:00,4",
      "2,,,,no match within 2arcsec,90,0,8,,,",
      "3,,,,no match: no position,,,9,,,",
      "",
    ]);
  });

  test("numbers rows from 1 when they have no names", () => {
    const rows = JSON.parse(run("neighbors line.csv -k 1 --scale none --json").stdout);
    expect(rows[3]).toEqual({ query: 4, rank: 1, neighbor: 3, distance: 17 });
  });
});

test("outliers adds a score to each row, or to new rows", () => {
  expect(Number(csvRows(run("outliers line.csv -k 2").stdout)[3].score)).toBeCloseTo(33 / 5, 9);
  expect(run("outliers line.csv line.csv -k 2 --method distance --scale none").stdout).toBe(
    "x,score\n0,1\n1,1\n3,2\n20,17\n",
  );
});

test("impute changes nothing but the gaps, and reports them", () => {
  const { stdout, stderr } = run("impute gaps.csv -k 1");
  expect(csvRows(stdout).slice(0, 2)).toEqual([
    { a: "1,0", none: "", b: "10,50", kind: "x" },
    { a: "2,0", none: "", b: "10,5", kind: "x" },
  ]);
  expect(stderr).toMatch(/Filled 2 gaps.*\n.*4 in none \(empty\)/);
});

test("cluster numbers the groups from 1, and describes them", () => {
  const { stdout, stderr } = run("cluster line.csv -k 2");
  expect(stdout).toBe("x,cluster\n0,1\n1,1\n3,1\n20,2\n");
  expect(stderr).toMatch(/Silhouette: 0\.668\.\nCluster 1: 3 rows, centred on x 1\.33333/);
  expect(run("cluster line.csv --radius 2 --min-rows 2 --scale none").stdout).toContain("3,1\n20,noise\n");
  expect(JSON.parse(run("cluster line.csv -k 2 --summary").stdout).sizes).toEqual([3, 1]);
});
