import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("a misspelled column is a type error, and predictions have the target's type", () => {
  const tsc = ["node_modules/typescript/bin/tsc", "--project", "test/models/types"];
  const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
}, 60_000);
