import { NearkinError } from "../core/errors.js";
import { STATE_END } from "./codes.generated.js";
import { BYTES_BY_RANK, KERNEL_TEXT, type Kernel } from "./kernel.generated.js";

const PAGE_BYTES = 65536;
const MOST_PAGES = 65536;
/** A cache line, so that threads' blocks share none. It also leaves room for a vector read at the very end. */
const ALIGNMENT = 64;
/** More than it takes to start a collection. */
export const MOST_BALLAST_BYTES = 2 ** 28;

let compiled: WebAssembly.Module | undefined;
let machinesMade = 0;

export function kernelModule(): WebAssembly.Module {
  if (compiled === undefined) {
    // See `spell` in scripts/steps/10-kernel.js.
    const bytes = new Uint8Array(KERNEL_TEXT.length);
    let count = 0;
    for (let at = 0; at < KERNEL_TEXT.length; ) {
      const digit = KERNEL_TEXT.charCodeAt(at++) - 40;
      bytes[count++] = BYTES_BY_RANK[digit < 80 ? digit : 80 * (digit - 79) + KERNEL_TEXT.charCodeAt(at++) - 40];
    }
    compiled = new WebAssembly.Module(bytes.subarray(0, count));
  }
  return compiled;
}

export function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

/** A WebAssembly memory, with the kernel running on it. Memory is handed out like a stack, from `top`. */
export class Machine {
  readonly id = ++machinesMade;
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  readonly kernel: Kernel;
  top = STATE_END;
  /** Measures the rows at two addresses, for metrics that the kernel cannot finish. */
  hostDistance: ((a: number, b: number) => number) | undefined;
  /** Views of the whole memory. `allocate` may replace them. */
  bytes = new Uint8Array(this.memory.buffer);
  ints = new Int32Array(this.memory.buffer);
  floats = new Float64Array(this.memory.buffer);
  /**
   * V8 does not count shared memory when it decides to collect garbage, so dropped indexes would pile up. It does
   * count ordinary buffers. Resizable ones come straight from the system, so their pages are never cleared or mapped.
   */
  private readonly ballast: ArrayBuffer[] = [];

  constructor() {
    // An address above 2 GiB arrives as a negative number.
    const hostDistance = (a: number, b: number): number | undefined => this.hostDistance?.(a >>> 0, b >>> 0);
    const imports = { env: { memory: this.memory }, endings: { hostDistance } };
    this.kernel = new WebAssembly.Instance(kernelModule(), imports).exports as unknown as Kernel;
  }

  allocate(bytes: number): number {
    const address = this.top;
    const end = address + aligned(bytes);
    if (end + ALIGNMENT > this.bytes.length) this.grow(end + ALIGNMENT);
    this.top = end;
    return address;
  }

  /** Allocates a copy of the values. */
  put(values: Float64Array | Int32Array | Uint8Array): number {
    const address = this.allocate(values.byteLength);
    this.bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), address);
    return address;
  }

  floatsAt(address: number, count: number): Float64Array {
    return this.floats.subarray(address / 8, address / 8 + count);
  }

  intsAt(address: number, count: number): Int32Array {
    return this.ints.subarray(address / 4, address / 4 + count);
  }

  private grow(bytes: number): void {
    const added = Math.ceil(bytes / PAGE_BYTES) * PAGE_BYTES - this.bytes.length;
    try {
      const weight = Math.min(added, MOST_BALLAST_BYTES - this.bytes.length);
      if (weight > 0) this.ballast.push(new ArrayBuffer(weight, { maxByteLength: weight }));
      this.memory.grow(added / PAGE_BYTES);
    } catch (cause) {
      throw new NearkinError(
        "TOO_LARGE",
        `This job needs ${Math.ceil(bytes / 2 ** 20)} MiB in one WebAssembly memory, which is not to be had (the limit is 4,096 MiB). Use fewer columns or neighbours.`,
        { cause },
      );
    }
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    this.ints = new Int32Array(buffer);
    this.floats = new Float64Array(buffer);
  }
}
