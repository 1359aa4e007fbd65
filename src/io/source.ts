import { closeSync, createReadStream, fstatSync, openSync, readSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { getHeapStatistics } from "node:v8";
import { NearkinError } from "../core/errors.js";
import { badFile, LIMITS, tooLarge } from "./limits.js";
import { formatOf, PIECE } from "./parse.js";

/** A file or standard input, unpacked if it is gzipped. It can be read once. */
export interface Source {
  path: string;
  /** What messages call it. */
  name: string;
  /** The first bytes, from which the format is told. */
  head: Uint8Array;
  /** Set for a plain file on disk, which can also be read at any offset. */
  size?: number;
  /** How much has been read, from 0 to 1. Undefined for a pipe. */
  progress(): number | undefined;
  chunks(): AsyncGenerator<Uint8Array>;
  bytes(limit?: number): Promise<Buffer>;
  close(): void;
}

const HEAD_SIZE = 1024;
const LONGEST_READ = 2 ** 30;

/** "no such file or directory", without Node's codes and call names. */
export function reasonOf(error: unknown): string {
  const { errno, syscall, message } = error as NodeJS.ErrnoException;
  return (syscall && getSystemErrorMap().get(errno as number)?.[1]) || message;
}

/** `path` may be "-" for standard input. */
export async function openSource(path: string, name = path === "-" ? "standard input" : path): Promise<Source> {
  const failure = (error: unknown): Error => {
    if (error instanceof NearkinError) return error;
    const damaged = String((error as NodeJS.ErrnoException).code).startsWith("Z_");
    return badFile(
      `Cannot read ${name}: ${reasonOf(error)}. ${damaged ? "It is cut short or damaged, so copy it again" : "Check the path"}.`,
      error,
    );
  };
  try {
    const stats = path === "-" ? fstatSync(0) : statSync(path);
    if (stats.isDirectory()) throw badFile(`Cannot read ${name}, which is a folder. Name a file.`);
    const stream = path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 16 * PIECE });
    let [head, rest] = await peek(stream);
    const packed = formatOf(head) === "gzip";
    if (packed) [head, rest] = await peek(await gunzip(rest));

    async function* chunks(): AsyncGenerator<Uint8Array> {
      try {
        yield* rest;
      } catch (error) {
        throw failure(error);
      } finally {
        stream.destroy();
      }
    }
    return {
      path,
      name,
      head,
      size: stats.isFile() && path !== "-" && !packed ? stats.size : undefined,
      progress: () => (stats.isFile() ? stream.bytesRead / stats.size : undefined),
      chunks,
      bytes: (limit = LIMITS.buffer) => collect(chunks(), limit, name),
      close: () => void stream.destroy(),
    };
  } catch (error) {
    throw failure(error);
  }
}

/** The first bytes, and then all the bytes from the start. */
async function peek(stream: AsyncIterable<Uint8Array>): Promise<[Uint8Array, AsyncIterable<Uint8Array>]> {
  const iterator = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_SIZE) {
    const { done, value } = await iterator.next();
    if (done) break;
    head = Buffer.concat([head, value]);
  }
  async function* all(): AsyncGenerator<Uint8Array> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [head, all()];
}

async function gunzip(packed: AsyncIterable<Uint8Array>): Promise<AsyncIterable<Uint8Array>> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  // A failure reaches whoever reads the result.
  return pipeline(packed, createGunzip({ chunkSize: 4 * PIECE }), () => {});
}

async function collect(chunks: AsyncIterable<Uint8Array>, limit: number, name: string): Promise<Buffer> {
  const parts = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit)
      throw tooLarge(`The size of ${name}`, limit, "byte", "Split it, or save it as CSV or as a plain Parquet file");
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

/** A source that can be read at any offset. What is not a plain file on disk is first read into memory. */
export interface Seekable {
  size: number;
  read(start: number, end: number): Uint8Array;
}

export async function seekable(source: Source): Promise<Seekable> {
  const { path, size } = source;
  if (size === undefined) {
    const bytes = await source.bytes();
    return { size: bytes.length, read: (start, end) => bytes.subarray(start, end) };
  }
  return {
    size,
    read(start, end) {
      const bytes = new Uint8Array(Math.min(end, size) - start);
      const descriptor = openSync(path, "r");
      try {
        for (let at = 0; at < bytes.length; ) {
          const count = readSync(descriptor, bytes.subarray(at, at + LONGEST_READ), { position: start + at });
          if (count === 0)
            throw badFile(`Cannot read ${source.name}, which grew shorter while it was read. Try again.`);
          at += count;
        }
      } finally {
        closeSync(descriptor);
      }
      return bytes;
    },
  };
}

/** Running out of heap would end the process with no message that a user could act on. */
export function checkHeap(name: string, moreBytes = 0): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used + moreBytes > 0.8 * limit) {
    throw tooLarge(
      `The memory that ${name} takes`,
      Math.round((0.8 * limit) / 1e6),
      "megabyte",
      "Split the file, or give Node more with NODE_OPTIONS=--max-old-space-size=16000",
    );
  }
}
