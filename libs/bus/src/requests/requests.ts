import { NoRespondersError, TimeoutError, type Msg } from '@nats-io/transport-node';
import { parseInput, problem, ToolgateError, type Problem } from '@toolgate/contracts/errors';
import { parseExact, stringifyExact } from '@toolgate/contracts/json';
import type {
  InputOf,
  Operation,
  OutputOf,
  ParsedInputOf,
  Preconditions,
} from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import { pack, unpack } from './payloads';
import type { Nats, Stop } from '../connection';
import { Inbox } from '../inbox';

const DEFAULT_TIMEOUT_MS = 10_000;

interface Envelope {
  caller: Caller;
  input: unknown;
  settings_sequence: number;
  /** Present, though it may be empty, when the asker wants the setting's version. */
  preconditions?: Preconditions;
}

export interface Answer<Output> {
  output: Output;
  /** Of the setting that was read or written. */
  version?: string;
}

type Reply = Answer<unknown> | { error: Problem };

type Answerer<Of extends Operation> = (
  request: Envelope & { input: ParsedInputOf<Of> },
) => Promise<Answer<OutputOf<Of>>>;

export type Handler<Of extends Operation> = (
  input: ParsedInputOf<Of>,
  caller: Caller,
  settings_sequence: number,
) => OutputOf<Of> | Promise<OutputOf<Of>>;

/** The request reached no service, so it had no effect. After a time-out, it may have had one. */
export class NobodyListeningError extends ToolgateError {
  constructor(service: string) {
    super('unavailable', { why: `Toolgate’s ${service} service is not running.` });
  }
}

export const patienceOf = ({ timeoutMs }: Operation): number => timeoutMs ?? DEFAULT_TIMEOUT_MS;

export const subjectOf = ({ service, name }: Pick<Operation, 'service' | 'name'>): string =>
  `toolgate.ask.${service}.${name}`;

function within<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new TimeoutError()), timeoutMs);
    void work.then(resolve, reject).then(() => clearTimeout(timer));
  });
}

/** Operations, asked and answered over plain NATS. Nothing here is stored. */
export class Requests {
  private readonly inbox: Inbox;
  /** By subject. Only operations that prefer the asker's own process. */
  private readonly servedHere = new Map<string, (envelope: Envelope) => Promise<Reply>>();

  constructor(private readonly nats: Nats) {
    this.inbox = new Inbox(nats);
  }

  async ask<Of extends Operation>(
    operation: Of,
    caller: Caller,
    input: InputOf<Of>,
    settings_sequence: number = 0,
  ): Promise<OutputOf<Of>> {
    return (await this.askForAnswer(operation, { caller, input, settings_sequence })).output;
  }

  async askForAnswer<Of extends Operation>(
    operation: Of,
    envelope: Envelope,
  ): Promise<Answer<OutputOf<Of>>> {
    const reply = await this.exchange(operation, envelope);
    if ('error' in reply) throw new ToolgateError(reply.error.code, reply.error);
    return reply as Answer<OutputOf<Of>>;
  }

  /** Each request goes to one of the replicas that serve it. */
  serve<Of extends Operation>(operation: Of, handle: Handler<Of>): Stop {
    return this.serveAnswers(operation, async ({ input, caller, settings_sequence }) => ({
      output: await handle(input, caller, settings_sequence),
    }));
  }

  serveAnswers<Of extends Operation>(operation: Of, answer: Answerer<Of>): Stop {
    const { connection, log } = this.nats;
    const subject = subjectOf(operation);
    if (operation.prefersOwnProcess) {
      this.servedHere.set(subject, (envelope) => this.replyTo(operation, answer, () => envelope));
    }
    const subscription = connection.subscribe(subject, {
      queue: operation.service,
      callback: (error, message) => {
        if (error) return log.error({ err: error, operation: operation.name }, 'Cannot serve');
        this.respond(operation, answer, message).catch((err: unknown) => {
          log.warn({ err, operation: operation.name }, 'A reply could not be sent');
        });
      },
    });
    return () => {
      this.servedHere.delete(subject);
      subscription.unsubscribe();
    };
  }

  private async exchange(operation: Operation, envelope: Envelope): Promise<Reply> {
    const timeoutMs = patienceOf(operation);
    const subject = subjectOf(operation);
    const replyHere = this.nats.isConnected && this.servedHere.get(subject);
    const replying = replyHere
      ? within(timeoutMs, replyHere(envelope))
      : this.send(subject, stringifyExact(envelope), timeoutMs);
    try {
      return await replying;
    } catch (error) {
      if (error instanceof NoRespondersError) throw new NobodyListeningError(operation.service);
      throw new ToolgateError('unavailable', {
        why: `Toolgate’s ${operation.service} service did not answer in time.`,
        next_step: 'Check whether the request took effect before you send it again.',
      });
    }
  }

  private async send(subject: string, text: string, timeoutMs: number): Promise<Reply> {
    const { data, headers } = pack(this.nats, text);
    const message = await this.inbox.request(subject, data, headers, timeoutMs);
    return parseExact(await unpack(this.nats.connection, message)) as Reply;
  }

  private async respond<Of extends Operation>(
    operation: Of,
    answer: Answerer<Of>,
    message: Msg,
  ): Promise<void> {
    const read = async (): Promise<Envelope> =>
      parseExact(await unpack(this.nats.connection, message)) as Envelope;
    const reply = await this.replyTo(operation, answer, read);
    const { data, headers } = pack(this.nats, stringifyExact(reply));
    message.respond(data, { headers });
  }

  private async replyTo<Of extends Operation>(
    operation: Of,
    answer: Answerer<Of>,
    read: () => Envelope | Promise<Envelope>,
  ): Promise<Reply> {
    const { log } = this.nats;
    try {
      const envelope = await read();
      const input = parseInput(operation.input, envelope.input) as ParsedInputOf<Of>;
      return await answer({ ...envelope, input });
    } catch (err) {
      if (!(err instanceof ToolgateError)) log.error({ err, operation: operation.name }, 'Failed');
      return { error: problemOf(err) };
    }
  }
}

/** The errors by which the MongoDB and NATS clients say that their server is out of reach. */
const OUTAGE =
  /^(Mongo(ose)?(Network|ServerSelection|NotConnected)|(Mongo)?PoolCleared|Connection|Timeout|Request|NoResponders|JetStreamNotEnabled)/;

/** MongoDB's codes for a server that is stopping, is not the primary, or has no room. */
const OUTAGE_CODES: unknown[] = [91, 189, 10_107, 11_600, 11_602, 13_435, 13_436, 14_031];

export function isOutage(error: unknown): boolean {
  const { name = '', code, status, errorResponse } = Object(error) as Record<string, unknown>;
  if (OUTAGE.test(String(name)) || OUTAGE_CODES.includes(code)) return true;
  if (name === 'JetStreamApiError') return status === 503;
  // A bulk write wraps the error that it met.
  return errorResponse !== undefined && isOutage(errorResponse);
}

/** What a caller may be told of an error. An unexpected one's text is for the log alone. */
export function problemOf(error: unknown): Problem {
  if (error instanceof ToolgateError) return error.problem;
  return problem(isOutage(error) ? 'unavailable' : 'internal');
}
