import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { JsonObject } from '@toolgate/contracts/json';
import { listenOnLoopback } from '../loopback';
import { Market, monidError, type Reply } from './market';

export const MONID_KEY = 'monid_live_0123456789abcdef0123456789abcdef';

/** Monid as its OpenAPI document and CLI describe it, on loopback. */
export class MonidStandIn extends Market {
  url = '';
  /** While set, every request gets a proxy's error page. */
  isDown = false;
  /** Runs before and after a request takes effect. It may hold the request, or cut it off. */
  intercept?: (route: string, moment: 'before' | 'after') => unknown;

  private readonly server = createServer((request, response) => {
    this.handle(request, response).catch(() => response.destroy());
  });

  async listen(): Promise<this> {
    this.url = await listenOnLoopback(this.server);
    return this;
  }

  async close(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url as string, this.url);
    const route = `${request.method} ${url.pathname}`;
    const body = await text(request);
    if (this.isDown) return void response.writeHead(502).end('<html>Bad gateway</html>');
    if ((await this.intercept?.(route, 'before')) === 'cut') return void response.destroy();
    const [status, reply] = this.answer(route, url.searchParams, body, request);
    if ((await this.intercept?.(route, 'after')) === 'cut') return void response.destroy();
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  }

  private answer(
    route: string,
    query: URLSearchParams,
    body: string,
    from: IncomingMessage,
  ): Reply {
    const { authorization, 'content-type': type } = from.headers;
    const id = route.split('/').at(-1) as string;
    if (route === 'GET /public/v1/endpoints') return this.listCards(query);
    if (route === `GET /files/${id}`) {
      return authorization ? monidError(400, 'A signed link takes no key') : this.readFile(id);
    }
    if (authorization !== `Bearer ${MONID_KEY}`) return monidError(401, 'Invalid API key');
    if (route === 'GET /v1/auth/whoami') return [200, { user: { userId: 'u1', username: 'test' } }];
    if (route === 'GET /v1/runs') return this.listRuns(query);
    if (route === `GET /v1/runs/${id}`) return this.readRun(id, this.url);
    if (type !== 'application/json') return monidError(400, 'Send JSON');
    if (route === 'POST /v1/inspect') return this.inspect(JSON.parse(body) as JsonObject);
    if (route === 'POST /v1/run') return this.run(JSON.parse(body) as JsonObject, this.url);
    return monidError(404, 'No such route');
  }
}

export function startMonid(endpoints: Market['endpoints']): Promise<MonidStandIn> {
  return new MonidStandIn(endpoints).listen();
}
