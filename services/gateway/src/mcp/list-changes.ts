import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SUBSCRIPTION_ID_META_KEY } from '@modelcontextprotocol/server';
import { ToolgateError } from '@toolgate/contracts/errors';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { Authenticator } from '../authenticator';
import { STREAM_HEADERS } from '../feed/event-stream';
import { notifier, sendResult, type RequestId } from './rpc';
import type { McpToolList } from './tool-list';

const LOOK_EVERY_MS = SECOND_MS / 4;
const KEEP_ALIVE_MS = 15 * SECOND_MS;
const MAX_STREAMS_PER_AGENT = 1000;

/** A comment, which clients skip and proxies count as traffic. */
const KEEP_ALIVE = ':\n\n';

interface Listener {
  response: ServerResponse;
  /** Of the key or token that opened it. */
  hash: string;
  /** Of the tool list, as its client may last have seen it. */
  digest: string;
  announce(): void;
  end(): void;
}

interface Audience {
  caller: Caller;
  listeners: Set<Listener>;
  /** The last change of settings that all of them have been told of. */
  sequence?: number;
}

/** Tells each listening agent when its own tool list has changed, and at no other time. */
export class ListChanges {
  private readonly audiences = new Map<string, Audience>();
  private readonly lookSoon: () => void;

  constructor(
    private readonly context: ServiceContext,
    private readonly authenticator: Authenticator,
    private readonly toolList: McpToolList,
  ) {
    this.lookSoon = context.onDemand(LOOK_EVERY_MS, async () => {
      await this.runOnce();
      if (this.audiences.size > 0) this.lookSoon();
    });
    context.every(KEEP_ALIVE_MS, async () => {
      for (const { response } of this.listeners()) response.write(KEEP_ALIVE);
    });
  }

  /** With an `id` it answers `subscriptions/listen`, and without one the older generation's GET. */
  async open(
    caller: Caller,
    request: IncomingMessage,
    response: ServerResponse,
    id?: RequestId,
  ): Promise<void> {
    const digest = await this.digestOf(caller);
    if (response.destroyed) return;
    const notify = notifier(response);
    const params = id === undefined ? {} : { _meta: { [SUBSCRIPTION_ID_META_KEY]: id } };
    const leave = this.join(caller, {
      response,
      hash: this.authenticator.hashOf(request),
      digest,
      announce: () => notify('notifications/tools/list_changed', params),
      end() {
        leave();
        if (id === undefined) response.end();
        else sendResult(response, id, { resultType: 'complete', ...params });
      },
    });
    response.on('close', leave);
    response.writeHead(200, STREAM_HEADERS).write(KEEP_ALIVE);
    if (id === undefined) return;
    const notifications = { toolsListChanged: true };
    notify('notifications/subscriptions/acknowledged', { notifications, ...params });
  }

  endAll(): void {
    for (const listener of this.listeners()) listener.end();
  }

  private async runOnce(): Promise<void> {
    for (const listener of this.listeners()) {
      if (this.authenticator.holderOf(listener.hash, 'mcp') === undefined) listener.end();
    }
    // One agent at a time, so that a change of settings does not flood policy with listings.
    for (const audience of [...this.audiences.values()]) {
      if (audience.sequence !== this.context.models.sequence) await this.review(audience);
    }
  }

  private async review(audience: Audience): Promise<void> {
    const listeners = [...audience.listeners];
    audience.sequence = this.context.models.sequence;
    try {
      const digest = await this.digestOf(audience.caller);
      for (const listener of listeners) {
        if (listener.digest !== digest && audience.listeners.has(listener)) listener.announce();
        listener.digest = digest;
      }
    } catch (err) {
      audience.sequence = undefined;
      this.context.log.debug({ err }, 'A tool list will be compared again');
    }
  }

  /** Returns the function that removes the listener. */
  private join(caller: Caller, listener: Listener): () => void {
    const key = `${caller.workspace} ${caller.id}`;
    const audience: Audience = this.audiences.get(key) ?? { caller, listeners: new Set() };
    if (audience.listeners.size >= MAX_STREAMS_PER_AGENT) {
      const why = `This agent has ${MAX_STREAMS_PER_AGENT} streams open at this gateway.`;
      throw new ToolgateError('rate_limited', { why, next_step: 'Close one of them.' });
    }
    audience.listeners.add(listener);
    // Settings may have changed while its digest was made.
    audience.sequence = undefined;
    this.audiences.set(key, audience);
    this.lookSoon();
    return () => {
      const wasLast = audience.listeners.delete(listener) && audience.listeners.size === 0;
      if (wasLast) this.audiences.delete(key);
    };
  }

  private listeners(): Listener[] {
    return [...this.audiences.values()].flatMap(({ listeners }) => [...listeners]);
  }

  private async digestOf(caller: Caller): Promise<string> {
    const tools = await this.toolList.toolsOf(caller);
    return createHash('sha256').update(tools).digest('base64');
  }
}
