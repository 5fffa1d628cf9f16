import { getSpend, listLedger, type LedgerEntry } from '@toolgate/contracts/billing';
import type { ConfigInput } from '@toolgate/contracts/config';
import {
  MONID_KEY,
  secretOf,
  startMonid,
  startToolgate,
  usd,
  type RunScript,
  type StandInEndpoint,
  type ToolgateOptions,
} from '@toolgate/testing';

export const perCall = (dollars: number) => ({ type: 'PER_CALL', amount: usd(dollars) });

const OPEN_BODY = { body: { type: 'object' } };

/** Costs $0.001 a call, unless the call's own `body.script` says how its run is to go. */
export function scripted(endpoint: string, more: Partial<StandInEndpoint> = {}): StandInEndpoint {
  return {
    provider: 'acme',
    endpoint,
    price: perCall(0.001),
    input: OPEN_BODY,
    run: ({ body }) => ({
      micros: 1000,
      output: { got: body ?? null },
      ...(body as { script?: RunScript } | undefined)?.script,
    }),
    ...more,
  };
}

export const given = (id: string, more = {}) => ({
  id,
  provider: 'acme',
  endpoint: `/${id}`,
  agents: ['scout'],
  read_only: true,
  ...more,
});

export async function openShop(
  endpoints: StandInEndpoint[],
  monidConfig: Partial<NonNullable<ConfigInput['monid']>>,
  { config: more, ...options }: Partial<Omit<ToolgateOptions, 'config'>> & { config?: object } = {},
) {
  const monid = await startMonid(endpoints);
  const config: ConfigInput = {
    workspace: { id: 'acme' },
    people: [
      { id: 'owner', role: 'owner' },
      { id: 'admin', role: 'admin' },
    ],
    agents: [{ id: 'scout' }, { id: 'other', level: 5 }],
    monid: {
      api_key: MONID_KEY,
      base_url: monid.url,
      limits: { per_minute: 1_000_000, per_day: 1_000_000 },
      ...monidConfig,
    },
    ...more,
  };
  const toolgate = await startToolgate({ ...options, config });
  const owner = toolgate.as(secretOf('owner'));

  async function ledger() {
    const entries: LedgerEntry[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page: { items: LedgerEntry[]; next_cursor: string | null } = await owner.run(
        listLedger,
        { cursor, limit: 1000 },
      );
      entries.push(...page.items);
      cursor = page.next_cursor;
    }
    return entries;
  }

  return {
    monid,
    config,
    toolgate,
    owner,
    scout: toolgate.as(secretOf('scout')),
    other: toolgate.as(secretOf('other')),
    spend: () => owner.run(getSpend, {}),
    ledger,
    async close() {
      await toolgate.stop();
      await monid.close();
    },
  };
}

export type Shop = Awaited<ReturnType<typeof openShop>>;
