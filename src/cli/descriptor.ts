import { writeSync } from "node:fs";
import { isatty } from "node:tty";

const pause = new Int32Array(new SharedArrayBuffer(4));

/** Returns once everything is written, so that a slow reader holds up the work and memory stays bounded. */
export function writeFully(descriptor: number, content: string | Uint8Array): void {
  // A Windows console needs Node's stream to show anything but ASCII.
  if (process.platform === "win32" && descriptor <= 2 && isatty(descriptor)) {
    (descriptor === 1 ? process.stdout : process.stderr).write(content);
    return;
  }
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(descriptor, bytes, at);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, 1);
    }
  }
}
