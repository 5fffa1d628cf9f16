// The generator shares the machine with what it measures, so it writes to bare sockets.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile } from '../figures';
import type { Dialect } from './dialects';
import { parseReply } from './reply-parser';

/** A run ends after `seconds` or `calls`, whichever comes first. */
export interface Load {
  connections: number;
  seconds?: number;
  calls?: number;
  /** Calls are made for this long first, and are not timed. */
  leadInSeconds?: number;
  /** Follows each call's own text. */
  padding?: string;
}

export interface Measurement {
  /** Includes the lead-in's calls. */
  calls: number;
  callsPerSecond: number;
  p50Ms: number;
  p99Ms: number;
  /** The CPU time that the generator itself took for a call. */
  generatorMicros: number;
}

interface Connection {
  socket: Socket;
  replyTo?: string;
}

const SILENCE_LIMIT_MS = 30_000;

/** Never reused, since a proxy's session outlasts a run. */
let lastId = 0;

/** Makes one call after another on a connection. The first wrong answer ends it with an error. */
function callInTurn(
  { socket, replyTo }: Connection,
  dialect: Dialect,
  padding: string,
  mayCall: () => boolean,
  latenciesMs: number[],
): Promise<void> {
  return new Promise((resolve, reject) => {
    let call = { id: 0, text: '', sentAt: 0 };
    let received = '';

    function callNext(): void {
      received = '';
      if (!mayCall()) return resolve();
      const id = ++lastId;
      call = {
        id,
        text: `Say this back: call ${id.toString(36)}.${padding}`,
        sentAt: performance.now(),
      };
      socket.write(dialect.request(id, call.text, replyTo), 'latin1');
    }

    function read(chunk: Buffer): void {
      received += chunk.toString('latin1');
      const reply = (dialect.parse ?? parseReply)(received);
      if (!reply) return;
      latenciesMs.push(performance.now() - call.sentAt);
      if (!dialect.isEcho(reply, call.id, call.text)) {
        throw new Error(
          `Wrong answer to call ${call.id}: ${reply.status} ${reply.body.slice(0, 500)}`,
        );
      }
      callNext();
    }

    socket.on('data', (chunk) => {
      try {
        read(chunk);
      } catch (error) {
        reject(error);
      }
    });
    socket.on('error', reject);
    socket.on('close', () => reject(new Error('The server closed a connection.')));
    socket.setTimeout(SILENCE_LIMIT_MS, () => reject(new Error('A call got no answer.')));
    callNext();
  });
}

/** Keeps one call in flight on each connection, and waits for the answer to every call it sent. */
export async function drive(dialect: Dialect, load: Load): Promise<Measurement> {
  const { connections, seconds = Infinity, calls = Infinity, leadInSeconds, padding = '' } = load;
  const address = { host: '127.0.0.1', port: dialect.port, noDelay: true };
  const opened: Connection[] = [];
  try {
    // One at a time, since NATS gives each only two seconds to sign in.
    while (opened.length < connections) {
      const connection: Connection = { socket: connect(address) };
      opened.push(connection);
      await once(connection.socket, 'connect');
      connection.replyTo = await dialect.open?.(connection.socket);
    }
    const latenciesMs: number[] = [];
    let endsAt = Infinity;
    let sent = 0;
    const mayCall = (): boolean => sent++ < calls && performance.now() < endsAt;
    const calling = Promise.all(
      opened.map((each) => callInTurn(each, dialect, padding, mayCall, latenciesMs)),
    );
    if (leadInSeconds) await Promise.race([calling, sleep(leadInSeconds * 1000)]);

    const untimedCalls = latenciesMs.splice(0).length;
    const startedAt = performance.now();
    const cpuBefore = process.cpuUsage();
    endsAt = startedAt + seconds * 1000;
    await calling;
    const { user, system } = process.cpuUsage(cpuBefore);
    return {
      calls: untimedCalls + latenciesMs.length,
      callsPerSecond: (latenciesMs.length * 1000) / (performance.now() - startedAt),
      p50Ms: percentile(latenciesMs, 0.5),
      p99Ms: percentile(latenciesMs, 0.99),
      generatorMicros: (user + system) / latenciesMs.length,
    };
  } finally {
    opened.forEach(({ socket }) => socket.destroy());
  }
}
