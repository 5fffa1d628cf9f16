import { wsconnect } from '@nats-io/nats-core';
import { ToolgateError } from '@toolgate/contracts/errors';
import { NatsTransport, type BusOptions, type Dial } from './nats/transport';
import type { Transport } from './transport';

const dial: Dial = ({ websocket_url }, options) => {
  if (websocket_url !== undefined) return wsconnect({ servers: websocket_url, ...options });
  throw new ToolgateError('not_available', {
    why: 'This Toolgate does not serve NATS over WebSocket.',
    next_step: 'Use HTTP, or ask the operator to set NATS_WEBSOCKET_URL.',
  });
};

/** A client's `transport` over NATS WebSocket, for browsers and Node 22 or later. */
export function overWebSocket(options: BusOptions = {}): (http: Transport) => Transport {
  return (http) => new NatsTransport(http, dial, options);
}
