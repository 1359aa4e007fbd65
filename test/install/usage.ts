// A user's program. It is checked against the installed declarations, and never run.
import { evaluate, fitClassifier, type Matrix, type Metric, NeighborIndex, pdist, squareform } from "nearkin";
import { cluster } from "nearkin/analysis";
import { readTable } from "nearkin/io";
import { confusionPlot, toPng } from "nearkin/plot";

declare const birds: { kind: "wren" | "robin"; wing: number }[];
const model = fitClassifier(birds, { target: "kind", features: ["wing"] });
const metric: Metric = { name: "minkowski", p: 3 };

export const kinds: ("wren" | "robin")[] = model.predict([{ wing: 1 }]);
export const nearest: Int32Array = new NeighborIndex([[1]], { metric }).search([[2]], { k: 1 }).indices;
export const square: Matrix = squareform(pdist([[1], [2]]));
export const sizes: number[] = cluster(await readTable("birds.csv")).sizes;
export const png: Uint8Array = toPng(confusionPlot(evaluate(birds, { target: "kind" })));

// @ts-expect-error: a misspelled target
fitClassifier(birds, { target: "knid" });
// @ts-expect-error: a misspelled column in a query
model.predict([{ wnig: 1 }]);
