import type { Connection } from '@toolgate/contracts/connector';
import { DAY_MS, MINUTE_MS, type RateLimits } from '@toolgate/contracts/primitives';
import type { Agent } from '@toolgate/contracts/workspace';
import type { Limit, SlidingWindows } from '@toolgate/durable';
import { perRecord } from '@toolgate/service';
import type { KnownSituation, ReachedLimit } from '../decision/situation';
import { Counter } from './counter';

/** Permits that a replica has not touched for this long go back to the others. */
const IDLE_MS = 2000;

const PERIODS = [
  { field: 'per_minute', windowMs: MINUTE_MS, words: 'a minute' },
  { field: 'per_day', windowMs: DAY_MS, words: 'a day' },
] as const;

type NamedLimit = Limit & Omit<ReachedLimit, 'until'>;

function limitsOf(
  workspace: string,
  subject: 'agent' | 'connection',
  id: string,
  limits: RateLimits,
): NamedLimit[] {
  return PERIODS.flatMap(({ field, windowMs, words }) => {
    const calls = limits[field];
    if (calls === undefined) return [];
    const setting = `${subject}s.${id}.limits.${field}`;
    const why = `The ${subject} ${id} has reached its limit of ${calls} calls ${words}.`;
    return { key: `${workspace} ${setting}`, workspace, calls, windowMs, setting, why };
  });
}

function reached({ setting, why }: NamedLimit, until: number): ReachedLimit {
  return { setting, why, until };
}

/** The limit that frees up last. A caller who waited for any other would only be refused again. */
function lastToEnd(limits: ReachedLimit[]): ReachedLimit | undefined {
  return limits.toSorted((left, right) => right.until - left.until)[0];
}

// Cached by agent alone, which is safe because an agent is in only one workspace.
const agentLimits = perRecord((agent: Agent, workspace: string) =>
  limitsOf(workspace, 'agent', agent.id, agent.limits),
);
// By connection and then by its limits, so that all its tools share one list.
const connectionLimits = perRecord(({ id }: Connection) =>
  perRecord((limits: RateLimits, workspace: string) =>
    limitsOf(workspace, 'connection', id, limits),
  ),
);

/** The agent's own come first, so that one that floods cannot tie up its connection's permits. */
function limitsFor({ workspace, agent, tool }: KnownSituation): NamedLimit[] {
  const own = agentLimits(agent, workspace.id);
  const shared = connectionLimits(tool.connection)(tool.limits, workspace.id);
  return own.length === 0 ? shared : [...own, ...shared];
}

/** Takes a permit from each limit on a call, or from none. */
export class Limiter {
  private readonly counters = new Map<string, Counter>();

  constructor(private readonly windows: SlidingWindows) {}

  /** Answers at once when the permits are in hand or a limit is known to be reached. */
  take(
    situation: KnownSituation,
    now: number,
  ): ReachedLimit | undefined | Promise<ReachedLimit | undefined> {
    const limits = limitsFor(situation);
    let isInHand = true;
    for (const limit of limits) {
      const counter = this.counterOf(limit);
      if (counter.limit.calls !== limit.calls) return this.takeEach(limits, now);
      if (counter.isKnownFull(now)) return lastToEnd(this.knownFull(limits, now));
      isInHand &&= counter.hasInHand(now);
    }
    if (!isInHand) return this.takeEach(limits, now);
    for (const limit of limits) this.counterOf(limit).takeInHand(now);
    return undefined;
  }

  /** Finds a limit that is reached, and uses nothing up. */
  async peek(situation: KnownSituation, now: number): Promise<ReachedLimit | undefined> {
    const full: ReachedLimit[] = [];
    for (const limit of limitsFor(situation)) {
      const counter = await this.currentCounterOf(limit);
      const until = counter.hasRoom(now) ? undefined : await counter.fullUntil();
      if (until !== undefined) full.push(reached(limit, until));
    }
    return lastToEnd(full);
  }

  /** Returns the permits of counters that are idle at `now`, and forgets those counters. */
  async releaseIdle(now: number): Promise<void> {
    const idle = [...this.counters].filter(([, counter]) => now - counter.lastUsedAt > IDLE_MS);
    for (const [key] of idle) this.counters.delete(key);
    await Promise.all(idle.map(([, counter]) => counter.drop()));
  }

  private knownFull(limits: NamedLimit[], now: number): ReachedLimit[] {
    return limits.flatMap((limit) => {
      const counter = this.counterOf(limit);
      const isFull = counter.limit.calls === limit.calls && counter.isKnownFull(now);
      return isFull ? reached(limit, counter.roomAt) : [];
    });
  }

  /** Goes by each counter's answer, since the counter itself may be dropped during the wait. */
  private async findFull(limits: NamedLimit[], now: number): Promise<ReachedLimit[]> {
    const answers = limits.map(async (limit) => {
      const until = await (await this.currentCounterOf(limit)).learnIfFull(now);
      return until === undefined ? [] : reached(limit, until);
    });
    return (await Promise.all(answers)).flat();
  }

  private counterOf(limit: Limit): Counter {
    let counter = this.counters.get(limit.key);
    if (counter === undefined) {
      counter = new Counter(this.windows, limit);
      this.counters.set(limit.key, counter);
    }
    return counter;
  }

  /** Permits that were taken ahead under another limit may be more than the new one allows. */
  private async currentCounterOf(limit: Limit): Promise<Counter> {
    const counter = this.counterOf(limit);
    if (counter.limit.calls === limit.calls) return counter;
    await counter.drop();
    if (this.counters.get(limit.key) === counter) this.counters.delete(limit.key);
    return this.counterOf(limit);
  }

  private async takeEach(limits: NamedLimit[], now: number): Promise<ReachedLimit | undefined> {
    const taken = new Map<Counter, number>();
    for (const limit of limits) {
      const counter = await this.currentCounterOf(limit);
      const slice = await counter.take(now);
      if (slice === undefined) {
        const refusing = reached(limit, counter.roomAt);
        await Promise.all([...taken].map(([each, itsSlice]) => each.putBack(itsSlice)));
        return lastToEnd([refusing, ...(await this.findFull(limits.slice(taken.size + 1), now))]);
      }
      taken.set(counter, slice);
    }
    return undefined;
  }
}
