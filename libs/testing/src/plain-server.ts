import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listenOnLoopback } from './loopback';

export interface Heard {
  method?: string;
  path?: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface PlainServer {
  url: string;
  heard: Heard[];
  stop(): void;
}

/** An HTTP server on loopback that keeps every request, and answers 200 unless told how. */
export async function startPlainServer(
  answer: (request: Heard, response: ServerResponse) => unknown = (_, response) => response.end(),
): Promise<PlainServer> {
  const heard: Heard[] = [];
  const server = createServer((request, response) => {
    const { method, url: path, headers } = request;
    buffer(request)
      .then((body) => {
        heard.push({ method, path, headers, body });
        return answer({ method, path, headers, body }, response);
      })
      .catch(() => response.destroy());
  });
  const url = await listenOnLoopback(server);
  return { url, heard, stop: () => server.close().closeAllConnections() };
}
