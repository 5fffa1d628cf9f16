import {
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamClient,
  type JetStreamManager,
  type StreamConfig,
} from '@nats-io/jetstream';
import { nanos, type NatsConnection } from '@nats-io/transport-node';
import { EVERY_CALL_SUBJECT } from '@toolgate/contracts/calls';
import { DAY_MS, MINUTE_MS } from '@toolgate/contracts/common';
import type { Logger } from 'pino';
import { hedged } from '../concurrency/hedge';

/** The handles that every part of the bus works with. */
export interface Nats {
  connection: NatsConnection;
  client: JetStreamClient;
  manager: JetStreamManager;
  log: Logger;
  /** Replies to this process come under this subject, to which no other may listen. */
  inbox: string;
  /** Each is run when the connection is back. */
  onReconnect: Set<() => void>;
}

export const CALL_STREAM = 'TOOLGATE_CALLS';
export const BODY_STREAM = 'TOOLGATE_BODIES';
export const STATE_STREAM = 'TOOLGATE_STATE';
export const CANCEL_STREAM = 'TOOLGATE_CANCELLATIONS';

export const MARK_STREAM = 'TOOLGATE_MARKS';

export const MARK_SUBJECT = 'toolgate.marks';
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
export const PULL_OPTIONS = { max_messages: 100, expires: 5000, idle_heartbeat: 1000, bind: true };

/** A cluster drops, without a word, what it is asked during an election or for a dead node. */
export const ASK_AGAIN_MS = 500;

// Calls have no age limit and a full stream refuses new ones: only the activity log's writer trims them.
const STREAMS: (Partial<StreamConfig> & { name: string })[] = [
  {
    name: CALL_STREAM,
    subjects: [EVERY_CALL_SUBJECT],
    duplicate_window: nanos(DUPLICATE_WINDOW_MS),
  },
  { name: BODY_STREAM, subjects: [BODY_SUBJECT], max_age: nanos(30 * DAY_MS), allow_direct: true },
  { name: MARK_STREAM, subjects: [`${MARK_SUBJECT}.>`], max_msgs_per_subject: 1 },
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

export async function ensureStreams({ manager }: Nats, replicas: number): Promise<void> {
  for (const config of STREAMS) {
    try {
      await manager.streams.info(config.name);
    } catch (error) {
      const isMissing =
        error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound;
      if (!isMissing) throw error;
      await manager.streams.add({ discard: DiscardPolicy.New, ...config, num_replicas: replicas });
    }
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

export type Stop = () => void;
