import { startPlainServer } from '@toolgate/testing';
import { progressRelay } from '../../../../src/dispatch/progress';
import { isServerFault } from '../../../../src/open-connections/failure-streak';
import { afterTest, open, TRACEPARENT, until } from './links';

test('a server of 2026 is hung up on when a read is cancelled, which is not its fault', async () => {
  const seen = [];
  const server = await startPlainServer(({ body }, response) => {
    const { id, method } = JSON.parse(body);
    if (method === 'tools/call') {
      seen.push('called');
      return response.on('close', () => seen.push('hung up'));
    }
    const result = { resultType: 'complete', supportedVersions: ['2026-07-28'], capabilities: {} };
    response.setHeader('content-type', 'application/json');
    return response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  afterTest(() => server.stop());
  const { upstream } = await open({ url: server.url });
  const answer = upstream.call({
    id: 'call_1',
    definition: { name: 'get_report', inputSchema: {} },
    argumentsJson: '{}',
    traceparent: TRACEPARENT,
    timeoutMs: 50_000,
    mayCancel: true,
  });
  await until(() => seen.includes('called'));
  upstream.cancel('call_1');

  expect(await answer).toMatchObject({ kind: 'lost', cause: 'cancelled' });
  expect(isServerFault(await answer)).toBe(false);
  await until(() => seen.includes('hung up'));
});

test('a flood of progress is cut to a first burst and ten reports a second', () => {
  const sent = [];
  let now = 0;
  const relay = progressRelay({ broadcast: (_, report) => sent.push(report) }, 'call_1', () => now);
  for (; now <= 3000; now += 1) relay({ progress: now });
  expect(sent).toHaveLength(20 + 30);
});
