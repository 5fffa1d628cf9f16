import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSocketServer } from 'node:net';
import { json } from 'node:stream/consumers';
import { percentile } from '../../shared/figures';
import { legacyMcp, rest } from '../../shared/generator/dialects';
import { drive } from '../../shared/generator/drive';

const echo = (text) => ({ content: [{ type: 'text', text }] });

async function driveAgainst(dialect, answer) {
  const server = createServer(async (request, response) => {
    response.end(JSON.stringify(answer(await json(request))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const door = { port: server.address().port, tool: 'echo', headers: {} };
  try {
    return await drive(dialect(door), { connections: 4, calls: 50 });
  } finally {
    server.close();
  }
}

test('it makes exactly the calls asked for, each with a text of its own', async () => {
  const texts = [];
  const { calls } = await driveAgainst(legacyMcp, ({ id, params }) => {
    texts.push(params.arguments.text);
    return { id, result: echo(params.arguments.text) };
  });
  expect([calls, texts.length, new Set(texts).size]).toEqual([50, 50, 50]);
});

test.each([
  ['another text', legacyMcp, ({ id }) => ({ id, result: echo('canned') })],
  ['another id', legacyMcp, ({ params }) => ({ id: -1, result: echo(params.arguments.text) })],
  [
    'an error that quotes the text',
    legacyMcp,
    ({ id, params }) => ({ id, result: { ...echo(params.arguments.text), isError: true } }),
  ],
  ['a failed call', rest, (call) => ({ status: 'failed', result: echo(call.arguments.text) })],
])('an answer with %s fails the run', async (_, dialect, answer) => {
  await expect(driveAgainst(dialect, answer)).rejects.toThrow('Wrong answer');
});

test('a ping after a connection’s last answer does not count that answer again', async () => {
  const sockets = [];
  const server = createSocketServer((socket) => {
    socket
      .on('error', () => undefined)
      .once('data', () => {
        if (sockets.push(socket) === 2) sockets[0].write('answer');
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const dialect = {
    port: server.address().port,
    request: () => 'call',
    parse(wire) {
      if (wire.endsWith('ping')) sockets[1].write('last answer');
      else if (wire === 'answer') sockets[0].write('ping');
      return wire.includes('answer') ? { status: 200, body: wire } : undefined;
    },
    isEcho: () => true,
  };
  const { calls } = await drive(dialect, { connections: 2, calls: 2 });
  server.close();
  expect(calls).toBe(2);
});

test('percentiles go by rank, in numeric order', () => {
  const descending = Array.from({ length: 200 }, (_, index) => 200 - index);
  expect([percentile(descending, 0.5), percentile(descending, 0.99)]).toEqual([100, 198]);
});
