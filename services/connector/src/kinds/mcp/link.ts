import type { Client } from '@modelcontextprotocol/client';
import type { JsonText } from '@toolgate/bus';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Logger } from 'pino';
import {
  messageOf,
  notSent,
  reworded,
  type ToolDefinition,
  type Upstream,
  type UpstreamAnswer,
  type UpstreamCall,
  type UpstreamEvents,
} from '../../adapter';
import { answerOf, completionOf } from './answer';
import { Channel, type Outcome } from './channel';
import { envelopeOf, shakeHands, type Negotiation } from './handshake';
import { keepListening } from './keep-listening';
import { reportProgress } from './progress';
import type { Scrub } from './scrub';
import { SdkTransport } from './sdk-transport';
import { readToolList } from './tool-list';
import type { Outgoing, Subscription, Wire, WireListener } from './wire';

/** Far above the ids of the SDK, which counts from zero. */
const FIRST_REQUEST_ID = 1_000_000;

/** In valid JSON a line end can only stand between tokens, and on a pipe it would end the message. */
function joinOnOneLine(start: string, json: JsonText, end: string): JsonText {
  if (typeof json !== 'string' && !json.includes('\n') && !json.includes('\r')) {
    return Buffer.concat([Buffer.from(start), json, Buffer.from(end)]);
  }
  return start + json.toString().replaceAll('\n', ' ').replaceAll('\r', ' ') + end;
}

export interface LinkSettings {
  events: UpstreamEvents;
  log: Logger;
  scrub: Scrub;
  timeoutMs: number;
}

/**
 * An MCP server at the end of a wire. The SDK makes the handshake and serves the server's own
 * messages. Calls go around it for speed, and lists because it fails a page for one broken tool.
 */
export class McpLink implements Upstream {
  private readonly channel: Channel;
  private readonly ending = new AbortController();
  private transport: SdkTransport | undefined;
  private client: Client | undefined;
  /** The JSON of a call's `_meta`, up to where its `traceparent` goes. */
  private metaStart = '';
  private nextId = FIRST_REQUEST_ID;
  private junkCount = 0;
  private handedOver = false;
  private checkingPulse = false;
  private brokenBy: string | undefined;

  constructor(
    createWire: (listener: WireListener) => Wire,
    private readonly settings: LinkSettings,
  ) {
    this.channel = new Channel(createWire, {
      message: (message) => this.serve(message),
      junk: (text) => this.noteJunk(text),
      timedOut: (message) => this.abandon(message),
      broken: (detail) => this.reportBroken(detail),
      sessionForgotten: () => this.renewSession(),
    });
  }

  get keepsState(): boolean {
    return this.channel.wire.hasSession;
  }

  async start(): Promise<void> {
    await this.channel.wire.start?.();
  }

  /** May be tried again, in another way, after it has failed. */
  async greet(mode: Negotiation): Promise<void> {
    void this.client?.close();
    this.transport = new SdkTransport(this.channel);
    this.client = await shakeHands(
      this.transport,
      mode,
      this.settings.timeoutMs,
      this.toolsChanged,
    );
    const meta = JSON.stringify({ ...envelopeOf(this.client), traceparent: 0 });
    this.metaStart = meta.slice(0, -'0}'.length);
  }

  /** Ends the opening. Events are raised only from here on. */
  async handOver(): Promise<void> {
    await keepListening({
      subscribe: () => this.subscribe(),
      resumed: () => this.announcesChanges && this.toolsChanged(),
      signal: this.ending.signal,
    });
    if (this.brokenBy !== undefined) throw new Error(this.brokenBy);
    this.handedOver = true;
  }

  async listTools(): Promise<ToolDefinition[]> {
    const { log, scrub, timeoutMs } = this.settings;
    const deadline = performance.now() + timeoutMs;
    try {
      const { tools, skipped } = await readToolList(
        (cursor) => this.fetchPage(cursor, deadline),
        this.channel.wire.mirrorsHeaders,
      );
      if (skipped.length > 0) {
        log.warn({ count: skipped.length, why: scrub(skipped.join(' ')) }, 'Left out broken tools');
      }
      return tools;
    } catch (error) {
      throw reworded(error, scrub(`The tools could not be listed. ${messageOf(error)}`));
    }
  }

  call(call: UpstreamCall): Promise<UpstreamAnswer> {
    if (call.timeoutMs <= 0) return Promise.resolve(notSent('No time was left to send it.'));
    const id = this.nextId++;
    const progress = call.onProgress ? `,"progressToken":${id}` : '';
    const state = call.tracestate ? `,"tracestate":${JSON.stringify(call.tracestate)}` : '';
    const name = JSON.stringify(call.definition.name);
    const json = joinOnOneLine(
      `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":${name},"arguments":`,
      call.argumentsJson,
      `,"_meta":${this.metaStart}${JSON.stringify(call.traceparent)}${state}${progress}}}}`,
    );

    return new Promise((resolve) => {
      this.channel.send({ id, method: 'tools/call', json, call }, call.timeoutMs, (outcome) => {
        const answer = answerOf(outcome);
        if (answer.kind === 'result') resolve(answer);
        else resolve({ ...answer, detail: this.settings.scrub(answer.detail) });
      });
    });
  }

  cancel(callId: string): void {
    const message = this.channel.cancel(callId);
    if (message) this.tellToStop(message, 'The caller cancelled it.');
  }

  async close(): Promise<void> {
    this.ending.abort();
    await Promise.all([this.channel.close(), this.transport?.close()]);
  }

  private get isModern(): boolean {
    return this.client?.getProtocolEra() === 'modern';
  }

  private get announcesChanges(): boolean {
    return this.client?.getServerCapabilities()?.tools?.listChanged === true;
  }

  private request(method: string, params: JsonObject, timeoutMs: number): Promise<Outcome> {
    const id = this.nextId++;
    const _meta = this.client && envelopeOf(this.client);
    const json = JSON.stringify({ jsonrpc: '2.0', id, method, params: { ...params, _meta } });
    return new Promise((done) => this.channel.send({ id, method, json }, timeoutMs, done));
  }

  private async fetchPage(cursor: string | undefined, deadline: number): Promise<JsonObject> {
    const timeoutMs = Math.max(1, deadline - performance.now());
    const outcome = await this.request('tools/list', { cursor }, timeoutMs);
    const completion = completionOf(outcome);
    if (completion.kind === 'complete') return completion.result;
    // Tools are listed even if the server did not declare them, since some forget to.
    const isUnknownMethod =
      completion.kind === 'rejected' && (completion.httpStatus ?? 404) === 404;
    if (isUnknownMethod && !this.client?.getServerCapabilities()?.tools) return { tools: [] };
    throw reworded({ failure: completion }, completion.detail);
  }

  private async subscribe(): Promise<Subscription | undefined> {
    if (!this.isModern) return this.channel.wire.listen?.();
    if (!this.announcesChanges) return undefined;
    return this.client?.listen({ toolsListChanged: true }, { timeout: this.settings.timeoutMs });
  }

  private async renewSession(): Promise<void> {
    this.settings.events.sessionRenewed?.();
    await this.greet('legacy');
    // A server that lost the session has usually restarted, perhaps with other tools.
    this.toolsChanged();
  }

  private serve(message: JsonObject): void {
    try {
      if (message.method === 'notifications/progress') {
        reportProgress(message.params, this.channel, this.settings.scrub);
      } else this.transport?.deliver(message);
    } catch {
      this.noteJunk('(a message that could not be read)');
    }
  }

  private abandon(message: Outgoing): void {
    if (message.draft.id === undefined) return;
    this.tellToStop(message, 'The time limit was reached.');
    if (!this.checkingPulse) void this.checkPulse();
  }

  private tellToStop({ draft, left }: Outgoing, reason: string): void {
    if (!left || this.channel.wire.cancelsByHangingUp) return;
    this.client
      ?.notification({ method: 'notifications/cancelled', params: { requestId: draft.id, reason } })
      .catch(() => undefined);
  }

  /** Tells one slow tool from a frozen server, which needs reconnecting. */
  private async checkPulse(): Promise<void> {
    const { channel, settings } = this;
    const repliesBefore = channel.replyCount;
    this.checkingPulse = true;
    const outcome = await this.request(
      this.isModern ? 'server/discover' : 'ping',
      {},
      settings.timeoutMs,
    );
    this.checkingPulse = false;
    const isSilent =
      outcome.kind === 'not_sent' || (outcome.kind === 'lost' && outcome.cause === 'timeout');
    if (isSilent && channel.replyCount === repliesBefore) {
      channel.unreachable('The server has stopped answering.');
    }
  }

  private noteJunk(text: string): void {
    const count = ++this.junkCount;
    if (!Number.isInteger(Math.log10(count))) return;
    const { log, scrub } = this.settings;
    log.warn({ count, text: scrub(text) }, 'Skipped output that is not an MCP message');
  }

  private readonly toolsChanged = (): void => {
    if (this.handedOver && !this.ending.signal.aborted) this.settings.events.toolsChanged();
  };

  private reportBroken(detail: string): void {
    this.brokenBy = detail;
    this.ending.abort();
    if (this.handedOver) this.settings.events.broken(this.settings.scrub(detail));
  }
}
