import { z } from 'zod';
import { ConnectionView } from '../../connector/operations/connections';
import {
  ADMINS,
  ANY_PERSON,
  operationsOf,
  OWNERS,
  pageOf,
  Paging,
} from '../../operation/operation';
import {
  EndpointAddress,
  EndpointId,
  EndpointPause,
  MonidKey,
  PaidEndpoint,
} from '../records/paid';

const billingOperation = operationsOf('billing');
const connectorOperation = operationsOf('connector');
const path = '/v1/monid/endpoints/{id}';
const ById = z.strictObject({ id: EndpointId });
const CONNECTING_MS = 90_000;

export const setMonidKey = connectorOperation({
  name: 'monid.set-key',
  summary: 'Connect Monid, or replace its key',
  route: { method: 'PUT', path: '/v1/monid/key', access: OWNERS },
  setting: 'monid_key',
  input: z.strictObject({
    api_key: MonidKey.describe('Never shown again.'),
    confirm_badge: z.boolean().optional().describe('Needed the first time: Monid is Third party.'),
  }),
  output: ConnectionView,
  timeoutMs: CONNECTING_MS,
});

const DirectoryEntry = z.object({
  provider: z.string(),
  endpoint: z.string(),
  name: z.string(),
  description: z.string(),
  categories: z.array(z.string()),
  price: z.unknown().optional().describe('As Monid lists it. Often a rate, not a call’s price.'),
});
export type DirectoryEntry = z.infer<typeof DirectoryEntry>;

export const searchDirectory = billingOperation({
  name: 'monid.directory',
  summary: 'Search the endpoints that Monid sells',
  route: { method: 'GET', path: '/v1/monid/directory', access: ANY_PERSON },
  input: z.strictObject({
    q: z.string().max(200).optional().describe('Words of the name, description, provider or path.'),
    category: z.string().max(200).optional(),
    ...Paging,
  }),
  output: z.object({
    items: z.array(DirectoryEntry),
    next_cursor: z.string().nullable(),
    total: z.int(),
    categories: z.array(z.string()),
    read_at: z.string().describe('When the directory was last read from Monid.'),
  }),
  timeoutMs: CONNECTING_MS,
});

const EndpointView = PaidEndpoint.extend({
  tool: z.string(),
  declared_by: z.array(z.string()).describe('Agents that have it by their definition or team.'),
  status: z.enum(['ready', 'paused', 'held', 'not_available']),
  reason: z.string().optional(),
  pause: EndpointPause.optional(),
});
export type EndpointView = z.infer<typeof EndpointView>;

export const listEndpoints = billingOperation({
  name: 'monid.endpoints.list',
  summary: 'List the paid endpoints that your agents use',
  route: { method: 'GET', path: '/v1/monid/endpoints', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(EndpointView),
  timeoutMs: 30_000,
});

export const getEndpoint = connectorOperation({
  name: 'monid.endpoints.get',
  summary: 'Get a paid endpoint’s settings',
  route: { method: 'GET', path, access: ANY_PERSON },
  setting: 'endpoint',
  input: ById,
  output: PaidEndpoint,
});

export const giveEndpoint = connectorOperation({
  name: 'monid.endpoints.give',
  summary: 'Make an endpoint a tool for the named agents, or replace its settings',
  route: { method: 'PUT', path, access: OWNERS },
  setting: 'endpoint',
  input: PaidEndpoint,
  output: PaidEndpoint,
  timeoutMs: CONNECTING_MS,
});

export const removeEndpoint = connectorOperation({
  name: 'monid.endpoints.remove',
  summary: 'Take an endpoint away from the agents that it was given to',
  route: { method: 'DELETE', path, access: ADMINS },
  setting: 'endpoint',
  input: ById,
});

export const pauseEndpoint = billingOperation({
  name: 'monid.endpoints.pause',
  summary: 'Refuse an endpoint’s calls until an owner resumes it',
  route: { method: 'POST', path: `${path}/pause`, access: ADMINS },
  input: ById,
});

export const resumeEndpoint = billingOperation({
  name: 'monid.endpoints.resume',
  summary: 'End an endpoint’s pause',
  route: { method: 'POST', path: `${path}/resume`, access: OWNERS },
  input: ById,
});

export const inspectPrice = connectorOperation({
  name: 'monid.inspect',
  summary: 'Ask Monid for an endpoint’s price now',
  input: EndpointAddress,
  output: z.object({ price: z.unknown().optional() }),
});

export const readDirectoryPage = connectorOperation({
  name: 'monid.read-directory',
  summary: 'Read one page of Monid’s catalogue',
  input: z.strictObject({ cursor: z.string().optional() }),
  output: pageOf(DirectoryEntry),
});

export const findClaimedRuns = connectorOperation({
  name: 'monid.claimed-runs',
  summary: 'Of these paid calls, those whose end the connector has reported or will report',
  input: z.object({ call_ids: z.array(z.string()) }),
  output: z.object({ call_ids: z.array(z.string()) }),
});
