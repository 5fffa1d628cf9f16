import { once } from 'node:events';
import { createServer } from 'node:net';
import { freePort } from '../../src/process/free-port';

test('free ports differ, pass over a taken one, and are none that a connection may be given', async () => {
  const taken = (await freePort()) + 1;
  const squatter = createServer().listen(taken, '127.0.0.1');
  // If it fails, the port is taken already.
  await once(squatter, 'listening').catch(() => undefined);
  const ports = await Promise.all(Array.from({ length: 20 }, freePort));
  squatter.close();

  expect(new Set(ports).size).toBe(20);
  expect(ports).not.toContain(taken);
  expect(Math.max(...ports)).toBeLessThan(32_768);
});
