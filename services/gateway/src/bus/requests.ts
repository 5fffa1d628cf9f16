import { Match, type Msg } from '@nats-io/transport-node';
import { ShortLivedMap, problemOf } from '@toolgate/bus';
import { ACCEPT_PARTS_HEADER, BUS_REQUESTS, PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { found, parseInput, problem, ToolgateError } from '@toolgate/contracts/errors';
import { createCall, FeedRequest, getCall } from '@toolgate/contracts/gateway';
import { stringifyExact } from '@toolgate/contracts/json';
import type { PublicOperation } from '@toolgate/contracts/operation';
import { MAX_REQUEST_BYTES, type Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { toUtf8 } from '@toolgate/text';
import { assertMayUse } from '../authenticator';
import { toJsonParts, writeOnce, type CallReply } from '../calls/call-reply';
import { argumentsOfRequest, CompiledCallRequest } from '../calls/call-request';
import type { CallBroker } from '../calls/broker';
import { parseBody } from '../http/body';
import type { BusFeeds } from './bus-feeds';
import type { CredentialHandles } from './credential-handles';
import type { ClientPublisher } from './client-publisher';
import { addressingOf, SUBSCRIBE, type Addressing } from './subjects';

/** A socket gives HTTP clients backpressure. NATS publishers have none, so they get a limit. */
const MAX_OPEN_REQUESTS = 2000;

export const BUS_OPERATIONS = new Map<string, PublicOperation>(
  PUBLIC_OPERATIONS.filter(({ name }) => Object.values<string>(BUS_REQUESTS).includes(name)).map(
    (operation) => [operation.name, operation],
  ),
);

const TOO_LARGE = problem('result_too_large', {
  why: 'The request was carried out, but its answer is larger than one NATS message.',
  next_step: `Read it again with the header ${ACCEPT_PARTS_HEADER}, or over HTTP.`,
});

const STOPPED = problem('unavailable', {
  why: 'The gateway stopped before it had an answer.',
  next_step: 'Check whether the request took effect before you send it again.',
});

function headerOf(message: Msg, name: string): string | undefined {
  try {
    return message.headers?.values(name, Match.IgnoreCase)[0];
  } catch {
    throw new ToolgateError('invalid_request', { why: 'The message’s headers are malformed.' });
  }
}

function inputOf({ data }: Msg, isCall: boolean = false): unknown {
  if (data.length > MAX_REQUEST_BYTES) throw new ToolgateError('too_large');
  return data.length === 0 ? {} : parseBody(data, isCall ? argumentsOfRequest : undefined);
}

/** Answers bus clients as REST would. Who is asking comes from the subject, and from nothing else. */
export class BusRequests {
  private readonly open = new ShortLivedMap<number, string>();
  private count = 0;

  constructor(
    private readonly context: ServiceContext,
    private readonly broker: CallBroker,
    private readonly handles: CredentialHandles,
    private readonly publisher: ClientPublisher,
    private readonly feeds: BusFeeds,
  ) {}

  /** This and `serve` do not await the answer: a suspended function would keep a large message. */
  async take(message: Msg): Promise<void> {
    const addressing = addressingOf(message.subject, message.reply);
    return addressing && this.keepOpen(addressing.reply, this.serve(message, addressing));
  }

  /** Answers every open request: a bus client sees no socket close, and would only time out. */
  abandonAll(): void {
    for (const reply of this.open.values()) this.sendJson(reply, { error: STOPPED });
  }

  private async keepOpen(reply: string, serving: Promise<void>): Promise<void> {
    const number = (this.count += 1);
    this.open.set(number, reply);
    try {
      await serving;
    } catch (err) {
      const error = problemOf(err);
      if (error.code === 'internal') this.context.log.error({ err }, 'A request failed');
      this.sendJson(reply, { error });
    } finally {
      this.open.delete(number);
    }
  }

  private async serve(message: Msg, { handle, operation, reply }: Addressing): Promise<void> {
    const { caller, state } = await this.handles.identify(handle);
    if (operation === SUBSCRIBE) {
      const wishes = parseInput(FeedRequest, inputOf(message));
      return void this.feeds.follow(handle, reply, wishes);
    }
    if (state.openRequests >= MAX_OPEN_REQUESTS) {
      const why = `One key or token may have ${MAX_OPEN_REQUESTS} requests open. Nothing ran.`;
      throw new ToolgateError('rate_limited', { why });
    }
    const acceptsParts = headerOf(message, ACCEPT_PARTS_HEADER) !== undefined;
    const known = found(BUS_OPERATIONS.get(operation), 'such request on the bus');
    const answering = this.answer(known, caller, message);
    state.openRequests += 1;
    return answering
      .then((answer) => this.reply(reply, answer, acceptsParts))
      .finally(() => (state.openRequests -= 1));
  }

  private answer(
    operation: PublicOperation,
    caller: Caller,
    message: Msg,
  ): Promise<CallReply | string> {
    assertMayUse(operation.route, caller);
    const isCall = operation.name === createCall.name;
    const input = inputOf(message, isCall);
    if (isCall) {
      return this.broker.submit(caller, parseInput(CompiledCallRequest, input), {
        door: 'bus',
        idempotencyKey: headerOf(message, 'Idempotency-Key'),
        traceparent: headerOf(message, 'traceparent'),
        tracestate: headerOf(message, 'tracestate'),
      });
    }
    if (operation.name === getCall.name) {
      return this.broker.read(caller, parseInput(getCall.input, input));
    }
    return this.context.ask(operation, caller, input).then(stringifyExact);
  }

  private reply(subject: string, answer: CallReply | string, acceptsParts: boolean): void {
    const bytes = toUtf8(typeof answer === 'string' ? [answer] : writeOnce(answer, toJsonParts));
    if (acceptsParts || bytes.length <= this.publisher.roomBytes) {
      return this.publisher.send(subject, bytes);
    }
    const { id, tool, status } =
      typeof answer === 'string' ? ({} as CallReply['call']) : answer.call;
    this.sendJson(subject, { id, tool, status, error: TOO_LARGE });
  }

  private sendJson(subject: string, value: object): void {
    this.publisher.send(subject, Buffer.from(JSON.stringify(value)));
  }
}
