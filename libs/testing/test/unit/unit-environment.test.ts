import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { connect } from 'node:net';

test.each([
  ['listen', () => createServer().listen(0, '127.0.0.1')],
  ['connect', () => connect('no-such-socket')],
  ['spawn', () => execFile(process.execPath, ['--version'])],
])('a unit test may not %s', (what, attempt) => {
  expect(attempt).toThrow(`A unit test may not ${what}.`);
});
