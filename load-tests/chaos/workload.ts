import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { Callers } from './callers';
import { DOORS, type DoorName, type Kind } from './history';
import type { Random } from './random';

const SHARES: Record<Kind, number> = {
  read: 3,
  write: 4,
  keyed: 3,
  approved: 2,
  declined: 1,
  personal: 1,
  hurried: 2,
  paid: 3,
  limited: 2,
  blocked: 1,
  revoked: 1,
};
const MIX = Object.entries(SHARES).flatMap(([kind, share]) =>
  Array<Kind>(share).fill(kind as Kind),
);

const MAX_TOOL_MS = 600;
const PROBE_DOORS = { read: 'bus', write: 'mcp', approved: 'rest', paid: 'rest' } as const;
type Probed = keyof typeof PROBE_DOORS;
const PROBED = Object.keys(PROBE_DOORS) as Probed[];
const PROBE_EVERY_MS = 500;
const PROBE_FOR_MS = 120 * SECOND_MS;

/** Starts intents at a steady rate, whether or not the ones before were answered. */
export class Workload {
  private readonly open = new Set<Promise<unknown>>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly callers: Callers,
    private readonly gateways: number,
  ) {}

  start(random: Random, perSecond: number): void {
    let round: Kind[] = [];
    const turns = new Map<Kind, number>();
    this.timer = setInterval(() => {
      if (round.length === 0) round = random.shuffle(MIX);
      const [gateway, ms] = [random.between(0, this.gateways), random.between(0, MAX_TOOL_MS)];
      const kind = round.pop() as Kind;
      const turn = turns.get(kind) ?? 0;
      turns.set(kind, turn + 1);
      const door = DOORS[turn % DOORS.length] as DoorName;
      this.track(this.callers.act({ kind, door, gateway, ms }));
    }, SECOND_MS / perSecond);
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all(this.open);
    await this.callers.close();
  }

  /** Milliseconds until a new read, write, approved write and paid call have each succeeded. */
  async timeToService(): Promise<number> {
    const startedAt = performance.now();
    const servedAfter = new Map<Kind, number>();
    const probe = async (kind: Probed, gateway: number): Promise<void> => {
      const { told } = await this.callers.act({ kind, door: PROBE_DOORS[kind], gateway, ms: 0 });
      const isFirst = told.at(-1)?.status === 'succeeded' && !servedAfter.has(kind);
      if (isFirst) servedAfter.set(kind, performance.now() - startedAt);
    };
    for (let turn = 0; turn < PROBE_FOR_MS / PROBE_EVERY_MS; turn += 1) {
      const missing = PROBED.filter((kind) => !servedAfter.has(kind));
      if (missing.length === 0) return Math.round(Math.max(...servedAfter.values()));
      for (const kind of missing) this.track(probe(kind, turn));
      await sleep(PROBE_EVERY_MS);
    }
    const missing = PROBED.filter((kind) => !servedAfter.has(kind));
    throw new Error(`No call of these kinds succeeded for two minutes: ${missing.join(', ')}.`);
  }

  private track(acting: Promise<unknown>): void {
    this.open.add(acting);
    void acting.then(() => this.open.delete(acting));
  }
}
