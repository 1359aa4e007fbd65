/*
 * The bytes of a model file, all little-endian; docs/model-format.md describes the contents.
 *   0  "NEARKIN\0"     8  format version (uint32)     12  length of the header (uint32)
 *   16 the header: UTF-8 JSON, padded with spaces to a multiple of 8 bytes
 *   then float64 numbers, and last the CRC-32 of all that went before (uint32)
 */
import crc32 from "crc-32";
import { NearkinError } from "../core/errors.js";

const MAGIC = "NEARKIN\0";
const VERSION = 1;
const HEADER_START = 16;

export interface Contents {
  header: unknown;
  numbers: Float64Array;
}

/** Whether these first bytes are those of a model file, whole or not. */
export function isModelFile(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC;
}

export function pack(header: object, parts: readonly (Float64Array | Int32Array)[]): Uint8Array {
  const encoder = new TextEncoder();
  const text = encoder.encode(JSON.stringify(header));
  const numbersStart = HEADER_START + 8 * Math.ceil(text.length / 8);
  const count = parts.reduce((sum, { length }) => sum + length, 0);
  const bytes = new Uint8Array(numbersStart + 8 * count + 4);
  const view = new DataView(bytes.buffer);
  bytes.set(encoder.encode(MAGIC));
  view.setUint32(8, VERSION, true);
  view.setUint32(12, numbersStart - HEADER_START, true);
  bytes.fill(" ".charCodeAt(0), HEADER_START, numbersStart).set(text, HEADER_START);
  // Typed arrays have the machine's byte order, which WebAssembly already needs to be little-endian.
  const numbers = new Float64Array(bytes.buffer, numbersStart, count);
  let at = 0;
  for (const part of parts) {
    numbers.set(part, at);
    at += part.length;
  }
  view.setUint32(bytes.length - 4, checksum(bytes), true);
  return bytes;
}

export function unpack(bytes: Uint8Array): Contents {
  if (!isModelFile(bytes)) {
    throw new NearkinError("BAD_FILE", "This is not a nearkin model. Give what saveModel or nearkin fit wrote.");
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = bytes.length - 4;
  if (end < HEADER_START) throw cutOrAltered();
  const version = view.getUint32(8, true);
  if (version > VERSION) {
    throw new NearkinError(
      "BAD_FILE",
      `This model has format version ${version}, and this nearkin reads up to version ${VERSION}. Install a newer nearkin.`,
    );
  }
  if (view.getUint32(end, true) !== checksum(bytes)) throw cutOrAltered();
  const numbersStart = HEADER_START + view.getUint32(12, true);
  if (version < 1 || numbersStart > end || (end - numbersStart) % 8 !== 0) throw damaged("layout");
  const numbers = new Float64Array((end - numbersStart) / 8);
  new Uint8Array(numbers.buffer).set(bytes.subarray(numbersStart, end));
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(HEADER_START, numbersStart));
    return { header: JSON.parse(text), numbers };
  } catch (error) {
    throw damaged("header", error);
  }
}

export function damaged(part: string, cause?: unknown): NearkinError {
  return new NearkinError("BAD_FILE", `The saved model is damaged in its ${part}. Fit and save it again.`, { cause });
}

function cutOrAltered(): NearkinError {
  return new NearkinError(
    "BAD_FILE",
    "The saved model does not match its checksum, so it was cut short or altered. Copy it again, or fit and save it again.",
  );
}

function checksum(bytes: Uint8Array): number {
  return crc32.buf(bytes.subarray(0, -4)) >>> 0;
}
