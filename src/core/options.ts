import { NearkinError } from "./errors.js";
import { shown, suggestion } from "./words.js";

/** Options that every long call takes. */
export interface WorkOptions {
  /** The most threads to use, the caller's included. The default is one a core; 1 turns threads off. */
  threads?: number;
  /** Called now and then, on the calling thread, with the work done so far out of `total`. */
  onProgress?: (done: number, total: number) => void;
}

export const WORK_OPTIONS = ["threads", "onProgress"] as const;

/** Refuses options that `call` does not know, since a misspelled one would otherwise be ignored. */
export function checkOptions(options: object, known: readonly string[], call: string): void {
  if (typeof options !== "object" || options === null) {
    throw new NearkinError(
      "BAD_OPTION",
      `${call} takes an options object, such as { ${known[0]}: … }, not ${shown(options)}.`,
    );
  }
  for (const name in options) {
    if (!known.includes(name)) {
      throw new NearkinError("BAD_OPTION", `${call} has no option ${shown(name)}. ${suggestion(name, known)}`);
    }
  }
  const { threads, onProgress } = options as WorkOptions;
  if (threads !== undefined) checkCount(threads, "threads");
  if (onProgress !== undefined) checkFunction(onProgress, "onProgress");
}

export function checkChoice<Choice extends string>(value: unknown, choices: readonly Choice[], name: string): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw new NearkinError("BAD_OPTION", `Unknown ${name} ${shown(value)}. ${suggestion(String(value), choices)}`);
}

export function checkCount(value: unknown, name: string, least = 1): number {
  if (Number.isInteger(value) && (value as number) >= least) return value as number;
  throw new NearkinError("BAD_OPTION", `${name} must be a whole number, ${least} or more, not ${shown(value)}.`);
}

export function checkFunction(value: unknown, name: string): void {
  if (typeof value !== "function")
    throw new NearkinError("BAD_OPTION", `${name} must be a function, not ${shown(value)}.`);
}
