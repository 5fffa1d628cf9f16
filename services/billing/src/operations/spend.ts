import { exportSpend, getSpend, listLedger, type Spend } from '@toolgate/contracts/billing';
import { toPage } from '@toolgate/contracts/operation';
import { toMicros } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { toCsv } from '@toolgate/text';
import { agentBudgetOf, workspaceBudgetOf } from '../ledger/batch';
import { balanceOf, monthOf, type Tally } from '../ledger/documents';
import type { Ledger } from '../ledger/ledger';
import { settingsOf } from '../settings';
import { numberIn } from './cursor';

const CSV_HEADER = ['month', 'agent', 'endpoint', 'calls', 'spent_usd', 'spent_micros'];
const ROWS_PER_PART = 5000;

function sumBy(
  tallies: Tally[],
  field: 'agent' | 'endpoint',
): [name: string, sums: { calls: number; spent_micros: number }][] {
  const sums = new Map<string, { calls: number; spent_micros: number }>();
  for (const { [field]: name = '', calls, spent } of tallies) {
    const sum = sums.get(name) ?? { calls: 0, spent_micros: 0 };
    sums.set(name, { calls: sum.calls + calls, spent_micros: sum.spent_micros + spent });
  }
  return [...sums].sort(([, left], [, right]) => right.spent_micros - left.spent_micros);
}

const spentIn = (workspace: string, month: string): object => ({
  workspace,
  month,
  endpoint: { $exists: true },
  calls: { $gt: 0 },
});

/** It reads running totals alone, so the length of the ledger makes no difference. */
export async function spendOf(
  { models }: ServiceContext,
  ledger: Ledger,
  workspace: string,
  month: string = monthOf(Date.now()),
): Promise<Spend> {
  const settings = settingsOf(models, workspace);
  const [account, tallies] = await Promise.all([
    ledger.accountOf(workspace),
    ledger.collections.tallies.find(spentIn(workspace, month)).toArray(),
  ]);
  return {
    month,
    month_spent_micros: tallies.reduce((sum, { spent }) => sum + spent, 0),
    credits_micros: balanceOf(account),
    reserved_micros: account.reserved,
    max_call_micros: toMicros(settings.max_call_usd),
    monthly_budget_micros: workspaceBudgetOf(settings),
    by_agent: sumBy(tallies, 'agent').map(([agent, sums]) => ({
      agent,
      ...sums,
      budget_micros: agentBudgetOf(settings, agent),
    })),
    by_endpoint: sumBy(tallies, 'endpoint').map(([endpoint, sums]) => ({ endpoint, ...sums })),
  };
}

export function serveSpend(context: ServiceContext, ledger: Ledger): void {
  const { tallies, entries } = ledger.collections;

  context.serve(getSpend, ({ month }, { workspace }) => spendOf(context, ledger, workspace, month));

  context.serve(exportSpend, async ({ month = monthOf(Date.now()), cursor }, { workspace }) => {
    const filter = { ...spentIn(workspace, month), _id: { $gt: cursor ?? '' } };
    const found = await tallies.find(filter, { sort: '_id', limit: ROWS_PER_PART + 1 }).toArray();
    const { items, next_cursor } = toPage(found, ROWS_PER_PART, ({ _id }) => _id);
    const rows = items.map(({ agent, endpoint, calls, spent }) => [
      month,
      agent,
      endpoint,
      calls,
      (spent / 1e6).toFixed(6),
      spent,
    ]);
    return { text: toCsv(cursor === undefined ? [CSV_HEADER, ...rows] : rows), next_cursor };
  });

  context.serve(listLedger, async ({ limit, cursor }, { workspace }) => {
    const filter = { workspace, sequence: { $lt: numberIn(cursor) ?? Infinity } };
    const found = await entries
      .find(filter, { sort: { sequence: -1 }, limit: limit + 1 })
      .toArray();
    const items = found.map(({ _id, workspace, at, ...entry }) => ({
      ...entry,
      at: new Date(at).toISOString(),
    }));
    return toPage(items, limit, ({ sequence }) => String(sequence));
  });
}
