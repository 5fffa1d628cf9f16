export type SlotOutcome = 'taken' | 'busy' | 'expired' | 'left';

/** Bounds one connection's calls, so that a slow server ties up nothing but its own queue. */
export class Slots {
  inUse = 0;
  /** In the order of their coming, each waiter with what ends its wait. */
  private readonly queue = new Map<object, (outcome: SlotOutcome) => void>();

  constructor(
    private readonly size: number,
    private readonly maxQueued: number,
  ) {}

  /** `waiter` names the place in the queue, for `leave`. */
  take(deadline: number, waiter: object = {}): SlotOutcome | Promise<SlotOutcome> {
    if (this.inUse < this.size) {
      this.inUse += 1;
      return 'taken';
    }
    if (this.queue.size >= this.maxQueued) return 'busy';
    return new Promise((resolve) => {
      const end = (outcome: SlotOutcome): void => {
        clearTimeout(timer);
        this.queue.delete(waiter);
        resolve(outcome);
      };
      const timer = setTimeout(end, deadline - Date.now(), 'expired');
      this.queue.set(waiter, end);
    });
  }

  /** Does nothing if the wait has already ended. */
  leave(waiter: object): void {
    this.queue.get(waiter)?.('left');
  }

  emptyQueue(): void {
    for (const end of this.queue.values()) end('left');
  }

  release(): void {
    const [endNextWait] = this.queue.values();
    if (endNextWait) endNextWait('taken');
    else this.inUse -= 1;
  }
}
