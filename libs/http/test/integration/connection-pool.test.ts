import { createServer } from 'node:http';
import { listenOnLoopback, waitFor } from '@toolgate/testing';
import { ConnectionPool } from '../../src/client/connection-pool';

let server, pool, connections, paths;

beforeEach(async () => {
  connections = 0;
  paths = [];
  server = createServer((request, response) => {
    paths.push(request.url);
    if (request.url === '/broken') request.socket.destroy();
    else if (request.url !== '/silent') response.end();
  }).on('connection', () => (connections += 1));
  pool = new ConnectionPool(await listenOnLoopback(server));
});

afterEach(async () => {
  await pool.close();
  server.close();
});

/** Gives `answered` or the error's code, once the connection has had its turn to come free. */
function post(path, headers = {}) {
  return new Promise((resolve) => {
    const end = (outcome) => setImmediate(() => setImmediate(resolve, outcome));
    pool.dispatch(
      { method: 'POST', path, headers, body: '{}' },
      {
        onRequestStart: () => undefined,
        onResponseEnd: () => end('answered'),
        onResponseError: (_, error) => end(error.code),
      },
    );
  });
}

test('requests in a row share a connection, and none waits behind a silent one', async () => {
  void post('/silent');
  for (let turn = 0; turn < 3; turn++) expect(await post('/')).toBe('answered');
  expect(connections).toBe(2);
});

test('a request whose connection breaks is not sent again, and the next one works', async () => {
  await post('/first');
  expect(await post('/broken')).toBe('UND_ERR_SOCKET');
  expect(await post('/next')).toBe('answered');
  expect(paths).toEqual(['/first', '/broken', '/next']);
});

test('nothing is kept for a closed connection, or for a request that was turned down', async () => {
  await Promise.all([post('/'), post('/'), post('/')]);
  server.closeAllConnections();
  await waitFor(() => pool.clients.size === 0);
  expect(await post('/', { name: 'two\nlines' })).toBe('UND_ERR_INVALID_ARG');
  expect([pool.clients.size, pool.free.length]).toEqual([0, 0]);
  expect(await post('/')).toBe('answered');
});

test('nothing is kept for a request that was hung up on, or that could not connect', async () => {
  let controller;
  pool.dispatch(
    { method: 'POST', path: '/silent' },
    { onRequestStart: (started) => (controller = started), onResponseError: () => undefined },
  );
  await waitFor(() => paths.length === 1);
  controller.abort(new Error('Hung up.'));
  await waitFor(() => pool.clients.size === 0);
  server.close();
  expect(await post('/')).toBe('ECONNREFUSED');
  expect(pool.clients.size).toBe(0);
});

test('closing fails the requests under way, and nothing leaves afterwards', async () => {
  const silent = post('/silent');
  await post('/');
  await waitFor(() => paths.length === 2);
  await pool.close();
  const outcomes = await Promise.all([silent, post('/late'), post('/late')]);
  expect(outcomes).toEqual(Array(3).fill('UND_ERR_DESTROYED'));
  expect(connections).toBe(2);
});
