/**
 * Where output goes. A file is written whole or not at all.
 *
 * A signal handler cannot run during synchronous work, so one would delay Ctrl-C. There is none while results are being
 * made: they gather in a file that has no name, which the system removes however the process ends. Only the last step,
 * a copy that is then renamed into place, has a name to clean up, and it is asynchronous so that a handler can.
 */
import * as fs from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { isatty } from "node:tty";
import { NearkinError } from "../core/errors.js";
import { badFile } from "../io/limits.js";
import { reasonOf } from "../io/source.js";
import { writeFully } from "./descriptor.js";
import { hideProgress } from "./messages.js";

export type Write = (content: string | Uint8Array) => void;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const COPY_SIZE = 2 ** 22;

const inputs = new Map<string, string>();

/** What a file is, whichever link or spelling leads to it. Undefined unless it is a regular file. */
function identity(file: string | number): string | undefined {
  try {
    const stats = typeof file === "number" ? fs.fstatSync(file, { bigint: true }) : fs.statSync(file, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

export function protectInput(path: string): void {
  const id = identity(path === "-" ? 0 : path);
  if (id) inputs.set(id, path === "-" ? "standard input" : path);
}

/** Refuses files that are inputs, cannot be written, or are one and the same. */
export function checkOutputs(paths: readonly string[]): void {
  const appended = inputs.get(identity(1) ?? "");
  if (appended)
    throw new NearkinError("BAD_OPTION", `Standard output leads to the input, ${appended}. Send it to another file.`);
  const files = paths.filter((path) => path !== "-");
  if (new Set(files.map((path) => resolve(path))).size < files.length) {
    throw new NearkinError("BAD_OPTION", `Two outputs are both ${files[0]}. Give each its own file.`);
  }
  for (const path of files) {
    const input = inputs.get(identity(path) ?? "");
    if (input)
      throw new NearkinError("BAD_OPTION", `Writing ${path} would overwrite the input, ${input}. Name another file.`);
    try {
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory() || path === "") throw new Error("it is a folder");
      fs.accessSync(stats ? path : dirname(path), fs.constants.W_OK);
    } catch (error) {
      throw cannotWrite(path, error);
    }
  }
}

export function writeToStdout(content: string | Uint8Array): void {
  if (isatty(1)) hideProgress();
  writeTo(1, content, "standard output");
}

/** Hands `produce` a way to write to `path`, or to standard output if that is undefined or "-". */
export async function withSink(
  path: string | undefined,
  produce: (write: Write) => void | Promise<void>,
): Promise<void> {
  if (path === undefined || path === "-" || path === "/dev/stdout") return produce(writeToStdout);
  checkOutputs([path]);
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // A pipe or a device cannot be replaced, only written to.
  const direct = old && (!old.isFile() || /^\/(?:dev\/(?:fd\/|stderr)|proc\/)/.test(path));
  const target = direct ? path : attempt(path, () => followLinks(path));
  const temporary = join(
    dirname(target),
    `.${basename(target).slice(0, 40)}.${Math.random().toString(36).slice(2)}.tmp`,
  );
  const descriptor = attempt(path, () => (direct ? fs.openSync(path, "a") : fs.openSync(temporary, "wx+", 0o600)));
  try {
    if (!direct) fs.unlinkSync(temporary);
    await produce((content) => writeTo(descriptor, content, path));
    if (direct) return;
    await publish(descriptor, temporary, target, old?.mode).catch((error) => {
      throw cannotWrite(path, error);
    });
  } finally {
    fs.closeSync(descriptor);
  }
}

async function publish(gathered: number, temporary: string, target: string, mode?: number): Promise<void> {
  const tidy = (): void => {
    fs.rmSync(temporary, { force: true });
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals): void => {
    tidy();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    fs.closeSync(fs.openSync(temporary, "wx", mode));
    const copy = await open(temporary, "r+");
    try {
      // A file system without permissions refuses this, and then there are none to keep.
      if (mode !== undefined) await copy.chmod(mode).catch(() => {});
      await writeFile(
        copy,
        fs.createReadStream("", { fd: gathered, start: 0, autoClose: false, highWaterMark: COPY_SIZE }),
      );
      // Without this, a power cut could leave the old file replaced by an empty one.
      if (mode !== undefined) await copy.datasync();
    } finally {
      await copy.close();
    }
    fs.renameSync(temporary, target);
  } finally {
    tidy();
  }
}

/** The file that a link leads to, even if it does not exist yet, so that the link stays a link. */
function followLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

function writeTo(descriptor: number, content: string | Uint8Array, name: string): void {
  try {
    writeFully(descriptor, content);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw cannotWrite(name, error);
    // The reader, such as head, has all that it wants.
    hideProgress();
    process.exit(0);
  }
}

function attempt<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

function cannotWrite(name: string, error: unknown): Error {
  const full = ["ENOSPC", "EDQUOT", "EFBIG"].includes(String((error as NodeJS.ErrnoException).code));
  return badFile(
    `Cannot write ${name}: ${reasonOf(error)}. ${full ? "Free some space, or write elsewhere" : "Name another file"}.`,
    error,
  );
}
