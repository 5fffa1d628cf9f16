import { pathToFileURL } from 'node:url';
import { freePort } from '@toolgate/testing';
import { JSON_HEADERS, LEGACY_VERSION, type Door } from '../generator/dialects';
import { built, ECHO_SERVER, startProgram } from './node-process';

const quoteForShell = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

// Each at its fastest: one long-lived session, no log and no store of events.
const COMMANDS = {
  'mcp-proxy': (port: number) => [
    built('../node_modules/.bin/mcp-proxy'),
    ...['--host', '127.0.0.1', '--port', String(port), '--server', 'stream', '--no-eventStore'],
    ...['--', ...ECHO_SERVER],
  ],
  supergateway: (port: number) => [
    ...['--import', pathToFileURL(built('loopback-only.js')).href],
    built('../node_modules/.bin/supergateway'),
    ...['--port', String(port), '--outputTransport', 'streamableHttp', '--stateful'],
    ...['--logLevel', 'none', '--stdio', ECHO_SERVER.map(quoteForShell).join(' ')],
  ],
};

export type ProxyName = keyof typeof COMMANDS;
export const PROXY_NAMES = Object.keys(COMMANDS) as ProxyName[];

/** Gives the header that names the new session. */
async function openSession(url: string): Promise<Record<string, string>> {
  const send = async (message: object, headers: object = {}): Promise<Headers> => {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...JSON_HEADERS, ...headers },
      body: JSON.stringify({ jsonrpc: '2.0', ...message }),
    });
    const body = await response.text();
    if (!response.ok) throw new Error(`${url} answered ${response.status}: ${body}`);
    return response.headers;
  };

  const clientInfo = { name: 'bench', version: '1.0.0' };
  const params = { protocolVersion: LEGACY_VERSION, capabilities: {}, clientInfo };
  const greeting = await send({ id: 0, method: 'initialize', params });
  const session = { 'Mcp-Session-Id': greeting.get('mcp-session-id') ?? '' };
  await send({ method: 'notifications/initialized' }, session);
  return session;
}

export async function startProxy(name: ProxyName, nodeFlags: string[] = []): Promise<Door> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const isReady = (): Promise<boolean> => fetch(origin, { method: 'HEAD' }).then(Boolean);
  await startProgram(process.execPath, [...nodeFlags, ...COMMANDS[name](port)], isReady);
  return { port, tool: 'echo', headers: await openSession(`${origin}/mcp`) };
}
