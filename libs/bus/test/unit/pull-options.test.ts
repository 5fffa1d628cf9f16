import type { Nats } from '../../src/connection';
import { pullOptionsFor } from '../../src/jetstream/streams';

test.each([
  { isEmbedded: true, version: '2.10.0', heartbeatMs: 30_000 },
  { isEmbedded: true, version: '2.9.10', heartbeatMs: 1000 },
  { isEmbedded: false, version: '2.15.1', heartbeatMs: 1000 },
])('heartbeats are rare only where no pull is lost unnoticed: %j', (server) => {
  const { isEmbedded, version, heartbeatMs } = server;
  const nats = { isEmbedded, connection: { info: { version } } } as Nats;
  expect(pullOptionsFor(nats).idle_heartbeat).toBe(heartbeatMs);
});
