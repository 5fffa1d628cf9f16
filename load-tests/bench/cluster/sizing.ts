import { table, whole } from '../../shared/figures';
import type { Cost } from './cost';
import type { Part } from './fleet';

const RATES = [10_000, 100_000];
const CALL_PATH: Part[] = ['gateway', 'policy', 'connector'];
/** Of a core, for a replica. The rest is left for bursts. */
const UTILISATION = 0.6;
/** Of a service's CPU, the least that shows a replica to be working. */
const LEAST_SHARE = 0.1;

/** Parts whose busiest process gets no help from more replicas. */
const SINGLE: Partial<Record<Part, string>> = {
  audit: 'a writer of the record',
  NATS: 'the call stream’s leader',
  MongoDB: 'MongoDB’s primary',
};

const microsOf = ({ members }: Cost, part: Part): number[] =>
  members.filter((member) => member.part === part).map(({ micros }) => micros);
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const partsOf = ({ members }: Cost): Part[] => [...new Set(members.map(({ part }) => part))];

export function unevenParts(cost: Cost): Part[] {
  return CALL_PATH.filter((part) => {
    const micros = microsOf(cost, part);
    return !(Math.min(...micros) / sum(micros) >= LEAST_SHARE);
  });
}

export function costTable(reads: Cost, changes: Cost): string {
  const cells = (cost: Cost, part: Part): string[] => {
    const micros = microsOf(cost, part);
    return [whole(sum(micros)), micros.map(whole).join(' + ')];
  };
  const all = ({ members }: Cost): string => whole(sum(members.map(({ micros }) => micros)));
  return table([
    ['Measured: µs of CPU', 'A read', 'By replica', 'A change', 'By replica'],
    ...partsOf(reads).map((part) => [part, ...cells(reads, part), ...cells(changes, part)]),
    [
      'all',
      all(reads),
      `at ${whole(reads.callsPerSecond)}/s`,
      all(changes),
      `at ${whole(changes.callsPerSecond)}/s`,
    ],
  ]);
}

export function sizing(reads: Cost): string {
  const singles = Object.keys(SINGLE) as Part[];
  const ceiling = (part: Part): number => 1e6 / Math.max(...microsOf(reads, part));
  const need = (part: Part, rate: number): string => {
    const cores = (sum(microsOf(reads, part)) * rate) / 1e6;
    const replicas = Math.max(2, Math.ceil(cores / UTILISATION));
    return `${cores.toFixed(1)} cores${part in SINGLE ? '' : `, ${replicas} replicas`}`;
  };
  const rows = [...CALL_PATH, ...singles].map((part) => [
    part,
    ...RATES.map((rate) => need(part, rate)),
    part in SINGLE ? `${whole(ceiling(part))}/s` : 'add replicas',
  ]);
  const first = singles.reduce((least, part) => (ceiling(part) < ceiling(least) ? part : least));
  return [
    table([
      [
        'Calculated',
        ...RATES.map((rate) => `${whole(rate)} reads/s`),
        'Busiest process fills a core at',
      ],
      ...rows,
    ]),
    `The first to fill a core is ${SINGLE[first]}, at ${whole(ceiling(first))} reads a second. ` +
      'NATS and MongoDB can use more cores than one. The record can have more writers, but a workspace has one.',
  ].join('\n\n');
}
