// Who owns which memory. Each WebAssembly memory reserves gigabytes of address space and takes a while to make,
// so only a large index has one of its own, collected with it. Small indexes take turns in a few shared ones, and
// wait in an ordinary buffer in between. Jobs that keep nothing borrow a machine.
import { NearkinError } from "../core/errors.js";
import { STATE_END, STATE_START } from "./codes.generated.js";
import { Machine } from "./machine.js";

const SMALL_BYTES = 192 * 1024;
const SEATS = 4;
/** Memory never shrinks, so a shared machine that grew past this is let go. */
const LARGEST_KEPT_BYTES = 48 * 2 ** 20;

interface Seat {
  machine: Machine;
  occupant?: Arena;
}

// Lists, since a user's callback may start a job while another holds a machine.
const idleMachines: Machine[] = [];
const idleSeats: Seat[] = [];

export function withMachine<Result>(work: (machine: Machine) => Result): Result {
  const machine = idleMachines.pop() ?? new Machine();
  try {
    return work(machine);
  } finally {
    machine.top = STATE_END;
    machine.hostDistance = undefined;
    if (machine.bytes.length <= LARGEST_KEPT_BYTES) idleMachines.push(machine);
  }
}

/** Memory that lasts between calls, at fixed addresses. */
export class Arena {
  private readonly own: Machine | undefined;
  /** The end of what lasts. Everything above is given back after each use. */
  private kept = STATE_END;
  private saved: Uint8Array | undefined;
  private active: Machine | undefined;

  constructor(expectedBytes: number) {
    this.own = expectedBytes > SMALL_BYTES ? new Machine() : undefined;
  }

  use<Result>(work: (machine: Machine) => Result): Result {
    if (this.active) {
      throw new NearkinError(
        "BAD_OPTION",
        "An index cannot be used from its own callback. Use it after the call returns.",
      );
    }
    const seat = this.own ? undefined : this.takeSeat();
    const machine = this.own ?? (seat as Seat).machine;
    machine.top = this.kept;
    this.active = machine;
    try {
      return work(machine);
    } finally {
      this.active = undefined;
      if (seat && machine.bytes.length <= LARGEST_KEPT_BYTES) idleSeats.push(seat);
      else if (seat) this.save(machine);
    }
  }

  /** For work that changes nothing, and so may happen in the middle of other work. */
  read<Result>(work: (machine: Machine) => Result): Result {
    return this.active ? work(this.active) : this.use(work);
  }

  /** Makes all that has been allocated so far last. Call it after every change to what lasts. */
  keep(machine: Machine): void {
    this.kept = machine.top;
    this.saved = undefined;
  }

  private takeSeat(): Seat {
    const last = idleSeats.length - 1;
    if (idleSeats[last]?.occupant === this) return idleSeats.pop() as Seat;
    const held = idleSeats.findIndex((seat) => seat.occupant === this);
    // The seat at the front is the one that has been idle longest.
    const seat: Seat =
      held < 0 && last + 1 < SEATS ? { machine: new Machine() } : idleSeats.splice(Math.max(held, 0), 1)[0];
    if (seat.occupant === this) return seat;
    const { machine } = seat;
    seat.occupant?.save(machine);
    seat.occupant = this;
    machine.top = STATE_END;
    machine.allocate(this.kept - STATE_END);
    if (this.saved) machine.bytes.set(this.saved, STATE_START);
    return seat;
  }

  private save(machine: Machine): void {
    this.saved ??= machine.bytes.slice(STATE_START, this.kept);
  }
}
