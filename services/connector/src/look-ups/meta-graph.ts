import type { MetaCheck } from '@toolgate/contracts/connector';
import { asJsonObject, isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { messageOf, type CallScope, type HttpClient } from '../adapter';
import { toMetaId } from './amount/ads';
import { toCurrency } from './amount/currency';

export type Finding = MetaCheck['findings'][number];

export interface GraphView {
  findings: Finding[];
  permissions: string[];
  accounts: MetaCheck['accounts'];
}

export interface Graph {
  http: HttpClient;
  url: string;
  scope: CallScope;
}

const PAGE_SIZE = '100';
const MAX_PAGES = 20;
const BAD_TOKEN = 190;
const THROTTLED: unknown[] = [4, 17, 32, 613];

const ACCOUNT_STATUSES = new Map<unknown, string>([
  [1, 'active'],
  [2, 'disabled'],
  [3, 'unsettled'],
  [7, 'pending risk review'],
  [8, 'pending settlement'],
  [9, 'grace period'],
  [100, 'pending closure'],
  [101, 'closed'],
]);

function explain({ code, message }: JsonObject, status: number): string {
  if (code === BAD_TOKEN) return 'Meta says that the token is wrong or has expired. Sign in again.';
  if (THROTTLED.includes(code)) return 'Meta is throttling this app. Check again later.';
  return `Meta answered ${status}${typeof message === 'string' ? `: ${message.slice(0, 300)}` : '.'}`;
}

/** Pages by cursor, since the address in `paging.next` may hold the token. */
async function readList(
  { http, url, scope }: Graph,
  edge: string,
  query: Record<string, string> = {},
): Promise<JsonObject[]> {
  const items: JsonObject[] = [];
  const parameters = new URLSearchParams({ ...query, limit: PAGE_SIZE });
  for (let page = 0; page < MAX_PAGES; page += 1) {
    const reply = await http.send({ path: `${url}/me/${edge}?${parameters}` }, scope);
    const { data, error, paging } = asJsonObject(reply.json());
    if (!Array.isArray(data)) throw new Error(explain(asJsonObject(error), reply.status));
    items.push(...data.filter(isJsonObject));
    const { next, cursors } = asJsonObject(paging);
    const { after } = asJsonObject(cursors);
    if (!next || typeof after !== 'string') break;
    parameters.set('after', after);
  }
  return items;
}

function judgePermissions(granted: string[]): Finding {
  const finding = (ok: boolean, text: string): Finding => ({ check: 'permissions', ok, text });
  if (!granted.includes('ads_mcp_management')) {
    return finding(
      false,
      'The token lacks ads_mcp_management. Add the use case “Create & manage ads with ads MCP server” to your app, then sign in again.',
    );
  }
  if (granted.includes('ads_management')) return finding(true, 'It may read and change ads.');
  if (granted.includes('ads_read')) return finding(true, 'It may read ads, and not change them.');
  return finding(false, 'The token has neither ads_read nor ads_management. Grant one of them.');
}

async function readAccounts(graph: Graph): Promise<MetaCheck['accounts']> {
  const fields = 'id,name,currency,account_status';
  return (await readList(graph, 'adaccounts', { fields })).map((account) => ({
    id: toMetaId(account.id) ?? '',
    name: typeof account.name === 'string' ? account.name : undefined,
    currency: toCurrency(account.currency),
    status: ACCOUNT_STATUSES.get(account.account_status),
    usable: false,
  }));
}

/** Asks Meta's Graph API what the token may do. `debug_token` is not used: it puts it in a URL. */
export async function readGraph(graph: Graph): Promise<GraphView> {
  const view: GraphView = { findings: [], permissions: [], accounts: [] };
  let check: Finding['check'] = 'token';
  try {
    view.permissions = (await readList(graph, 'permissions'))
      .filter(({ status }) => status === 'granted')
      .map(({ permission }) => String(permission));
    view.findings.push({ check, ok: true, text: 'Meta accepts the token.' });
    view.findings.push(judgePermissions(view.permissions));
    check = 'accounts';
    view.accounts = await readAccounts(graph);
  } catch (error) {
    view.findings.push({ check, ok: false, text: messageOf(error) });
  }
  return view;
}
