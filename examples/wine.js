// How the distance and the scaling change which wines are alike.
import { fileURLToPath } from "node:url";
import { correlation, evaluate, fitScaler, pdist } from "nearkin";
import { readTable } from "nearkin/io";

const wines = await readTable(fileURLToPath(new URL("wine.csv", import.meta.url)));
const measures = wines.columns.filter(({ type }) => type === "number").map((column) => column.numbers());
const rows = Array.from({ length: wines.rows }, (_, row) => measures.map((values) => values[row]));

for (const metric of ["euclidean", "manhattan", "chebyshev", "cosine", "mahalanobis"]) {
  console.log(`The first two wines, ${metric}: ${pdist(rows, metric)[0].toPrecision(4)}`);
}

// Whitening removes correlation, and turns Euclidean distance into Mahalanobis distance.
const white = fitScaler(rows, "zca").transform(rows);
console.log(`The first two wines, euclidean after whitening: ${pdist(white)[0].toPrecision(4)}`);
console.log(`Strongest correlation: ${strongest(rows)} before whitening, ${strongest(white)} after`);

// Unscaled, proline decides alone. Whitening also shrinks the directions that part the cultivars.
for (const scale of ["none", "standard", "zca"]) {
  const { accuracy } = evaluate(wines, { target: "cultivar", scale, k: 1, cv: "loo" });
  console.log(`The nearest wine is of the same cultivar, with scale ${scale}: ${(100 * accuracy).toFixed(1)}%`);
}

function strongest(matrix) {
  const { data, columns } = correlation(matrix);
  const offDiagonal = data.filter((_, at) => at % (columns + 1) !== 0);
  return Math.max(...offDiagonal.map(Math.abs)).toFixed(2);
}
