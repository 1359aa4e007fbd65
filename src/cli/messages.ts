import { createRequire } from "node:module";
import { isatty } from "node:tty";
import type { SingleBar } from "cli-progress";
import type { WorkOptions } from "../core/options.js";
import { writeFully } from "./descriptor.js";
import type { Flags } from "./flags.js";

const QUIET_MS = 700;
const STEPS = 1000;

/** The one bar on the screen, and whose it is. */
let showing: { bar: SingleBar; owner: object } | undefined;

/** Text from a file can hold control characters, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** Writes sentences to standard error, one a line. */
export function note(...sentences: readonly string[]): void {
  for (const sentence of sentences) writeLine(printable(sentence));
}

export function complain(message: string): void {
  const colour = isatty(2) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  writeLine(`${colour ? "\x1b[31merror:\x1b[0m" : "error:"} ${printable(message)}`);
}

function writeLine(line: string): void {
  hideProgress();
  try {
    writeFully(2, `${line}\n`);
  } catch {
    // With standard error closed there is nobody to tell, and the results still matter.
  }
}

/** Draws a bar with the time left, on a terminal only, once the work has proved long. */
export function progress(label: string): WorkOptions["onProgress"] {
  if (!isatty(2) || process.env.TERM === "dumb") return undefined;
  const owner = {};
  const started = performance.now();
  return (done, total) => {
    if (done >= total) {
      if (showing?.owner === owner) hideProgress();
      return;
    }
    const elapsed = performance.now() - started;
    if (elapsed < QUIET_MS || done <= 0) return;
    const seconds = Math.ceil((elapsed * (total - done)) / done / 1000);
    const left = seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
    showing ??= { bar: startBar(label, left), owner };
    if (showing.owner === owner) showing.bar.update(Math.floor((STEPS * done) / total), { left });
  };
}

export function hideProgress(): void {
  showing?.bar.stop();
  showing = undefined;
}

export function workOptions({ threads }: Flags, label: string): WorkOptions {
  return { threads, onProgress: progress(label) };
}

function startBar(label: string, left: string): SingleBar {
  // Loaded only now, and without waiting, since this is called from the middle of synchronous work.
  const { SingleBar: Bar } = createRequire(import.meta.url)("cli-progress") as typeof import("cli-progress");
  // No signal handler and no terminal modes, so that Ctrl-C stops the process at once and leaves the terminal as it was.
  const format = `${label} {bar} {percentage}%, {left} left`;
  const bar = new Bar({ format, barsize: 24, clearOnComplete: true, gracefulExit: false, linewrap: true });
  bar.start(STEPS, 0, { left });
  return bar;
}
