import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster, Member } from './cluster';
import { fillDisk } from './full-disk';
import type { Random } from './random';
import { redeliver } from './redelivery';
import type { Upstreams } from './upstreams';

/** Past the time after which a silent replica loses its messages and its leases. */
const LONG_MS = 6000;
const SHORT_MS = 2000;
const MAX_STAGGER_MS = 500;
const REDELIVER_MS = 1500;
const DROP_WITHIN_MS = 5000;

export interface Fault {
  name: string;
  /** Faults on one target cannot overlap. */
  target: unknown;
  /** Resolves once the cause is gone, with whether the fault hit anything. */
  inflict(forMs: number): Promise<boolean>;
}

function faultsOf(target: Member): Fault[] {
  async function kill(forMs: number): Promise<boolean> {
    await target.kill();
    await sleep(forMs);
    await target.start();
    return true;
  }
  async function freeze(forMs: number): Promise<boolean> {
    target.signal('SIGSTOP');
    await sleep(forMs);
    target.signal('SIGCONT');
    return true;
  }
  return [
    { name: `kill ${target.name}`, target, inflict: kill },
    { name: `freeze ${target.name}`, target, inflict: freeze },
  ];
}

/** Takes faults from a shuffled list, so that each comes once before any comes again. */
export class Faults {
  private readonly all: Fault[];
  private remaining: Fault[] = [];

  constructor(
    cluster: Cluster,
    upstreams: Upstreams,
    private readonly random: Random,
    { only = /./, smallDisk }: { only?: RegExp; smallDisk?: string },
  ) {
    const ofProcesses = cluster.members.flatMap(faultsOf);
    const drops = (['mcp', 'monid'] as const).map((of) => ({
      name: `drop a reply of ${of}`,
      target: of,
      inflict: () =>
        Promise.race([upstreams.dropReply(of).then(() => true), sleep(DROP_WITHIN_MS, false)]),
    }));
    const redelivery = {
      name: 'redeliver',
      target: 'readers',
      inflict: () => redeliver(cluster.env, REDELIVER_MS).catch(() => false),
    };
    const fullDisk = { name: 'fill the disk', target: 'disk', inflict: () => fillDisk(cluster) };
    const all = smallDisk ? [fullDisk] : [...ofProcesses, ...drops, redelivery, redelivery];
    this.all = all.filter(({ name }) => only.test(name));
    if (this.all.length === 0) throw new Error(`No fault’s name matches ${only.source}.`);
  }

  /** Inflicts up to `size` faults together. Answers, once all are over, with those that hit. */
  async wave(size: number): Promise<string[]> {
    const { random } = this;
    const forMs = random.between(0, 5) === 0 ? LONG_MS : random.between(0, SHORT_MS);
    const hits = this.take(size).map(({ name, inflict }) => {
      const hit = sleep(random.between(0, MAX_STAGGER_MS)).then(() => inflict(forMs));
      return hit.then((hasHit) => (hasHit ? [name] : []));
    });
    return (await Promise.all(hits)).flat();
  }

  private take(size: number): Fault[] {
    if (this.remaining.length < size) this.remaining.push(...this.random.shuffle(this.all));
    const taken: Fault[] = [];
    this.remaining = this.remaining.filter((fault) => {
      const fits = taken.length < size && !taken.some(({ target }) => target === fault.target);
      if (fits) taken.push(fault);
      return !fits;
    });
    return taken;
  }
}
