import type { Message, Reply, Request, Result, Tasks } from "./protocol.js";

interface Order {
  message: Message;
  /** The source and settings. Orders that share them share their slow work. */
  key: string;
  /** Called with nothing if the order is overtaken. */
  settle(reply?: Reply): void;
}

/** Work that has been overtaken gets this long to finish, since a new worker has to read the table again. */
const PATIENCE_MS = 250;

/** A worker that does one thing at a time, and drops work that newer settings have made useless. */
export class Lane {
  private readonly script: string;
  private worker: Worker;
  private running?: Order;
  private waiting: Order[] = [];
  private timer?: ReturnType<typeof setTimeout>;

  constructor(script: string) {
    this.script = script;
    this.worker = this.start();
  }

  /** Resolves to undefined if a later order overtakes this one. Rejects with a message for the user. */
  ask<Name extends keyof Tasks>(name: Name, request: Request<Name>): Promise<Result<Name> | undefined> {
    const key = JSON.stringify([request.source.id, request.settings]);
    this.drop((order) => order.key !== key || order.message.name === name);
    return new Promise((resolve, reject) => {
      const settle = (reply?: Reply): void => {
        if (reply && "problem" in reply) reject(new Error(reply.problem));
        else resolve(reply?.result as Result<Name> | undefined);
      };
      this.waiting.push({ message: { name, request }, key, settle });
      if (!this.running) this.advance();
      else if (this.running.key !== key) this.abandon(this.running);
    });
  }

  private drop(isStale: (order: Order) => boolean): void {
    for (const order of this.waiting.filter(isStale)) order.settle();
    this.waiting = this.waiting.filter((order) => !isStale(order));
  }

  private abandon(order: Order): void {
    order.settle();
    this.timer ??= setTimeout(() => {
      this.worker.terminate();
      this.worker = this.start();
      this.advance();
    }, PATIENCE_MS);
  }

  private advance(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.running = this.waiting.shift();
    if (this.running) this.worker.postMessage(this.running.message);
  }

  private start(): Worker {
    const worker = new Worker(this.script);
    const finish = (reply: Reply): void => {
      if (worker !== this.worker) return;
      this.running?.settle(reply);
      this.advance();
    };
    worker.onmessage = ({ data }) => finish(data);
    worker.onerror = ({ message }) => finish({ problem: `This browser could not run nearkin: ${message}.` });
    return worker;
  }
}
