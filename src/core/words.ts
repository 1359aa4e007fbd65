const SUGGESTED_AT_MOST = 30;
const LISTED_AT_MOST = 20;

/** "1 row", "2,500 rows". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // toLocaleString would load the locale data, which takes longer than a small job.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}

/** A value as an error message shows it: text in quotes, so that "3" and 3 differ. */
export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
  return String(value);
}

/** The remedy for an unknown name: the likely one, or else the choices. */
export function suggestion(name: string, choices: readonly string[]): string {
  const likely = closest(name.slice(0, 100).toLowerCase(), choices);
  if (likely !== undefined) return `Did you mean ${shown(likely)}?`;
  const more = choices.length > SUGGESTED_AT_MOST ? ", …" : "";
  return `Choose from: ${choices.slice(0, SUGGESTED_AT_MOST).join(", ")}${more}.`;
}

function closest(name: string, choices: readonly string[]): string | undefined {
  let best: string | undefined;
  let fewest = Math.floor(name.length / 3) + 1;
  for (const choice of choices) {
    const edits = editCount(name, choice.slice(0, 100).toLowerCase());
    if (edits < fewest) [best, fewest] = [choice, edits];
  }
  return best ?? choices.find((choice) => name.length >= 3 && choice.toLowerCase().startsWith(name));
}

function editCount(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++)
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + Number(a[i] !== b[j])));
    above = row;
  }
  return above[b.length];
}

export function listed(names: readonly string[]): string {
  const more = names.length - LISTED_AT_MOST;
  return more > 1 ? `${names.slice(0, LISTED_AT_MOST).join(", ")} and ${more} more` : names.join(", ");
}
