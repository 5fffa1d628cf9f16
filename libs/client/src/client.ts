import { keepsFirstAnswer, toEntityTag, versionIn } from '@toolgate/contracts/api';
import type { Approval } from '@toolgate/contracts/approval';
import type { Call } from '@toolgate/contracts/calls';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Explanation, OfferedTool } from '@toolgate/contracts/policy';
import { MAX_WAIT_SECONDS, SECOND_MS } from '@toolgate/contracts/primitives';
import { HttpTransport, type Login } from './http/transport';
import { endpointOf, type Input, type Output, type Runnable } from './operations';
import { withRetries } from './retry';
import { Subscription, type Listener } from './subscription';
import { errorIn, type Reply, type Transport } from './transport';

export interface ClientOptions extends Login {
  /** How often to try again in an outage: 4 by default. With 0, calls get no key of the client's. */
  retries?: number;
  /** Gives the W3C `traceparent` of the work in hand. */
  traceparent?: () => string | undefined;
  /** Another way to Toolgate, such as `overNats()`. */
  transport?: (http: HttpTransport) => Transport;
}

export interface RequestOptions {
  signal?: AbortSignal;
  traceparent?: string;
}

export interface CallOptions extends RequestOptions {
  idempotencyKey?: string;
  onBehalfOf?: string;
}

export interface RunOptions extends RequestOptions {
  /** A version from `runVersioned`. If the setting has another, `changed_meanwhile` is thrown. */
  ifMatch?: string;
  /** With `*`, a `PUT` only creates, and throws `changed_meanwhile` if the setting exists. */
  ifNoneMatch?: string;
  /** A repeat with the same key and input gives the first answer, and does nothing. */
  idempotencyKey?: string;
}

export interface Versioned<Value> {
  value: Value;
  /** Absent unless the operation reads or writes one setting. */
  version?: string;
}

export type Answer = Omit<Input<'approvals.approve'>, 'id'>;

const isOpen = ({ status }: Call): boolean =>
  status === 'running' || status === 'awaiting_approval';

/** `crypto.randomUUID` is missing from pages that are served without TLS. */
export const newIdempotencyKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

function isFreeRead({ permission, connection, saves_with }: OfferedTool): boolean {
  return permission === 'read' && connection !== 'monid' && saves_with === undefined;
}

export class ToolgateClient {
  readonly url: string;
  readonly #http: HttpTransport;
  readonly #transport: Transport;
  readonly #retries: number;
  readonly #traceparent: ClientOptions['traceparent'];
  readonly #subscriptions = new Set<Subscription>();
  #freeReads = new Set<string>();

  constructor({ retries = 4, traceparent, transport, ...login }: ClientOptions) {
    const http = new HttpTransport(login);
    this.url = http.url;
    this.#http = http;
    this.#transport = transport?.(http) ?? http;
    this.#retries = retries;
    this.#traceparent = traceparent;
  }

  /** Any operation. Throws a `ToolgateError` with the server's `error` if it did not succeed. */
  async run<Of extends Runnable>(
    operation: Of,
    input: Input<Of>,
    options?: RunOptions,
  ): Promise<Output<Of>> {
    return (await this.runVersioned(operation, input, options)).value;
  }

  /** The same, with the version of the setting that was read or written. */
  async runVersioned<Of extends Runnable>(
    operation: Of,
    input: Input<Of>,
    options: RunOptions = {},
  ): Promise<Versioned<Output<Of>>> {
    const endpoint = endpointOf(operation);
    const key = options.idempotencyKey;
    const isRead = endpoint.route.method === 'GET' || endpoint.name === 'checks.create';
    const { body, version } = await this.#send(operation, input as JsonObject, options, {
      key,
      isRepeatable: isRead || (key !== undefined && keepsFirstAnswer(endpoint)),
      accepts: ({ status }) => status < 300,
    });
    return { value: body as Output<Of>, version };
  }

  /** An export of any size, as it arrives. It always comes over HTTP. */
  download<Of extends Runnable>(
    operation: Of,
    input: Input<Of>,
    { signal }: RequestOptions = {},
  ): Promise<ReadableStream<string>> {
    return this.#http.download({
      endpoint: endpointOf(operation),
      input: input as JsonObject,
      signal,
    });
  }

  /** The tools that this agent can call. */
  async list(options?: RequestOptions): Promise<OfferedTool[]> {
    const tools: OfferedTool[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.run('tools.list', { cursor }, options);
      tools.push(...page.items);
      cursor = page.next_cursor ?? undefined;
    } while (cursor !== undefined);
    this.#freeReads = new Set(tools.filter(isFreeRead).map(({ name }) => name));
    return tools;
  }

  /** What would happen to a call, with no effect. */
  check(tool: string, args: JsonObject = {}, options: CallOptions = {}): Promise<Explanation> {
    const input = { tool, arguments: args, on_behalf_of: options.onBehalfOf };
    return this.run('checks.create', input, options);
  }

  /**
   * Gives the call whatever its status, and throws only if the request did not become one. It has
   * an idempotency key unless `list` showed the tool to be a free read.
   */
  async call(tool: string, args: JsonObject = {}, options: CallOptions = {}): Promise<Call> {
    const needsKey = this.#retries > 0 && !this.#freeReads.has(tool);
    const key = options.idempotencyKey ?? (needsKey ? newIdempotencyKey() : undefined);
    const input = { tool, arguments: args, on_behalf_of: options.onBehalfOf };
    const { body } = await this.#send('calls.create', input, options, {
      key,
      // The list may be old, and the tool no longer a read, so only a key makes a repeat safe.
      isRepeatable: key !== undefined,
      accepts: ({ body }) => typeof body.id === 'string' && typeof body.status === 'string',
    });
    return body as Call;
  }

  /** Waits for a call to end, through any approval. After `seconds`, gives it as it stands. */
  async wait(
    call: string | Pick<Call, 'id'>,
    { seconds = Infinity, ...options }: RequestOptions & { seconds?: number } = {},
  ): Promise<Call> {
    const id = typeof call === 'string' ? call : call.id;
    const until = Date.now() + seconds * SECOND_MS;
    for (;;) {
      const wait = Math.min(Math.max(until - Date.now(), 0) / SECOND_MS, MAX_WAIT_SECONDS);
      const latest = await this.run('calls.get', { id, wait }, options);
      if (!isOpen(latest) || Date.now() >= until) return latest;
    }
  }

  /** Follows a person's proposals, or an agent's late results and events, until it is closed. */
  subscribe(listener: Listener): Subscription {
    const forget = (): void => void this.#subscriptions.delete(subscription);
    const confirm = (id: string): Promise<unknown> => this.run('events.confirm', { id });
    const subscription: Subscription = new Subscription(this.#transport, listener, confirm, forget);
    this.#subscriptions.add(subscription);
    return subscription;
  }

  answer(id: string, verdict: 'approve' | 'decline', answer: Answer = {}): Promise<Approval> {
    return this.run(`approvals.${verdict}`, { ...answer, id });
  }

  async close(): Promise<void> {
    for (const subscription of this.#subscriptions) subscription.close();
    await this.#transport.close();
  }

  #send(
    operation: Runnable,
    input: JsonObject,
    { signal, traceparent = this.#traceparent?.(), ifMatch, ifNoneMatch }: RunOptions,
    rules: { key?: string; isRepeatable: boolean; accepts(reply: Reply): boolean },
  ): Promise<Reply> {
    const { key, isRepeatable, accepts } = rules;
    const headers = {
      ...(key !== undefined && { 'idempotency-key': key }),
      ...(ifMatch !== undefined && { 'if-match': toEntityTag(versionIn(ifMatch)) }),
      ...(ifNoneMatch !== undefined && { 'if-none-match': toEntityTag(versionIn(ifNoneMatch)) }),
      ...(traceparent !== undefined && { traceparent }),
    };
    const request = { endpoint: endpointOf(operation), input, headers, signal };
    const attempt = async (): Promise<Reply> => {
      const reply = await this.#transport.send(request);
      if (accepts(reply)) return reply;
      const why = `${this.url} answered, and not as Toolgate does.`;
      throw errorIn(reply.body) ?? new ToolgateError('unavailable', { why });
    };
    return withRetries(attempt, { retries: this.#retries, isRepeatable, signal });
  }
}
