// Stand-ins for Meta's MCP server and Graph API, Pipeboard and Stripe, on one loopback port.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import type { JsonObject } from '@toolgate/contracts/json';

export const TOKENS = { full: 'EAAB-full-MARKED', noMcp: 'EAAB-no-mcp-MARKED' };

const GRANTS = new Map([
  [`Bearer ${TOKENS.full}`, ['ads_mcp_management', 'ads_management']],
  [`Bearer ${TOKENS.noMcp}`, ['ads_read']],
]);

const ACCOUNTS = [
  { id: '11', name: 'Tokyo', currency: 'JPY', status: 1, enabled: true },
  { id: '22', name: 'Boston', currency: 'USD', status: 1, enabled: true },
  { id: '33', name: 'Closed', currency: 'EUR', status: 101, enabled: false },
];

const ENTITIES = [
  { id: '100', daily_budget: '¥4,000 JPY' },
  { id: '200', campaign_id: '100' },
  { id: '300', adset_id: '200' },
];

type Tools = Record<string, { properties?: JsonObject; run?: (args: JsonObject) => unknown }>;

const TEXT = { type: 'string' };

const SERVERS: Record<string, Tools> = {
  '/meta': {
    ads_get_ad_accounts: {
      run: () => ({
        ad_accounts: ACCOUNTS.map(({ id, name, currency, enabled }) => ({
          ad_account_id: id,
          ad_account_name: name,
          currency,
          is_ads_mcp_enabled: enabled,
        })),
      }),
    },
    ads_get_ad_entities: {
      run({ ad_account_id, object_ids, client_conversation_id }) {
        const isValid = ad_account_id === '11' && /^\w{20}$/.test(String(client_conversation_id));
        if (!isValid) return { error_category: 'VALIDATION', error_message: 'Invalid request' };
        const wanted = ENTITIES.filter(({ id }) => (object_ids as string[]).includes(id));
        return { ad_entities: JSON.stringify(wanted) };
      },
    },
    ads_create_ad: { properties: { creative: { type: 'object' } } },
    ads_update_entity: {},
    ads_activate_entity: {},
    ads_catalog_create: {},
  },
  '/pipeboard': {
    get_ad_accounts: {
      run: () => ({ data: [{ id: 'act_44', account_id: '44', name: 'Pest', currency: 'HUF' }] }),
    },
    create_campaign: {
      properties: {
        account_id: TEXT,
        daily_budget: { type: 'integer' },
        status: { ...TEXT, default: 'PAUSED' },
        access_token: TEXT,
      },
    },
  },
  '/stripe': {
    fetch_stripe_resources: { run: ({ id }) => ({ id, amount: 9900, currency: 'usd' }) },
    create_refund: {},
  },
};

function graph(url: URL, granted: string[] | undefined, response: ServerResponse) {
  const send = (status: number, body: unknown) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  if (!granted) {
    return send(400, { error: { message: 'Bad token', type: 'OAuthException', code: 190 } });
  }
  if (url.pathname === '/v26.0/me/permissions') {
    const data = ['ads_mcp_management', 'ads_read', 'ads_management'].map((permission) => ({
      permission,
      status: granted.includes(permission) ? 'granted' : 'declined',
    }));
    return send(200, { data });
  }
  if (url.pathname !== '/v26.0/me/adaccounts') return send(400, { error: { code: 100 } });
  const fields = (url.searchParams.get('fields') ?? 'id').split(',');
  const from = Number(url.searchParams.get('after') ?? 0);
  const data = ACCOUNTS.slice(from, from + 2).map(({ id, name, currency, status }) => {
    const all = Object.entries({ id: `act_${id}`, name, currency, account_status: status });
    return Object.fromEntries(all.filter(([field]) => fields.includes(field)));
  });
  const next = from + 2 < ACCOUNTS.length ? `${url.origin}/next-page` : undefined;
  return send(200, { data, paging: { cursors: { after: String(from + 2) }, next } });
}

export async function startVendors() {
  const calls: { name: string; arguments: unknown }[] = [];
  const urls: string[] = [];

  function serverOf(tools: Tools) {
    const server = new Server({ name: 'vendor', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({
      tools: Object.entries(tools).map(([name, { properties = {} }]) => ({
        name,
        inputSchema: { type: 'object' as const, properties: properties as never },
      })),
    }));
    server.setRequestHandler('tools/call', ({ params: { name, arguments: args = {} } }) => {
      calls.push({ name, arguments: args });
      const text = JSON.stringify(tools[name]?.run?.(args) ?? { success: true });
      return { content: [{ type: 'text' as const, text }] };
    });
    return server;
  }
  const handlers = new Map(
    Object.entries(SERVERS).map(([path, tools]) => [
      path,
      toNodeHandler(createMcpHandler(() => serverOf(tools))),
    ]),
  );

  const http = createServer((request, response) => {
    const url = new URL(request.url ?? '', `http://${request.headers.host}`);
    urls.push(url.href);
    const granted = GRANTS.get(request.headers.authorization ?? '');
    const handle = handlers.get(url.pathname);
    if (!handle) return graph(url, granted, response);
    if (url.pathname === '/meta' && !granted?.includes('ads_mcp_management')) {
      return response.writeHead(401).end('This is for restricted users.');
    }
    return handle(request, response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    calls,
    urls,
    stop() {
      http.close();
      http.closeAllConnections();
    },
  };
}
