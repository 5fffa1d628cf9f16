import { JetStreamApiError, type JsMsg } from '@nats-io/jetstream';
import { headers, NoRespondersError, type MsgHdrs } from '@nats-io/transport-node';
import {
  callSubject,
  gatewayFilter,
  gatewayOf,
  isReadBy,
  type CallHeader,
  type CallReader,
  type Decided,
  type Requested,
} from '@toolgate/contracts/calls';
import { copyOf, free } from '@toolgate/text';
import { Batcher, type BatchLimits } from '../concurrency/batching';
import { ShortLivedMap } from '../concurrency/short-lived-map';
import { isTooLargeToInline, type Bodies } from '../bodies/bodies';
import { bytesOf, decodeItems, encodeItems, type CallItem } from './call-codec';
import { readDurably, type Drain } from './durable-reader';
import { followStream } from '../jetstream/follower';
import type { Publisher } from '../jetstream/publisher';
import { problemOf } from '../requests/requests';
import type { Nats, Stop } from '../connection';
import {
  CALL_STREAM,
  DUPLICATE_WINDOW_MS,
  MAX_MESSAGE_BYTES,
  readHead,
  type StreamHead,
} from '../jetstream/streams';
import { isTraced, startProcessing } from './trace';

const MESSAGE_LIMITS: BatchLimits<CallItem> = {
  maxItems: 128,
  maxSize: MAX_MESSAGE_BYTES,
  sizeOf: bytesOf,
};

export interface Decider {
  /** Gives nothing for an approved call that must be asked about again later. */
  decide(request: CallItem<Requested>): Promise<CallItem<Decided> | undefined>;
  /** Whether `decide`, if it were called now, would judge the call as a read that costs nothing. */
  isFreeRead(call: CallHeader): boolean;
}

type Handler = (item: CallItem, isRedelivered: boolean) => Promise<void>;

/** Where on the stream a message is. */
interface Place {
  sequence: number;
  storedAt: number;
}

export interface StoredMessage extends Place {
  bytes: number;
  /** Parses on demand, since queued bytes cost the garbage collector less than objects do. */
  readItems(): CallItem[];
  /** Gives the memory back at once. The items cannot be read after that. */
  release(): void;
}

/** The life of every call. Calls share messages, but publishers and handlers see one at a time. */
export class CallStream {
  private readonly batchers = new ShortLivedMap<string, Batcher<CallItem>>();
  /** Set while policy runs in this process. */
  private decider?: Decider;

  constructor(
    private readonly nats: Nats,
    private readonly publisher: Publisher,
    private readonly bodies: Bodies,
  ) {}

  /** Resolves once JetStream has stored the event. After a time-out it may be stored all the same. */
  publish(item: CallItem): Promise<void> {
    if (!isTooLargeToInline(item.body)) return this.batcherFor(item).add(item);
    const { event } = item;
    return this.bodies.store(item.body).then((body) => this.publish({ event, body }));
  }

  /** Hands each of a reader's events to `handle`, which must bear getting one twice. */
  consume(reader: CallReader, handle: Handler): Promise<Drain> {
    return readDurably(this.nats, reader, async (message) => {
      const own = this.decode(message).filter(({ event }) => isReadBy(reader, event));
      const outcomes = await Promise.allSettled(
        own.map((item) => inSpan(reader, item, message.redelivered, handle)),
      );
      const failure = outcomes.find((outcome) => outcome.status === 'rejected');
      if (failure) throw failure.reason;
    });
  }

  /**
   * Answers each `requested` message with one `decided` message, named after it. JetStream drops a
   * second one, so the first decision stands if the request is delivered again.
   */
  async decide(decider: Decider): Promise<Drain> {
    const drain = await readDurably(this.nats, 'policy', async (message) => {
      const requests = this.decode(message).filter(
        (item): item is CallItem<Requested> => item.event.type === 'requested',
      );
      const answers = await Promise.all(requests.map((request) => decider.decide(request)));
      const decisions = answers.filter((item) => !!item);
      if (decisions.length === 0) return;
      const named = headers();
      named.set('Nats-Msg-Id', `decided-${message.seq}`);
      await this.store(decisions, named);
    });
    this.decider = decider;
    return () => {
      this.decider = undefined;
      return drain();
    };
  }

  /**
   * If policy runs in this process, it is handed a free read at once, and the verdict is the first
   * that is stored of it. Gives nothing for any other call, whose request must be published: policy
   * refuses a request that was stored late, but nobody would stop a verdict that was.
   */
  decideHere(request: CallItem<Requested>): Promise<void> | undefined {
    if (!this.decider?.isFreeRead(request.event.call)) return undefined;
    return this.decider.decide(request).then((verdict) => {
      if (verdict === undefined) throw new Error('Policy gave no verdict on a new call.');
      return this.publish(verdict);
    });
  }

  /** Hands over, from now on, the events with which a gateway answers its callers. */
  async followGateway(gateway: string, handle: (item: CallItem) => void): Promise<Stop> {
    const { last } = await this.head();
    const from = { stream: CALL_STREAM, sequence: last, filter: gatewayFilter(gateway) };
    return followStream(this.nats, from, (message) => {
      for (const item of this.decode(message)) {
        if (gatewayOf(item.event) === gateway) handle(item);
      }
    });
  }

  /** Hands over every message after `sequence`, in order. */
  followAll(sequence: number, handle: (message: StoredMessage) => void): Promise<Stop> {
    return followStream(this.nats, { stream: CALL_STREAM, sequence }, (message) => {
      handle(this.keep(placeOf(message), message.data));
    });
  }

  head(): Promise<StreamHead> {
    return readHead(this.nats, CALL_STREAM);
  }

  private batcherFor({ event, body }: CallItem): Batcher<CallItem> {
    // A message of requests becomes one of verdicts, which can be addressed to one gateway only.
    const route = event.type === 'requested' ? `from ${event.call.gateway}` : gatewayOf(event);
    // Large calls keep to themselves, so that fetching a body holds up no small one.
    const key = typeof body === 'object' ? `large ${route}` : route;
    let batcher = this.batchers.get(key);
    if (batcher === undefined) {
      const forget = (): void => this.batchers.delete(key);
      batcher = new Batcher((batch) => this.store(batch), MESSAGE_LIMITS, forget);
      this.batchers.set(key, batcher);
    }
    return batcher;
  }

  private async store(items: CallItem[], named?: MsgHdrs): Promise<void> {
    const subject = callSubject(items.map(({ event }) => event));
    await this.publisher.publish(subject, Buffer.from(encodeItems(items)), named);
  }

  /** Copies the bytes, or all that the socket read with them would stay until a full collection. */
  private keep(place: Place, data: Uint8Array): StoredMessage {
    const copy = copyOf(data);
    return {
      sequence: place.sequence,
      storedAt: place.storedAt,
      bytes: copy.length,
      readItems: () => this.decodeAt(place, copy.toString()),
      release: () => free(copy),
    };
  }

  private decode(message: JsMsg): CallItem[] {
    return this.decodeAt(placeOf(message), message.string());
  }

  private decodeAt({ sequence, storedAt }: Place, text: string): CallItem[] {
    const items = decodeItems(text, () => {
      this.nats.log.error({ sequence }, 'Skipped a malformed item on the call stream');
    });
    // JetStream drops a second verdict only within its window, so one stored later is ignored.
    const oldest = storedAt - DUPLICATE_WINDOW_MS;
    return items.filter(({ event }) => event.type !== 'decided' || event.at > oldest);
  }
}

/** Whether a failed `publish` stored nothing, for certain: the stream is full, or is not there. */
export function wasTurnedDown(error: unknown): boolean {
  return error instanceof JetStreamApiError || error instanceof NoRespondersError;
}

/** Runs `handle` in a span, which is the parent of whatever it publishes about the call. */
function inSpan(
  reader: CallReader,
  item: CallItem,
  isRedelivered: boolean,
  handle: Handler,
): Promise<void> {
  const { event } = item;
  if (event.type === 'noted' || !isTraced(event.call)) return handle(item, isRedelivered);
  const span = startProcessing(reader, event.type, event.call);
  event.call.traceparent = span.traceparent;
  return handle(item, isRedelivered).then(
    () => span.end(),
    (error: unknown) => {
      span.end({ code: problemOf(error).code });
      throw error;
    },
  );
}

function placeOf(message: JsMsg): Place {
  return { sequence: message.seq, storedAt: message.info.timestampNanos / 1e6 };
}
