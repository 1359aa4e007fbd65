// Checked by types.test.ts, and never run.
import { type Classifier, evaluate, fitClassifier, fitRegressor, loadModel, saveModel } from "../../../src/index.js";

type Kind = "wren" | "robin";
declare const birds: { kind: Kind; wing: number; mass: number | null; ring: string }[];
declare const anything: Record<string, string | number>[];

const model = fitClassifier(birds, { target: "kind", features: ["wing", "mass"] });
export const kinds: Kind[] = model.predict([{ wing: 1, mass: 2 }]);
export const maybe: (Kind | null)[] = model.predict(birds);
export const votes: Kind = model.explain({ wing: 1, mass: null }).votes[0].label;
export const masses: number[] = fitRegressor(birds, { target: "mass" }).predict([{ wing: 1, kind: "wren" }]);
export const letters: string[] = fitClassifier([[1], [2]], { target: ["a", "b"] }).predict([[1]]);
export const loose: Classifier = fitClassifier(anything, { target: "whatever" });
export const loaded = loadModel(saveModel(model)).predict(birds);
export const accuracy: number = evaluate(birds, { target: "kind", rules: { big: (bird) => bird.wing > 3 } }).accuracy;
export const rmse: number = evaluate(birds, { target: "mass", task: "regression" }).rmse;

// @ts-expect-error: a misspelled target
fitClassifier(birds, { target: "knid" });
// @ts-expect-error: a misspelled feature
fitClassifier(birds, { target: "kind", features: ["wnig"] });
// @ts-expect-error: a misspelled exclusion
fitRegressor(birds, { target: "mass", exclude: ["rign"] });
// @ts-expect-error: a misspelled target
fitRegressor(birds, { target: "mas" });
// @ts-expect-error: a misspelled group
evaluate(birds, { target: "kind", group: "rign" });
// @ts-expect-error: a misspelled column in a query
model.predict([{ wing: 1, mas: 2 }]);
// @ts-expect-error: a row that may have gaps may get no answer
export const sure: Kind[] = model.predict(birds);
