export interface BatchLimits<Item> {
  maxItems: number;
  maxSize: number;
  sizeOf: (item: Item) => number;
}

interface OpenBatch<Item> {
  items: Item[];
  size: number;
  sent: Promise<void>;
  settle(sending: Promise<void>): void;
}

function openBatch<Item>(): OpenBatch<Item> {
  let settle!: OpenBatch<Item>['settle'];
  const sent = new Promise<void>((resolve) => (settle = resolve));
  return { items: [], size: 0, sent, settle };
}

/**
 * Gathers the items of one turn of the event loop, and those that come while the batch before is
 * on its way, and sends them together. There is no timer, so a lone item waits for nothing.
 */
export class Batcher<Item> {
  private open?: OpenBatch<Item>;
  private inFlight = 0;

  constructor(
    private readonly send: (items: Item[]) => Promise<void>,
    private readonly limits: BatchLimits<Item>,
    private readonly onIdle: () => void,
  ) {}

  /** An item's promise is that of its batch. */
  add(item: Item): Promise<void> {
    const { maxItems, maxSize, sizeOf } = this.limits;
    const size = sizeOf(item);
    if (this.open && (this.open.items.length >= maxItems || this.open.size + size > maxSize)) {
      this.flush();
    }
    if (this.open === undefined) {
      this.open = openBatch();
      if (this.inFlight === 0) setImmediate(this.endTurn);
    }
    this.open.items.push(item);
    this.open.size += size;
    return this.open.sent;
  }

  /** Several items in one turn suggest more in the next, so their batch waits one turn longer. */
  private readonly endTurn = (): void => {
    if (this.open && this.open.items.length > 1) setImmediate(this.flush);
    else this.flush();
  };

  private readonly flush = (): void => {
    const batch = this.open;
    if (batch === undefined) return;
    this.open = undefined;
    this.inFlight += 1;
    batch.settle(this.send(batch.items).finally(this.afterSending));
  };

  private readonly afterSending = (): void => {
    this.inFlight -= 1;
    if (this.open) setImmediate(this.endTurn);
    else if (this.inFlight === 0) this.onIdle();
  };
}

/** Runs `work` one at a time. Each caller gets a run that began after its call, shared with others. */
export function coalesce<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<Result> | undefined;

  return () => {
    next ??= running.then(() => {
      next = undefined;
      return work();
    });
    running = next.catch(() => undefined);
    return next;
  };
}

/** Gathers items while the batch before is being written, which suits a database. */
export function batchWhileBusy<Item, Result>(
  write: (items: Item[]) => Promise<Result>,
): (item: Item) => Promise<Result> {
  let waiting: Item[] = [];
  const flush = coalesce(() => {
    const items = waiting;
    waiting = [];
    return write(items);
  });

  return (item) => {
    waiting.push(item);
    return flush();
  };
}
