import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

// The system gives ports from 32768 up to any outgoing connection, which could take one before its
// server listens, or while that restarts.
const FIRST_PORT = 12_000;
const PORTS = 15_000;

let turn = randomInt(PORTS);

/**
 * A loopback port on which nothing listened a moment ago. This process keeps the UDP port of the
 * same number, so that no other caller is given it while its server starts or restarts.
 */
export async function freePort(): Promise<number> {
  for (let tries = 1; ; tries += 1) {
    turn = (turn + 1) % PORTS;
    const port = FIRST_PORT + turn;
    const reservation = createSocket('udp4').unref();
    try {
      await once(reservation.bind(port, '127.0.0.1'), 'listening');
      const server = createServer().listen(port, '127.0.0.1');
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      reservation.close();
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE' || tries >= PORTS) throw error;
    }
  }
}
