import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { problem } from '@toolgate/contracts/errors';
import { StartError } from '../environment/settings';

const LISTEN_FAULTS: Record<string, string> = {
  EADDRINUSE: 'is already in use. Stop what is using it, or choose another port.',
  EACCES: 'may not be used by this user. Choose a port above 1023.',
  EADDRNOTAVAIL: 'is not an address of this machine. Choose another host.',
  ENOTFOUND: 'is not an address of this machine. Choose another host.',
};

const BACKLOG = 4096;

export async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new StartError(`Port ${port} on ${host} ${LISTEN_FAULTS[code] ?? `failed: ${message}`}`);
  }
}

/** Answers `/healthz` and `/readyz`, and says whether the request was one of them. */
export function answerProbe(
  { url }: IncomingMessage,
  response: ServerResponse,
  isReady: () => boolean,
  explain: () => string = () =>
    'Toolgate is starting or stopping, or a part of it is not answering.',
): boolean {
  if (url !== '/healthz' && url !== '/readyz') return false;
  const isWell = url === '/healthz' || isReady();
  response.writeHead(isWell ? 200 : 503, { 'content-type': 'application/json' });
  const body = isWell ? { ok: true } : { error: problem('unavailable', { why: explain() }) };
  response.end(JSON.stringify(body));
  return true;
}
