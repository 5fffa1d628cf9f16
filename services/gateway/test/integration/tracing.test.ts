import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { getActivity } from '@toolgate/contracts/audit';
import {
  rawServerPath,
  roomyConnection,
  secretOf,
  startScriptedToolgate,
  temporaryDirectory,
  waitFor,
} from '@toolgate/testing';

const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';
const CALLER_SPAN_ID = '00f067aa0ba902b7';

const exports = [];
const receiver = createServer(async (request, response) => {
  const body = await readText(request);
  if (request.url === '/v1/traces') exports.push(body);
  response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
});
let world, call;

beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const PAGES = join(temporaryDirectory(), 'pages.json');
  writeFileSync(
    PAGES,
    JSON.stringify({ '': { tools: [{ name: 'report', inputSchema: { type: 'object' } }] } }),
  );
  const mcp = { command: process.execPath, args: [rawServerPath], env: { PAGES } };
  world = await startScriptedToolgate({
    connections: [
      roomyConnection('raw', mcp, { tools: { report: { permission: 'read', risks: [] } } }),
    ],
    env: {
      LOG_LEVEL: 'debug',
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${receiver.address().port}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '50',
    },
  });
  ({ body: call } = await world.toolgate.fetch('/v1/calls', {
    token: secretOf('proven'),
    headers: {
      traceparent: `00-${TRACE_ID}-${CALLER_SPAN_ID}-01`,
      tracestate: 'acme=s:1, leak=ada@example.com',
    },
    body: { tool: 'raw__report', arguments: { text: 'confidential' } },
  }));
});

afterAll(async () => {
  await world.stop();
  receiver.close();
});

const spans = () =>
  exports
    .flatMap((body) => JSON.parse(body).resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans)
    .flatMap((scope) => scope.spans)
    .filter(({ traceId }) => traceId === TRACE_ID);

test('one trace runs from the caller through the door, the decision and the connector to the server', async () => {
  await waitFor(() => spans().length >= 4);
  const childOf = (id) => spans().find(({ parentSpanId }) => parentSpanId === id);
  const door = childOf(CALLER_SPAN_ID);
  const decision = childOf(door.spanId);
  const dispatch = childOf(decision.spanId);
  const sending = childOf(dispatch.spanId);

  expect([door.name, decision.name, dispatch.name, sending.name]).toEqual([
    'tools/call',
    'process toolgate.calls',
    'process toolgate.calls',
    'tools/call report',
  ]);
  const { params } = JSON.parse(call.result.received.at(-1));
  expect(params._meta.traceparent).toBe(`00-${TRACE_ID}-${sending.spanId}-01`);
  expect(params._meta.tracestate).toBe('acme=s:1');
  expect(sending.traceState).toBe('acme=s:1');
  expect(await world.as('ada').run(getActivity, { id: call.id })).toMatchObject({
    trace_id: TRACE_ID,
  });
});

test('logs and spans carry the call’s id, and neither its key nor its arguments', async () => {
  const { logs } = world.toolgate;
  await waitFor(
    () => logs().includes(`"call_id":"${call.id}"`) && exports.join().includes(call.id),
  );
  for (const secret of [secretOf('proven'), 'confidential']) {
    expect(logs() + exports.join()).not.toContain(secret);
  }
});
