import { describe, expect, test, vi } from "vitest";
import { toMatrix } from "../../src/core/matrix.js";
import { distinctRows } from "../../src/search/distinct.js";
import { NeighborIndex } from "../../src/search/neighbor-index.js";
import { entriesOf, naiveRanking } from "../oracle.js";
import { refusal } from "../refusal.js";
import { table } from "../tables.js";

const T = 1_700_000_000;

test("values far from zero keep their small differences", () => {
  expect(entriesOf(new NeighborIndex([[T], [T + 7], [T + 20]]).search([[T + 6]], { k: 3 }), 0)).toEqual([
    [1, 1],
    [6, 0],
    [14, 2],
  ]);
  expect(entriesOf(new NeighborIndex([[20240103], [20240104]]).search([[20240104]], { k: 2 }), 0)).toEqual([
    [0, 1],
    [1, 0],
  ]);
});

test("a row is left out of its own neighbours by number, so its twin is found", () => {
  expect(
    new NeighborIndex([
      [30, 5],
      [30, 5],
      [31, 5],
    ]).searchSelf({ k: 1 }).indices,
  ).toEqual(Int32Array.of(1, 0, 0));
});

test.each([2, 24])(
  "one query at a time gives the answers of a batch, as the index builds, in %i columns",
  (columns) => {
    const [rows, queries] = [table("farFromZero", 3000, columns, 1), table("farFromZero", 1500, columns, 2)];
    const batch = new NeighborIndex(rows).search(queries, { k: 5 });
    const index = new NeighborIndex(rows);
    expect(queries.flatMap((query) => Array.from(index.search([query], { k: 5 }).indices))).toEqual(
      Array.from(batch.indices),
    );
  },
);

test("plain arrays, Float64Array and Float32Array give one answer, and are copied, not changed", () => {
  const rows = table("noise", 500, 4, 3).map((row) => row.map(Math.fround));
  const flat = rows.flat();
  const expected = naiveRanking(rows, rows[9]).slice(0, 3);
  for (const Type of [Float64Array, Float32Array]) {
    const matrix = { data: Type.from(flat), rows: 500, columns: 4 };
    const indexes = [matrix, rows, rows.map((row) => Type.from(row))].map((input) => new NeighborIndex(input));
    const found = indexes.map((index) => entriesOf(index.search(matrix, { k: 3 }), 9));
    expect(found).toEqual([expected, expected, expected]);
    expect(Array.from(matrix.data)).toEqual(flat);
    matrix.data.fill(0);
    expect(entriesOf(indexes[0].search([rows[9]], { k: 3 }), 0)).toEqual(expected);
  }
});

test("many copies of three points give the first rows of each", () => {
  const data = Float64Array.from({ length: 400_000 }, (_, at) => (at >> 1) % 3);
  const { indices } = new NeighborIndex({ data, rows: 200_000, columns: 2 }).searchSelf({ k: 2 });
  expect([indices.subarray(0, 8), indices.subarray(-2)]).toEqual([
    Int32Array.of(3, 6, 4, 7, 5, 8, 0, 6),
    Int32Array.of(1, 4),
  ]);
});

test("lists of very different lengths all come back whole", () => {
  const rows = [
    ...table("noise", 3000, 2, 4).map((row) => row.map((value) => value / 1e4)),
    ...table("noise", 3000, 2, 5),
  ];
  const queries = [...table("noise", 1500, 2, 6), [0, 0]];
  const found = new NeighborIndex(rows).within(queries, { radius: 0.01 });
  for (const query of [0, 700, 1500]) {
    expect(entriesOf(found, query)).toEqual(naiveRanking(rows, queries[query]).filter(([apart]) => apart <= 0.01));
  }
});

test("more small indexes than there are shared memories keep their own rows", () => {
  const tables = Array.from({ length: 9 }, (_, seed) => table("noise", 200, 2, seed));
  const indexes = tables.map((rows) => new NeighborIndex(rows));
  for (const queries of [1, 200, 1]) {
    for (const [i, index] of indexes.entries()) {
      const found = index.search(tables[0].slice(0, queries), { k: 2 });
      expect(entriesOf(found, 0)).toEqual(naiveRanking(tables[i], tables[0][0]).slice(0, 2));
    }
  }
});

test("no queries give no results", () => {
  const index = new NeighborIndex([[1]]);
  expect([index.search([], { k: 1 }).indices.length, index.within([], { radius: 1 }).offsets]).toEqual([
    0,
    Int32Array.of(0),
  ]);
});

test("progress rises to the number of queries, and a callback that throws leaves the index usable", () => {
  const rows = table("noise", 4000, 3, 7);
  const index = new NeighborIndex(rows);
  const stop = () => {
    throw new Error("stop");
  };
  expect(() => index.searchSelf({ k: 1, onProgress: stop })).toThrow("stop");
  const onProgress = vi.fn();
  const found = index.search(rows, { k: 1, onProgress });
  const done = onProgress.mock.calls.map(([count]) => count);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  expect(onProgress).toHaveBeenLastCalledWith(4000, 4000);
  expect(found.indices[3999]).toBe(3999);
});

test("identical rows are grouped, with −0 as 0 and every gap alike", () => {
  const matrix = toMatrix(
    [
      [0, Number.NaN],
      [1, 2],
      [-0, null],
      [2, 1],
      [1, 2],
    ],
    "the rows",
    { gaps: true },
  );
  expect(distinctRows(matrix)).toEqual({ first: Int32Array.of(0, 1, 3), groupOf: Int32Array.of(0, 1, 0, 2, 1) });
});

describe("add", () => {
  test.each(["euclidean", "cosine", "jaccard", "seuclidean", "mahalanobis", "gower"])(
    "gives the index of all the rows under %s",
    (metric) => {
      const rows = table("decimals", 300, 5, 8).map((row, i) => row.map((value) => value && value + i / 997));
      const index = new NeighborIndex(rows.slice(0, 1), { metric });
      for (let end = 2; index.rows < 300; end = Math.ceil(end * 1.3)) index.add(rows.slice(index.rows, end));
      const [grown, whole] = [index, new NeighborIndex(rows, { metric })].map((one) => one.searchSelf({ k: 3 }));
      expect(grown.indices).toEqual(whole.indices);
      expect(Array.from(grown.distances)).toEqual(Array.from(whole.distances, (value) => expect.closeTo(value, 10)));
    },
  );

  test("Hamming on zeros and ones takes other values later, as rows or as queries", () => {
    const [byQuery, byRow] = [0, 1].map(
      () =>
        new NeighborIndex(
          [
            [0, 1],
            [1, 1],
          ],
          { metric: "hamming" },
        ),
    );
    expect(entriesOf(byQuery.search([[2, 1]], { k: 2 }), 0)).toEqual([
      [0.5, 0],
      [0.5, 1],
    ]);
    byRow.add([[2, 1]]);
    expect(entriesOf(byRow.search([[1, 1]], { k: 3 }), 0)).toEqual([
      [0, 1],
      [0.5, 0],
      [0.5, 2],
    ]);
  });

  test("refused rows leave the index as it was", () => {
    const index = new NeighborIndex([[1], [2]]);
    expect(() => index.add([[3], [Number.NaN]])).toThrow(refusal("BAD_VALUE", /row 1, column 0 of the added rows/));
    expect([index.rows, index.search([[9]], { k: 2 }).indices]).toEqual([2, Int32Array.of(1, 0)]);
  });
});

const three = new NeighborIndex([
  [1, 1],
  [2, 2],
  [3, 3],
]);

test.each([
  [() => new NeighborIndex([]), "BAD_SHAPE", /0 rows.*at least 1/],
  [
    () =>
      new NeighborIndex([
        [1, 2],
        [3, Number.POSITIVE_INFINITY],
      ]),
    "BAD_VALUE",
    /Infinity at row 1, column 1/,
  ],
  [() => new NeighborIndex([[1]], { metrc: "cosine" }), "BAD_OPTION", /Did you mean "metric"/],
  [
    () =>
      new NeighborIndex(
        [
          [0, 0],
          [120, 5],
        ],
        { metric: "haversine" },
      ),
    "BAD_VALUE",
    /Row 1 .* latitude 120.*swapped/,
  ],
  [() => three.search([[1, 1]], { k: 4 }), "BAD_OPTION", /k is 4.* 3 rows/],
  [() => three.searchSelf({ k: 3 }), "BAD_OPTION", /k is 3.* 2 others/],
  [
    () => three.search([[1, 1]], { k: 2, filter: (row) => row === 0 }),
    "BAD_OPTION",
    /k is 2.*filter allows only 1 row/,
  ],
  [() => three.search([[1, 1]], { k: 1.5 }), "BAD_OPTION", /whole number/],
  [() => three.search([[1, 1]]), "BAD_OPTION", /options object/],
  [() => three.search([[1, 1]], { k: 1, threads: 0 }), "BAD_OPTION", /threads/],
  [() => three.search([[1, 1, 1]], { k: 1 }), "BAD_SHAPE", /Expected 2 columns .* found 3/],
  [
    () =>
      three.search(
        [
          [1, 1],
          [Number.NaN, 1],
        ],
        { k: 1 },
      ),
    "BAD_VALUE",
    /NaN at row 1, column 0 of the queries/,
  ],
  [() => three.within([[1, 1]], { radius: -1 }), "BAD_OPTION", /radius/],
  [() => three.searchSelf({ k: 1, onProgress: () => three.searchSelf({ k: 1 }) }), "BAD_OPTION", /own callback/],
])("%s is refused", (call, code, message) => {
  expect(call).toThrow(refusal(code, message));
});
