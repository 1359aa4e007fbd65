import { seededRandom } from "../../src/core/random.js";

/** Text that a careless page would run, obey or mistake for something else. */
export const AWKWARD_LABELS = [
  "</script><script>window.ran=1</script>",
  '<img src=x onerror="window.ran=1">',
  "<!--<script>",
  "__proto__",
  "a&amp;b",
  "bell\u0007\u001b[31m",
  "red",
  "#00ff00",
  "007",
  "1.10",
  "1.1",
  "=1+1",
  "$& $'",
];
export const AWKWARD_COLUMNS = ["</svg><img src=x onerror=alert(1)>", "__proto__", '"><b>kind'];

/** Rows around one centre for each label, under the three column names. */
export function blobs(rows: number, labels: readonly string[], [x, y, label] = ["x", "y", "label"]) {
  const random = seededRandom(7);
  const side = Math.ceil(Math.sqrt(labels.length));
  const noise = () => (random() + random() + random() - 1.5) * 0.6;
  return Array.from({ length: rows }, (_, row) => {
    const i = row % labels.length;
    return { [x]: (i % side) + noise(), [y]: Math.floor(i / side) + noise(), [label]: labels[i] };
  });
}

export function classNames(count: number) {
  return Array.from({ length: count }, (_, i) => `class ${i + 1}`);
}

export function csvOf(rows: readonly object[]) {
  const line = (cells: unknown[]) => cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",");
  return `${[Object.keys(rows[0]), ...rows.map(Object.values)].map(line).join("\n")}\n`;
}
