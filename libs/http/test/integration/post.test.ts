import { once } from 'node:events';
import { createServer } from 'node:http';
import { failureOf, post } from '../../src';

let server, url, answer, paths;

beforeEach(async () => {
  paths = [];
  server = createServer((request, response) => {
    paths.push(request.url);
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}/hook?to=team`;
});

afterEach(() => void server.close());

const unguarded = (signal = new AbortController().signal) => ({ isGuarded: false, signal });

test('a redirect is the answer, and is not followed', async () => {
  answer = (response) => response.writeHead(307, { location: '/other' }).end();
  expect(await post(url, { body: '{}' }, unguarded())).toMatchObject({ status: 307, text: '' });
  expect(paths).toEqual(['/hook?to=team']);
});

test.each([
  [200, ''],
  [500, 'x'.repeat(100)],
])('a body without end does not hold up a %i', async (status, text) => {
  answer = (response) => response.writeHead(status).write('x'.repeat(500));
  expect(await post(url, { body: '{}' }, unguarded())).toMatchObject({ status, text });
});

test('a receiver that does not answer is given up at the signal', async () => {
  const timeUp = new AbortController();
  answer = () => timeUp.abort();
  const options = unguarded(timeUp.signal);
  const error = await post(url, { body: '{}' }, options).catch((thrown) => thrown);
  expect(error).toMatchObject({ message: expect.any(String) });
  expect(failureOf(error, options)).toEqual({ why: 'The server did not answer in time.' });
});
