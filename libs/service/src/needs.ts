import type { BusUse } from '@toolgate/bus';
import type { ServiceName } from '@toolgate/contracts/primitives';
import type { Operation } from '@toolgate/contracts/operation';

/**
 * What a service needs beyond its own subjects and the records that it reads. A deployment gives
 * it only these rights. So that a test shows what would fail there, the runtime refuses an ask or
 * a collection that is not listed. To send a notice, a service feeds `approval`.
 */
export interface Needs extends Partial<Omit<BusUse, 'name' | 'serves'>> {
  /** Without the service's name before them. */
  collections?: string[];
}

/** The runtime keeps these for every service. */
const RUNTIME_COLLECTIONS = ['facts', 'records', 'outbox'];

export function collectionsOf({ collections = [] }: Needs = {}): string[] {
  return [...RUNTIME_COLLECTIONS, ...collections];
}

/** As in a NATS subject, `*` stands for one word of a name, and `>` for the rest. */
function covers(pattern: string, name: string): boolean {
  const [wanted, words] = [pattern.split('.'), name.split('.')];
  const isOpenEnded = wanted.at(-1) === '>';
  return (
    (isOpenEnded ? words.length >= wanted.length : words.length === wanted.length) &&
    wanted.every((word, index) => word === words[index] || word === '*' || word === '>')
  );
}

export function assertMayAsk(
  asker: { name: ServiceName; needs?: Needs },
  { service, name }: Operation,
): void {
  if (service === asker.name) return;
  if (asker.needs?.asks?.some((ask) => ask.service === service && covers(ask.name, name))) return;
  throw new Error(`The ${asker.name} service asks ${service} for ${name}. Add it to its needs.`);
}
