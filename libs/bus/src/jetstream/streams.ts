import { isDeepStrictEqual } from 'node:util';
import {
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type StreamConfig,
} from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { EVERY_CALL_SUBJECT } from '@toolgate/contracts/calls';
import { DAY_MS, MINUTE_MS } from '@toolgate/contracts/primitives';
import { hedged } from '../concurrency/hedge';
import type { Nats } from '../connection';

export const CALL_STREAM = 'TOOLGATE_CALLS';
export const BODY_STREAM = 'TOOLGATE_BODIES';
export const STATE_STREAM = 'TOOLGATE_STATE';
export const CANCEL_STREAM = 'TOOLGATE_CANCELLATIONS';

export const BODY_SUBJECT = 'toolgate.bodies';
export const cancelSubject = (workspace: string, agent: string): string =>
  `toolgate.cancellations.${workspace}.${agent}`;
export const stateSubject = (owner: string): string => `toolgate.state.${owner}`;

export const DUPLICATE_WINDOW_MS = 2 * MINUTE_MS;

/** Each reader holds them all in memory. Past this many, the oldest goes. */
export const MAX_CANCELLATIONS = 50_000;
/** So that an agent which cancels without end pushes out only its own. */
export const MAX_CANCELLATIONS_PER_AGENT = 5000;

/** Half of the server's default `max_payload`, which leaves room for what a verdict adds. */
export const MAX_MESSAGE_BYTES = 512 * 1024;

/**
 * A lost pull is noticed after two missed heartbeats. `bind` has the client pull again at once,
 * where it would first ask after the consumer and sit out a time-out and a back-off.
 */
const PULL_OPTIONS = { max_messages: 100, expires: 5000, idle_heartbeat: 1000, bind: true };

/** An embedded server loses a pull only with the connection, which the client notices by itself. */
const EMBEDDED_PULL_OPTIONS = { ...PULL_OPTIONS, expires: MINUTE_MS, idle_heartbeat: 30_000 };

export function pullOptionsFor({ isEmbedded, connection }: Nats): typeof PULL_OPTIONS {
  // NATS 2.9 can also drop one without a word, if a message arrives just as the pull expires.
  const dropsPulls = connection.info?.version.startsWith('2.9.');
  return isEmbedded && !dropsPulls ? EMBEDDED_PULL_OPTIONS : PULL_OPTIONS;
}

/** A cluster never answers a request that came during an election, or was meant for a dead node. */
export const ASK_AGAIN_MS = 500;

// Calls have no age limit, and a full stream refuses new ones. Only the audit service trims them.
export const STREAMS: (Partial<StreamConfig> & { name: string })[] = [
  {
    name: CALL_STREAM,
    subjects: [EVERY_CALL_SUBJECT],
    duplicate_window: nanos(DUPLICATE_WINDOW_MS),
  },
  { name: BODY_STREAM, subjects: [BODY_SUBJECT], max_age: nanos(30 * DAY_MS), allow_direct: true },
  { name: STATE_STREAM, subjects: [stateSubject('*')], max_age: nanos(10 * MINUTE_MS) },
  {
    name: CANCEL_STREAM,
    subjects: [cancelSubject('*', '*')],
    max_age: nanos(30 * DAY_MS),
    max_msgs: MAX_CANCELLATIONS,
    max_msgs_per_subject: MAX_CANCELLATIONS_PER_AGENT,
    discard: DiscardPolicy.Old,
  },
];

const MISSING: number[] = [JetStreamApiCodes.StreamNotFound, JetStreamApiCodes.ConsumerNotFound];

/** Answers with nothing if the stream or consumer is not there. */
export function unlessMissing<Result>(request: Promise<Result>): Promise<Result | undefined> {
  return request.catch((error: unknown) => {
    if (error instanceof JetStreamApiError && MISSING.includes(error.code)) return undefined;
    throw error;
  });
}

export function hasSettings<Config>(stored: Config, wanted: Partial<Config>): boolean {
  return isDeepStrictEqual(stored, { ...stored, ...wanted });
}

/** An update leaves alone the number of copies, and any limit that `STREAMS` does not name. */
export async function ensureStreams(
  { manager: { streams } }: Nats,
  replicas: number,
): Promise<void> {
  for (const stream of STREAMS) {
    const wanted = { discard: DiscardPolicy.New, ...stream };
    const stored = await unlessMissing(streams.info(wanted.name));
    if (stored === undefined) await streams.add({ ...wanted, num_replicas: replicas });
    else if (!hasSettings(stored.config, wanted)) await streams.update(wanted.name, wanted);
  }
}

export interface StreamHead {
  /** Differs once the stream was lost and made anew, when its sequence starts over. */
  epoch: string;
  first: number;
  last: number;
}

export async function readHead({ manager }: Nats, stream: string): Promise<StreamHead> {
  const { created, state } = await hedged(ASK_AGAIN_MS, () => manager.streams.info(stream));
  return { epoch: created, first: state.first_seq, last: state.last_seq };
}
