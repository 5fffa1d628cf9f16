import { z } from 'zod';
import { CallCounts } from '../../audit/operations/activity';
import { ById, Id, UpstreamName } from '../../primitives/names';
import { Badge } from '../../primitives/tools';
import { ADMINS, ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';
import { App } from '../app';

const operation = operationsOf('policy');
const path = '/v1/connections/{id}';

const NextAction = z.object({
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

const AppView = z.object({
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
  route: { method: 'GET', path: '/v1/apps', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(AppView),
});

export const getApp = operation({
  name: 'apps.get',
  summary: 'Get an entry of the catalogue, with its set-up guide, records and common tasks',
  route: { method: 'GET', path: '/v1/apps/{id}', access: ANY_PERSON },
  input: ById,
  output: App,
});

const Names = z.array(UpstreamName).max(10_000).default([]);

export const tickTools = operation({
  name: 'connections.tick',
  summary: 'Turn several of a connection’s tools on or off, all or none',
  route: { method: 'POST', path: `${path}/tick`, access: ADMINS, personal: 'its_person' },
  input: ById.extend({ on: Names, off: Names }),
  output: z.object({ changed: z.int() }),
  timeoutMs: 60_000,
});

export const requestConsent = operation({
  name: 'connections.request-consent',
  summary: 'Ask the owners to allow personal data for a connection',
  route: { method: 'POST', path: `${path}/request-consent`, access: ADMINS },
  input: ById,
});

export const findLock = operation({
  name: 'policy.find-lock',
  summary: 'Say which plan or module the workspace lacks for a connection with these features',
  input: z.strictObject({ requires: z.array(Id) }),
  output: z.object({ locked: z.string().optional() }),
});

export const checkDocumentAccess = operation({
  name: 'policy.check-document-access',
  summary: 'Refuse a member whom a Knowledge Base’s access lists leave out',
  input: ById,
});
