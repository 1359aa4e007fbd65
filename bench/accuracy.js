// Held-out accuracy beside a standardised scikit-learn pipeline that grid-searches k and weights, on the same splits:
// 5 stratified folds three times over, and for the letters their usual 16,000 and 4,000.
//
//   node bench/accuracy.js [iris wine breast_cancer digits letters]
//
// The letters (Slate, UCI) need NEARKIN_LETTERS set to the path of letter-recognition.data.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { fitClassifier } from "../dist/index.js";
import { PYTHON } from "./harness/contenders.js";

const USUAL = ["iris", "wine", "breast_cancer", "digits", ...(process.env.NEARKIN_LETTERS ? ["letters"] : [])];
const PEER = fileURLToPath(new URL("peers/accuracy.py", import.meta.url));

function countRight({ rows, labels, splits }, tune) {
  const pick = (values, part) => part.map((row) => values[row]);
  return splits.flatMap(([train, test]) => {
    const model = fitClassifier(pick(rows, train), { target: pick(labels, train), tune });
    return model.predict(pick(rows, test)).filter((label, i) => label === labels[test[i]]);
  }).length;
}

console.log("| Data | scikit-learn | nearkin | nearkin, tuned |\n|---|---|---|---|");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : USUAL) {
  const data = JSON.parse(execFileSync(PYTHON, [PEER, name], { encoding: "utf8", maxBuffer: 2 ** 28 }));
  const scored = data.splits.reduce((sum, [, test]) => sum + test.length, 0);
  const counts = [data.right, countRight(data, false), countRight(data, true)];
  console.log(`| ${name} | ${counts.map((right) => `${((100 * right) / scored).toFixed(1)}%`).join(" | ")} |`);
}
