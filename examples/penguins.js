// A model beside a rule written by eye, scored on the same held-out birds and drawn side by side.
import { writeFileSync } from "node:fs";
import { evaluate, fitClassifier } from "nearkin";
import { readTable } from "nearkin/io";
import { landscapePlot } from "nearkin/plot";

const penguins = await readTable("penguins.csv");
const [x, y] = ["bill_length_mm", "flipper_length_mm"];
const options = { target: "species", features: [x, y] };

function byEye(bird) {
  if (bird[y] > 205) return "Gentoo";
  return bird[x] > 45 ? "Chinstrap" : "Adelie";
}

const { accuracy, rules } = evaluate(penguins, { ...options, rules: { byEye } });
console.log(`Nearest neighbours: ${(100 * accuracy).toFixed(1)}% right`);
console.log(`The rule: ${(100 * rules[0].accuracy).toFixed(1)}% right`);

const model = fitClassifier(penguins, options);
const bird = { [x]: 44, [y]: 192 };
const { prediction, neighbors } = model.explain(bird);
console.log(`A 44 mm bill and 192 mm flippers: ${prediction} by the model, ${byEye(bird)} by the rule`);
console.table(neighbors, ["name", "target", "distance", "vote"]);

writeFileSync("penguins.svg", landscapePlot(model, penguins, { x, y, compare: { "A hand-written rule": byEye } }).svg);
console.log("Wrote penguins.svg");
