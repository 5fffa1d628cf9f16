import { z } from 'zod';
import { Amount } from '../../calls/amount';
import { App } from '../app';
import { AnyObject, Badge, Id, UpstreamName, type WorkerGroup } from '../../common/vocabulary';
import {
  ADMINS,
  ANY_PERSON,
  Nothing,
  operation,
  pageOf,
  Paging,
  type Operation,
} from '../../operation/operation';
import { Activity } from '../../audit/operations/activity';

const ById = z.strictObject({ id: Id });
const path = '/v1/connections/{id}';

export const NextAction = z.object({
  action: z.enum([
    'upgrade',
    'connect',
    'sign_in',
    'link_account',
    'reconnect',
    'resume',
    'wait',
    'allow_personal_data',
    'request_consent',
    'review_tools',
    'tick_tools',
    'ask_owner',
    'ask_admin',
  ]),
  text: z.string(),
});
export type NextAction = z.infer<typeof NextAction>;

const CallCounts = z.object({
  today: z.int().describe('Since midnight UTC.'),
  last_7_days: z.int(),
});

export const AppView = z.object({
  id: z.string().describe('Of the connection, or else of the catalogue’s entry.'),
  name: z.string(),
  connected: z.boolean(),
  app: App.omit({ records: true, tasks: true, tools: true }).optional(),
  badge: Badge,
  host: z.string().optional(),
  personal_to: z.string().optional(),
  state: z.enum(['read_write', 'read_only', 'setup_required', 'not_enabled', 'failed']),
  next_action: NextAction.optional().describe('For you. Absent when nothing is left to do.'),
  locked: z.string().optional().describe('The plan or module that is missing.'),
  teams: z.array(z.string()).describe('The installed teams that need it.'),
  calls: CallCounts,
});
export type AppView = z.infer<typeof AppView>;

export const listApps = operation({
  name: 'apps.list',
  summary: 'List everything that the workspace has or can connect, first what its teams need',
  service: 'policy',
  route: { method: 'GET', path: '/v1/apps', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(AppView),
});

export const getApp = operation({
  name: 'apps.get',
  summary: 'Get an entry of the catalogue, with its set-up guide, records and common tasks',
  service: 'policy',
  route: { method: 'GET', path: '/v1/apps/{id}', access: ANY_PERSON },
  input: ById,
  output: App,
});

const Names = z.array(UpstreamName).max(10_000).default([]);

export const tickTools = operation({
  name: 'connections.tick',
  summary: 'Turn several of a connection’s tools on or off, all or none',
  service: 'policy',
  route: { method: 'POST', path: `${path}/tick`, access: ADMINS, personal: 'its_person' },
  input: ById.extend({ on: Names, off: Names }),
  output: z.object({ changed: z.int() }),
  timeoutMs: 60_000,
});

export const requestConsent = operation({
  name: 'connections.request-consent',
  summary: 'Ask the owners to allow personal data for a connection',
  service: 'policy',
  route: { method: 'POST', path: `${path}/request-consent`, access: ADMINS },
  input: ById,
  output: Nothing,
});

export const listConnectionActivity = operation({
  name: 'connections.activity',
  summary: 'List a connection’s last 40 calls in 30 days, newest first',
  service: 'audit',
  route: { method: 'GET', path: `${path}/activity`, access: ANY_PERSON },
  input: ById,
  output: pageOf(
    z.object({
      tool: Activity.shape.tool,
      permission: Activity.shape.permission,
      status: Activity.shape.status,
      received_at: Activity.shape.received_at,
      details: Activity.optional().describe('Of the calls whose arguments you may see.'),
    }),
  ),
});

export const countCalls = operation({
  name: 'audit.count-calls',
  summary: 'Count each connection’s recent calls',
  service: 'audit',
  input: Nothing,
  output: z.object({ items: z.array(CallCounts.extend({ connection: z.string() })) }),
});

export const findLock = operation({
  name: 'policy.find-lock',
  summary: 'Say which plan or module the workspace lacks for a connection with these features',
  service: 'policy',
  input: z.strictObject({ requires: z.array(Id) }),
  output: z.object({ locked: z.string().optional() }),
});

export const MetaCheck = z.object({
  ok: z.boolean(),
  findings: z.array(
    z.object({
      check: z.enum(['token', 'permissions', 'server', 'accounts']),
      ok: z.boolean(),
      text: z.string(),
    }),
  ),
  permissions: z.array(z.string()).describe('Those that Meta has granted.'),
  accounts: z.array(
    z.object({
      id: z.string(),
      name: z.string().optional(),
      currency: z.string().optional(),
      status: z.string().optional(),
      usable: z.boolean().describe('Whether the connection’s server works with it.'),
    }),
  ),
});
export type MetaCheck = z.infer<typeof MetaCheck>;

export const checkMetaApp = operation({
  name: 'connections.check-meta',
  summary: 'Check my Meta app: say what Meta lets this connection read',
  service: 'connector',
  route: { method: 'POST', path: `${path}/check-meta`, access: ADMINS, personal: 'its_person' },
  input: ById,
  output: MetaCheck,
  timeoutMs: 90_000,
});

/** Each is served by whoever is that group's worker. */
function inEachGroup<Input extends z.ZodType, Output extends z.ZodType>(
  definition: Operation<Input, Output>,
): Record<WorkerGroup, Operation<Input, Output>> {
  const inGroup = (worker_group: WorkerGroup): Operation<Input, Output> => ({
    ...definition,
    name: `${definition.name}-${worker_group}`,
    route: undefined,
  });
  return { shared: inGroup('shared'), stdio: inGroup('stdio') };
}

export const checkMetaAppIn = inEachGroup(checkMetaApp);

export const stateAmountIn = inEachGroup({
  name: 'connections.amount',
  summary: 'Work out what a call would move or commit',
  service: 'connector',
  input: ById.extend({ upstream_name: UpstreamName, arguments: AnyObject, person: Id.optional() }),
  output: Amount,
  timeoutMs: 6000,
});
