import { readdirSync, readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { describe, expect, test } from "vitest";
import { NearkinError } from "../../src/core/errors.js";
import { seededRandom } from "../../src/core/random.js";
import { penguins } from "../../src/data/penguins.js";
import { fitModel, loadModel, saveModel } from "../../src/index.js";
import { pack, unpack } from "../../src/models/container.js";

const birds = penguins.filter((row, i) => i % 4 === 0 && row.body_mass_g).map((row, i) => ({ tag: `N${i}`, ...row }));
const queries = penguins.slice(4, 14).concat(penguins.slice(-3));
const SETTINGS = [
  { target: "species" },
  { target: "species", metric: { name: "minkowski", p: Number.POSITIVE_INFINITY }, k: 4, ties: "first" },
  { target: "sex", metric: "gower", weights: "distance" },
  { target: "body_mass_g", aggregate: "median", scale: "zca" },
  { target: "body_mass_g", metric: "mahalanobis", missing: "drop" },
  { target: "island", metric: "cosine" },
  { target: "species", lat: "bill_length_mm", lon: "bill_depth_mm" },
];
const everything = (model, rows = queries) => rows.map((row) => model.explain(row, { coverage: 0.8 }));
const badFile = (message) => expect.objectContaining({ code: "BAD_FILE", message: expect.stringMatching(message) });

test.each(SETTINGS)("a model with %j loads the same", (options) => {
  const model = fitModel(birds, options);
  const bytes = saveModel(model);
  const loaded = loadModel(bytes);
  expect({ ...loaded }).toEqual({ ...model });
  expect(everything(loaded)).toEqual(everything(model));
  expect(saveModel(loaded)).toEqual(bytes);
});

test("the bytes may be an ArrayBuffer or an unaligned view, and are not kept", () => {
  const model = fitModel(birds, SETTINGS[0]);
  const bytes = saveModel(model);
  const shifted = Buffer.concat([Buffer.of(0), bytes]).subarray(1);
  const loaded = loadModel(shifted);
  shifted.fill(0);
  expect(loaded.predict(queries)).toEqual(loadModel(bytes.buffer).predict(queries));
  expect(Buffer.from(bytes).readUInt32LE(bytes.length - 4)).toBe(crc32(bytes.subarray(0, -4)));
});

test("a distance function cannot be saved", () => {
  expect(() => saveModel(fitModel(birds, { target: "species", metric: () => 1 }))).toThrow(/holds no code/);
});

describe("version 1 files, which must never be rewritten", () => {
  const folder = new URL("../fixtures/models-v1/", import.meta.url);
  const text = readFileSync(new URL("expected.json", folder), "utf8");
  const expected = JSON.parse(text, (_, value) =>
    typeof value === "number" && !Number.isInteger(value) ? expect.closeTo(value, 9) : value,
  );

  test.each(readdirSync(folder).filter((name) => name.endsWith(".model")))("%s answers as it did", (name) => {
    const { answers } = expected[name];
    const { rows } = JSON.parse(text)[name];
    const found = everything(loadModel(readFileSync(new URL(name, folder))), rows);
    expect(found.map((one) => ({ ...one, nearest: one.neighbors[0] }))).toMatchObject(answers);
  });
});

describe("a damaged file", () => {
  const bytes = saveModel(fitModel(birds.slice(30, 45), { target: "species" }));

  test("is refused wherever it is cut or altered", () => {
    for (let at = 0; at < bytes.length; at++) {
      expect(() => loadModel(bytes.subarray(0, at))).toThrow(badFile(/not a nearkin model|cut short/));
      expect(() => loadModel(bytes.with(at, bytes[at] ^ (1 << (at % 8))))).toThrow(badFile(/nearkin|altered/));
    }
  });

  test("is told from a newer one, and from other things", () => {
    expect(() => loadModel(bytes.with(8, 2))).toThrow(badFile(/version 2.*newer nearkin/));
    expect(() => loadModel(Buffer.from("a,b\n1,2\n"))).toThrow(badFile(/not a nearkin model/));
    expect(() => loadModel("birds.model")).toThrow(/takes the bytes/);
    expect(() => saveModel({})).toThrow(/takes a fitted/);
  });

  test("with a valid checksum gives a clear error or a model that answers", () => {
    const random = seededRandom(1);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const NUMBERS = [0, -1, 1, 2, 0.5, 7, 1e9, 2 ** 53, 1e308, -1e308, 5e-324];
    const VALUES = [
      ...NUMBERS,
      null,
      undefined,
      true,
      "",
      "__proto__",
      "cosine",
      "none",
      "category",
      [],
      {},
      [[]],
      [1],
      ["a"],
    ];
    const alter = (parent) => {
      const key = pick(Object.keys(parent));
      const inner = parent[key];
      if (inner && typeof inner === "object" && Object.keys(inner).length > 0 && random() < 0.85) alter(inner);
      else if (Array.isArray(parent) && random() < 0.3) parent.splice(key, 1);
      else parent[key] = pick(VALUES);
    };
    const originals = SETTINGS.map((options) => saveModel(fitModel(birds.slice(20, 50), options)));
    const outcomes = { refused: 0, answered: 0 };
    for (let run = 0; run < 2000; run++) {
      const { header, numbers } = unpack(pick(originals));
      const kind = random();
      if (kind < 0.7) alter(kind < 0.3 ? header : header.encoder);
      else numbers[Math.floor(random() * numbers.length)] = pick([...NUMBERS, Number.NaN, Number.POSITIVE_INFINITY]);
      try {
        const model = loadModel(pack(header, [numbers]));
        for (const { prediction } of everything(model, queries.slice(3, 6))) {
          expect(
            prediction === null || (model.classes?.includes(prediction) ?? Number.isFinite(prediction)),
            `run ${run}`,
          ).toBe(true);
        }
        outcomes.answered++;
      } catch (error) {
        if (!(error instanceof NearkinError)) throw error;
        outcomes.refused++;
      }
    }
    expect(Math.min(outcomes.refused, outcomes.answered)).toBeGreaterThan(200);
  }, 60_000);
});
