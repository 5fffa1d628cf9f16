import {
  Client,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
} from '@modelcontextprotocol/client';
import type { JsonObject } from '@toolgate/contracts/json';
import { messageOf, type Failure } from '../../adapter';
import type { SdkTransport } from './sdk-transport';

const CLIENT_INFO = { name: 'toolgate', version: '0.1.0' };

/** `auto` asks for the 2026 generation and falls back; `legacy` opens with `initialize`. */
export type Negotiation = 'auto' | 'legacy';

export class HandshakeError extends Error {
  readonly httpStatus: number | undefined;

  /** `failure` is absent when the server answered, but not in a way that the SDK accepts. */
  constructor(
    readonly failure: Failure | undefined,
    sdkError: unknown,
  ) {
    super(failure?.detail ?? `The server's greeting could not be used: ${messageOf(sdkError)}`);
    this.httpStatus = failure?.kind === 'not_sent' ? undefined : failure?.httpStatus;
  }
}

export async function shakeHands(
  transport: SdkTransport,
  mode: Negotiation,
  timeoutMs: number,
  toolsChanged: () => void,
): Promise<Client> {
  // Half of the time is kept for `initialize`, in case an older server ignores the first request.
  const probe = { timeoutMs: timeoutMs / 2 };
  const client = new Client(CLIENT_INFO, { versionNegotiation: { mode, probe } });
  client.setNotificationHandler('notifications/tools/list_changed', toolsChanged);
  try {
    await client.connect(transport, { timeout: timeoutMs });
  } catch (error) {
    throw new HandshakeError(transport.lastFailure, error);
  }
  return client;
}

/** What the 2026 generation wants in the `_meta` of every request, in place of a session. */
export function envelopeOf(client: Client): JsonObject {
  if (client.getProtocolEra() !== 'modern') return {};
  return {
    [PROTOCOL_VERSION_META_KEY]: client.getNegotiatedProtocolVersion(),
    [CLIENT_INFO_META_KEY]: CLIENT_INFO,
    [CLIENT_CAPABILITIES_META_KEY]: {},
  };
}
