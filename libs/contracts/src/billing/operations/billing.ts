import { z } from 'zod';
import { Call, FinalStatus } from '../../calls/call';
import { Cost, Micros, Usd } from '../../primitives/money';
import { AnyObject, Id, Time } from '../../primitives/names';
import { Problem } from '../../errors/errors';
import { Cursor, FilePart } from '../../operation/download';
import { ADMINS, ANY_AGENT, operationsOf, OWNERS, pageOf, Paging } from '../../operation/operation';
import { patchOf } from '../../operation/patch';
import { BillingSettings } from '../records/paid';

const operation = operationsOf('billing');

const ByMonth = z.strictObject({
  month: z
    .string()
    .regex(/^\d{4}-(0[1-9]|1[0-2])$/, 'Write a month such as 2027-01')
    .optional()
    .describe('In UTC. This month, unless given.'),
});

const Spend = z.object({
  month: z.string(),
  month_spent_micros: Micros,
  credits_micros: z.int().describe('Granted, less what is spent or reserved.'),
  reserved_micros: Micros,
  max_call_micros: Micros,
  monthly_budget_micros: Micros.optional(),
  by_agent: z.array(
    z.object({
      agent: z.string(),
      calls: z.int(),
      spent_micros: Micros,
      budget_micros: Micros.optional(),
    }),
  ),
  by_endpoint: z.array(z.object({ endpoint: z.string(), calls: z.int(), spent_micros: Micros })),
});
export type Spend = z.infer<typeof Spend>;

export const getSpend = operation({
  name: 'billing.spend',
  summary: 'Get the credits, and a month’s spend by agent and endpoint',
  route: { method: 'GET', path: '/v1/billing/spend', access: ADMINS },
  input: ByMonth,
  output: Spend,
});

export const exportSpend = operation({
  name: 'billing.export',
  summary: 'Export a month’s spend as CSV, with a row for each agent and endpoint',
  route: { method: 'GET', path: '/v1/billing/export', access: ADMINS },
  input: ByMonth.extend(Cursor),
  output: FilePart,
  download: { mediaType: 'text/csv', filename: 'spend.csv' },
});

const LedgerEntry = z.object({
  sequence: z.int(),
  at: Time,
  kind: z.enum(['grant', 'reserve', 'settle', 'release']),
  micros: Micros.describe('A settlement also frees all of its reservation.'),
  by: z.string().optional().describe('Who granted the credits.'),
  call_id: z.string().optional(),
  agent: z.string().optional(),
  endpoint: z.string().optional(),
  flagged: z.literal(true).optional().describe('The charge was above the reservation.'),
});
export type LedgerEntry = z.infer<typeof LedgerEntry>;

export const listLedger = operation({
  name: 'billing.ledger',
  summary: 'List the ledger, newest first',
  route: { method: 'GET', path: '/v1/billing/ledger', access: ADMINS },
  input: z.strictObject(Paging),
  output: pageOf(LedgerEntry),
});

export const grantCredits = operation({
  name: 'billing.grant',
  summary: 'Grant credits',
  route: { method: 'POST', path: '/v1/billing/credits', access: OWNERS },
  input: z.strictObject({
    amount_usd: Usd.positive(),
    reference: Id.optional().describe('A grant is made once for each reference.'),
  }),
  output: Spend,
});

export const getBillingSettings = operation({
  name: 'billing.settings.get',
  summary: 'Get the price cap and the budgets',
  route: { method: 'GET', path: '/v1/billing/settings', access: ADMINS },
  setting: 'billing',
  output: BillingSettings,
});

export const updateBillingSettings = operation({
  name: 'billing.settings.update',
  summary: 'Change the price cap or the budgets',
  route: { method: 'PATCH', path: '/v1/billing/settings', access: OWNERS },
  setting: 'billing',
  input: patchOf(BillingSettings).extend({
    agent_budgets_usd: z.record(Id, Usd.nullable()).nullable().optional(),
  }),
  output: BillingSettings,
});

export const quoteCall = operation({
  name: 'billing.quote',
  summary: 'Price a paid call that policy has nothing against, with no effect',
  input: z.strictObject({ agent: Id, endpoint_id: z.string(), arguments: AnyObject }),
  output: z.object({ cost: Cost.optional(), error: Problem.optional() }),
});

export const listRuns = operation({
  name: 'runs.list',
  summary: 'List this agent’s paid calls whose results are kept, newest first',
  route: { method: 'GET', path: '/v1/runs', access: ANY_AGENT },
  input: z.strictObject(Paging),
  output: pageOf(
    z.object({
      call_id: z.string(),
      tool: z.string(),
      status: FinalStatus,
      at: Time,
      note: z.string(),
      cost: Cost,
    }),
  ),
});

export const getRun = operation({
  name: 'runs.get',
  summary: 'Read the kept result of one of this agent’s paid calls, for free',
  route: { method: 'GET', path: '/v1/runs/{call_id}', access: ANY_AGENT },
  input: z.strictObject({ call_id: Id }),
  output: Call,
});
