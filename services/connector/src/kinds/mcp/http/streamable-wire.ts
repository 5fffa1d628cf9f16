import {
  Endpoint,
  failureOfConnection,
  lost,
  messageOf,
  STOPPED,
  type Failure,
  type HttpTarget,
} from '../../../adapter';
import type { Outgoing, Subscription, Wire, WireListener } from '../wire';
import { EVENT_STREAM, isSuccess } from './bodies';
import { mirroredHeaders } from './mirrored-headers';
import { replyReader, type Bookmark, type ReplyContext } from './reply-reader';
import { openServerStream, type ServerStream } from './server-stream';

const FIRST_MODERN_VERSION = '2026-07-28';
const GOODBYE_WAIT_MS = 1000;
const HANDSHAKE_METHODS = new Set<unknown>(['initialize', 'notifications/initialized']);
const UNKNOWN_SESSION =
  /(no valid|invalid|unknown) session|session (id )?(not found|(has )?expired)|not initialized/i;
const POST_HEADERS = {
  'content-type': 'application/json',
  accept: `application/json, ${EVENT_STREAM}`,
};

/** Streamable HTTP of both generations: one POST for each message. */
export class StreamableWire implements Wire {
  private readonly endpoint: Endpoint;
  /** Until the handshake settles it, the version that the first request asks for. */
  private version: string | undefined = FIRST_MODERN_VERSION;
  private sessionId: string | undefined;
  private renewal: Promise<void> | undefined;
  private stream: ServerStream | undefined;

  constructor(
    target: HttpTarget,
    private readonly listener: WireListener,
  ) {
    this.endpoint = new Endpoint(target);
  }

  get cancelsByHangingUp(): boolean {
    return this.isModern;
  }

  get mirrorsHeaders(): boolean {
    return this.isModern;
  }

  get hasSession(): boolean {
    return this.sessionId !== undefined;
  }

  setProtocolVersion(version: string): void {
    this.version = version;
  }

  send(message: Outgoing): void {
    const { method } = message.draft;
    if (method === 'initialize') this.version = this.sessionId = undefined;
    if (HANDSHAKE_METHODS.has(method)) this.post(message, false);
    else this.postOnceRenewed(message, message.draft.id !== undefined);
  }

  async listen(): Promise<Subscription | undefined> {
    await this.renewal;
    const { sessionId } = this;
    const opened = await openServerStream(this.endpoint, this.headersWith({}), this.listener);
    if ('closed' in opened) return (this.stream = opened);

    if (opened.kind === 'not_sent') this.listener.unreachable(opened.detail);
    // A server without this stream may say 404 too, so only one that had it has forgotten.
    else if (!this.stream && (opened.httpStatus ?? 500) < 500) return undefined;
    else if (saysForgotten(opened, sessionId)) this.renew(sessionId);
    throw new Error(opened.detail);
  }

  async close(): Promise<void> {
    if (this.sessionId !== undefined) await this.endSession();
    await this.endpoint.close();
  }

  private get isModern(): boolean {
    return this.version !== undefined && this.version >= FIRST_MODERN_VERSION;
  }

  private headersWith(headers: Record<string, string>): Record<string, string> {
    if (this.version !== undefined) headers['mcp-protocol-version'] = this.version;
    if (this.sessionId !== undefined) headers['mcp-session-id'] = this.sessionId;
    return headers;
  }

  private postOnceRenewed(message: Outgoing, mayRenew: boolean): void {
    if (this.renewal) void this.renewal.then(() => this.postUnlessStopped(message, mayRenew));
    else this.post(message, mayRenew);
  }

  private async postUnlessStopped(message: Outgoing, mayRenew: boolean): Promise<void> {
    const { call } = message.draft;
    if (call?.mayLeave && !(await call.mayLeave())) this.listener.failed(message, STOPPED);
    else this.post(message, mayRenew);
  }

  private post(message: Outgoing, mayRenew: boolean): void {
    if (message.ended) return;
    const { endpoint, listener, sessionId } = this;
    const { draft } = message;
    const headers = this.headersWith({
      ...POST_HEADERS,
      ...(this.isModern && mirroredHeaders(draft)),
    });

    const refused = (failure: Failure): void => {
      if (!saysForgotten(failure, sessionId)) return listener.failed(message, failure);
      if (!mayRenew) {
        listener.failed(message, failure);
        // Gives the link up, since each renewal starts another listing, which would loop forever.
        if (draft.method === 'tools/list') listener.unreachable('The server keeps no session.');
        return;
      }
      message.left = false;
      this.renew(sessionId);
      this.postOnceRenewed(message, false);
    };
    message.withdraw = endpoint.exchange(
      { method: 'POST', headers, body: draft.json, message },
      {
        started: (status, responseHeaders) => {
          const offered = responseHeaders['mcp-session-id'];
          if (draft.method === 'initialize' && isSuccess(status) && typeof offered === 'string') {
            this.sessionId = offered;
          }
          return replyReader(status, responseHeaders, this.contextOf(message, {}, refused));
        },
        failed: (error, connected) =>
          listener.failed(message, this.connectionFailed(error, connected)),
      },
    );
  }

  /** Asks for the rest of a request's stream. The request itself is not sent again. */
  private resume(message: Outgoing, eventId: string, bookmark: Bookmark): void {
    const headers = this.headersWith({ accept: EVENT_STREAM, 'last-event-id': eventId });
    const giveUp = ({ detail }: Failure): void =>
      this.listener.failed(message, lost(`The answer was cut off. ${detail}`));
    message.withdraw = this.endpoint.exchange(
      { method: 'GET', headers },
      {
        started: (status, responseHeaders) =>
          replyReader(status, responseHeaders, this.contextOf(message, bookmark, giveUp)),
        failed: (error, connected) => giveUp(this.connectionFailed(error, connected)),
      },
    );
  }

  private contextOf(
    message: Outgoing,
    bookmark: Bookmark,
    refused: (failure: Failure) => void,
  ): ReplyContext {
    const resume = (eventId: string, pauseMs: number): void => {
      const pause = setTimeout(() => this.resume(message, eventId, bookmark), pauseMs);
      message.withdraw = () => clearTimeout(pause);
    };
    const { listener, endpoint, isModern } = this;
    return {
      url: endpoint.url,
      message,
      listener,
      bookmark,
      refused,
      resume: isModern ? undefined : resume,
    };
  }

  private connectionFailed(error: Error, connected: boolean): Failure {
    const failure = failureOfConnection(this.endpoint.url, error, connected);
    if (!connected) this.listener.unreachable(failure.detail);
    return failure;
  }

  /** Every request that met the forgotten session shares one new handshake. */
  private renew(forgottenId: string | undefined): void {
    if (this.renewal || this.sessionId !== forgottenId) return;
    this.renewal = this.listener.sessionForgotten().then(
      () => {
        this.renewal = undefined;
        this.stream?.hangUp();
      },
      (error: unknown) => this.listener.broken(`The server ended its session. ${messageOf(error)}`),
    );
  }

  private endSession(): Promise<void> {
    return new Promise((resolve) => {
      const limit = setTimeout(resolve, GOODBYE_WAIT_MS);
      const end = (): void => {
        clearTimeout(limit);
        resolve();
      };
      this.endpoint.exchange(
        { method: 'DELETE', headers: this.headersWith({}) },
        { started: () => ({ feed: () => undefined, end }), failed: end },
      );
    });
  }
}

/** The protocol says 404. Servers that follow the SDK's examples say 400 and name the session. */
function saysForgotten(failure: Failure, sessionId: string | undefined): boolean {
  if (sessionId === undefined || failure.kind !== 'rejected') return false;
  const { httpStatus, detail } = failure;
  return httpStatus === 404 || (httpStatus === 400 && UNKNOWN_SESSION.test(detail));
}
