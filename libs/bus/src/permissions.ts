import { CALL_READERS, type CallReader } from '@toolgate/contracts/calls';
import type { Operation } from '@toolgate/contracts/operation';
import type { ServiceName } from '@toolgate/contracts/primitives';
import { inboxOf } from './connection';
import { BUCKET_PREFIX, BUCKET_STREAM, FORMER_STREAM } from './jetstream/key-values';
import {
  BODY_STREAM,
  BODY_SUBJECT,
  CALL_STREAM,
  CANCEL_STREAM,
  cancelSubject,
  STATE_STREAM,
  stateSubject,
  STREAMS,
} from './jetstream/streams';
import { subjectOf } from './requests/requests';

type Subjects = { allow: string[]; deny: string[] };

export interface Permissions {
  pub: Subjects;
  sub: Subjects;
}

/** What one process does on the bus. */
export interface BusUse {
  /** The name that it connects with. */
  name: string;
  serves?: ServiceName;
  asks: Pick<Operation, 'service' | 'name'>[];
  neverAsks?: Operation[];
  /** The readers that it may give work to. */
  feeds?: CallReader[];
  /** The readers whose work it does. */
  takes?: CallReader[];
  followsCalls?: boolean;
  cancelsCalls?: boolean;
  followsCancellations?: boolean;
  /** It makes, updates and trims the streams, and writes to the key-value bucket. */
  keepsStreams?: boolean;
}

const API = '$JS.API';

function pulling(stream: string, consumer: string): string[] {
  return [
    `${API}.CONSUMER.INFO.${stream}.${consumer}`,
    `${API}.CONSUMER.MSG.NEXT.${stream}.${consumer}`,
  ];
}

function managing(stream: string, consumer: string): string[] {
  const create = `${API}.CONSUMER.CREATE.${stream}.${consumer}`;
  return [create, `${create}.>`, `${API}.CONSUMER.DELETE.${stream}.${consumer}`];
}

const following = (stream: string): string[] => [...pulling(stream, '*'), ...managing(stream, '*')];

function keepingStreams(): string[] {
  return [
    ...STREAMS.flatMap(({ name }) => [
      `${API}.STREAM.CREATE.${name}`,
      `${API}.STREAM.UPDATE.${name}`,
    ]),
    ...[CALL_STREAM, BODY_STREAM].map((stream) => `${API}.STREAM.PURGE.${stream}`),
    ...managing(CALL_STREAM, '*'),
    `${API}.STREAM.CREATE.${BUCKET_STREAM}`,
    `${BUCKET_PREFIX}>`,
    `${API}.STREAM.MSG.GET.${FORMER_STREAM}`,
    `${API}.STREAM.DELETE.${FORMER_STREAM}`,
  ];
}

function serving(service: ServiceName, use: BusUse): string[] {
  const { feeds = [], takes = [] } = use;
  const tokens = CALL_READERS.map((reader) => (feeds.includes(reader) ? '*' : '-'));
  return [
    `toolgate.calls.${tokens.join('.')}.*`,
    stateSubject(service),
    BODY_SUBJECT,
    'toolgate.hint.>',
    `${API}.DIRECT.GET.${BODY_STREAM}`,
    `${API}.STREAM.MSG.GET.${BUCKET_STREAM}`,
    ...following(STATE_STREAM),
    ...takes.flatMap((reader) => [
      ...pulling(CALL_STREAM, reader).slice(1),
      `$JS.ACK.${CALL_STREAM}.${reader}.>`,
    ]),
    ...(use.followsCalls ? following(CALL_STREAM) : []),
    ...(use.cancelsCalls ? [cancelSubject('*', '*')] : []),
    ...(use.followsCancellations ? following(CANCEL_STREAM) : []),
    ...(use.keepsStreams ? keepingStreams() : []),
  ];
}

/** A follower may use a consumer of any name, so the other services' readers must be denied. */
function othersReaders({ followsCalls, keepsStreams, takes = [] }: BusUse): string[] {
  if (!followsCalls) return [];
  return CALL_READERS.filter((reader) => !takes.includes(reader)).flatMap((reader) => [
    `${API}.CONSUMER.MSG.NEXT.${CALL_STREAM}.${reader}`,
    ...(keepsStreams ? [] : managing(CALL_STREAM, reader)),
  ]);
}

export function permissionsFor(use: BusUse): Permissions {
  const { name, serves, asks, neverAsks = [] } = use;
  const allow = [
    // For replies. Nobody can listen to another's inbox, and its subjects cannot be guessed.
    inboxOf('>'),
    `${API}.INFO`,
    `${API}.STREAM.INFO.*`,
    `${API}.CONSUMER.INFO.${CALL_STREAM}.*`,
    ...asks.map(subjectOf),
    ...(serves ? serving(serves, use) : []),
  ];
  const served = serves ? [subjectOf({ service: serves, name: '>' }), 'toolgate.hint.>'] : [];
  return {
    pub: { allow: [...new Set(allow)], deny: [...neverAsks.map(subjectOf), ...othersReaders(use)] },
    sub: { allow: [`${inboxOf(name)}.>`, ...served], deny: [] },
  };
}
