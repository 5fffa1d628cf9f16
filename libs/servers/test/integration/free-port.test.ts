import { createSocket } from 'node:dgram';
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

test('a port is reserved before its server listens, and another’s reservation is passed over', async () => {
  const port = await freePort();
  const [rival, neighbour] = [createSocket('udp4'), createSocket('udp4')];
  await expect(once(rival.bind(port, '127.0.0.1'), 'listening')).rejects.toMatchObject({
    code: 'EADDRINUSE',
  });
  await once(neighbour.bind(port + 1, '127.0.0.1'), 'listening').catch(() => undefined);
  expect(await freePort()).not.toBe(port + 1);
  for (const socket of [rival, neighbour]) socket.close();
});
