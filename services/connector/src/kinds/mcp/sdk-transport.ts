import {
  SdkErrorCode,
  SdkHttpError,
  type JSONRPCMessage,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { failureOfRpcError, type Failure } from '../../adapter';
import type { Channel, Outcome } from './channel';
import type { Draft } from './wire';

const NOTICE_TIMEOUT_MS = 10_000;

/** Bounds what a server can make Toolgate hold by pinging it and never taking the replies. */
const MAX_NOTICES_IN_FLIGHT = 256;

/** Lets an SDK client talk over a channel. Closing it leaves the channel open for the next one. */
export class SdkTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** What went wrong with the latest message, in plainer words than the SDK's. */
  lastFailure: Failure | undefined;
  private noticesInFlight = 0;

  constructor(private readonly channel: Channel) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  setProtocolVersion(version: string): void {
    this.channel.wire.setProtocolVersion?.(version);
  }

  /** The SDK checks the message's shape. It throws on one that is nested too deeply. */
  deliver(message: JsonObject): void {
    this.onmessage?.(message as JSONRPCMessage);
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const json = stringifyExact(message);
    const method = 'method' in message ? message.method : undefined;
    const outcome = await ('method' in message && 'id' in message
      ? this.request({ id: message.id, method, json }, options?.requestSignal)
      : this.notify({ method, json }));

    if (outcome.kind === 'delivered') return;
    if (outcome.kind === 'reply') {
      const { error } = outcome.reply;
      this.lastFailure = error ? failureOfRpcError(error) : undefined;
      return this.deliver(outcome.reply);
    }
    this.lastFailure = outcome;
    if (outcome.kind === 'rejected' && outcome.versionError && 'id' in message) {
      // The SDK then tries again with one of the versions that are named.
      return this.deliver({ jsonrpc: '2.0', id: message.id, error: outcome.versionError });
    }
    const status = outcome.kind === 'not_sent' ? undefined : outcome.httpStatus;
    if (status === undefined) throw new Error(outcome.detail);
    // The SDK tells the generations apart by the status of its first request.
    throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, outcome.detail, { status });
  }

  /** The SDK times its own requests. */
  private request(draft: Draft, signal: AbortSignal | undefined): Promise<Outcome> {
    return new Promise((resolve) => {
      const sent = this.channel.send(draft, undefined, resolve);
      signal?.addEventListener('abort', () => this.channel.giveUp(sent, 'It was withdrawn.'));
    });
  }

  private async notify(draft: Draft): Promise<Outcome> {
    if (this.noticesInFlight >= MAX_NOTICES_IN_FLIGHT) {
      throw new Error('The server is not taking messages.');
    }
    this.noticesInFlight += 1;
    const outcome = await new Promise<Outcome>((resolve) => {
      this.channel.send(draft, NOTICE_TIMEOUT_MS, resolve);
    });
    this.noticesInFlight -= 1;
    return outcome;
  }
}
