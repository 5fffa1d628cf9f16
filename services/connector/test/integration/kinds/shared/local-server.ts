import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Text and bytes are sent as they are, and anything else as JSON. */
export type Reply = [status: number, body?: unknown, headers?: Record<string, string>];

export async function startLocalServer(answer: (request: Received) => Reply) {
  const received: Received[] = [];
  const server = createServer((incoming, response) => {
    void text(incoming).then((body) => {
      const { method = '', url = '', headers } = incoming;
      const request = { method, url: new URL(url, 'http://stand-in'), headers, body };
      received.push(request);
      const [status, reply, replyHeaders] = answer(request);
      response.writeHead(status, { 'content-type': 'application/json', ...replyHeaders });
      response.end(
        typeof reply === 'string' || Buffer.isBuffer(reply) ? reply : JSON.stringify(reply),
      );
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, received, stop: () => server.close().closeAllConnections() };
}

export type LocalServer = Awaited<ReturnType<typeof startLocalServer>>;
