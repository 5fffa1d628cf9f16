import { z } from 'zod';
import { AnyObject, ById, Name, UpstreamName } from '../../primitives/names';
import type { WorkerGroup } from '../../primitives/services';
import { APP_CHOICE, ConnectionSetup, isSetUp, ONE_SETUP } from '../../config/config';
import {
  ADMINS,
  ANY_PERSON,
  Nothing,
  operationsOf,
  OWNERS,
  pageOf,
  Paging,
  type Operation,
} from '../../operation/operation';
import {
  API_SETUPS,
  KEPT_SIGN_IN,
  kindsIn,
  OAuthSetup,
  ONE_KIND,
  REPLACEMENT_SETUPS,
} from '../kinds';
import { Connection, SessionMode, TimeoutSeconds } from '../records/connection';

const operation = operationsOf('connector');
const path = '/v1/connections/{id}';
const CONFIRM_BADGE = {
  confirm_badge: z
    .boolean()
    .optional()
    .describe('Confirms a server that is Third party or Not verified. It is audited.'),
};
const CONNECTING_MS = 90_000;

export const ConnectionView = Connection.omit({
  worker_group: true,
  revision: true,
  reviewed: true,
}).extend({
  status: z.enum([...Connection.shape.status.options, 'paused']),
  tools: z.int(),
  held_tools: z.int(),
});
export type ConnectionView = z.infer<typeof ConnectionView>;

export const listConnections = operation({
  name: 'connections.list',
  summary: 'List the workspace’s connections',
  route: { method: 'GET', path: '/v1/connections', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(ConnectionView),
});

export const getConnection = operation({
  name: 'connections.get',
  summary: 'Get a connection',
  route: { method: 'GET', path, access: ANY_PERSON, personal: 'admins_too' },
  setting: 'connection',
  input: ById,
  output: ConnectionView,
});

export const createConnection = operation({
  name: 'connections.create',
  summary:
    'Connect a service at a public HTTPS address. Its tools start off, and an admin’s wait for an owner’s review',
  route: { method: 'POST', path: '/v1/connections', access: ADMINS },
  input: ConnectionSetup.extend({ ...API_SETUPS, ...CONFIRM_BADGE }).refine(isSetUp, ONE_SETUP),
  output: ConnectionView,
  timeoutMs: CONNECTING_MS,
});

export const createPersonalConnection = operation({
  name: 'connections.create-personal',
  summary: 'Connect an MCP server for the agents that act for you, and nobody else',
  route: { method: 'POST', path: '/v1/me/connections', access: ANY_PERSON },
  input: ConnectionSetup.pick({ name: true, timeout_seconds: true, session: true })
    .extend({ ...APP_CHOICE, mcp: API_SETUPS.mcp, ...CONFIRM_BADGE })
    .refine(isSetUp, 'Give "app" or "mcp"'),
  output: ConnectionView,
  timeoutMs: CONNECTING_MS,
});

export const updateConnection = operation({
  name: 'connections.update',
  summary:
    'Change a connection. A new set-up, such as `mcp`, replaces the old one, except for who signs in',
  route: { method: 'PATCH', path, access: ADMINS, personal: 'its_person' },
  setting: 'connection',
  input: ById.extend({
    name: Name.optional(),
    timeout_seconds: TimeoutSeconds.optional(),
    session: SessionMode.optional(),
    ...APP_CHOICE,
    oauth: OAuthSetup.extend(KEPT_SIGN_IN).optional().describe('With `app`: how people sign in.'),
    ...REPLACEMENT_SETUPS,
    ...CONFIRM_BADGE,
    confirm_sign_out: z
      .boolean()
      .optional()
      .describe('Where each member signs in: confirms a set-up that ends their sign-ins.'),
  }).refine((change) => kindsIn(change).length <= 1, ONE_KIND),
  output: ConnectionView,
  timeoutMs: CONNECTING_MS,
});

export const removeConnection = operation({
  name: 'connections.remove',
  summary: 'Remove a connection, with its credentials, tools and settings',
  route: { method: 'DELETE', path, access: ADMINS, personal: 'admins_too' },
  setting: 'connection',
  input: ById,
});

export const refreshConnection = operation({
  name: 'connections.refresh',
  summary: 'Read the server’s tools again, and answer when done',
  route: { method: 'POST', path: `${path}/refresh`, access: ADMINS, personal: 'its_person' },
  input: ById,
  output: ConnectionView,
  timeoutMs: CONNECTING_MS,
});

export const resumeConnection = operation({
  name: 'connections.resume',
  summary: 'End a connection’s pause',
  route: { method: 'POST', path: `${path}/resume`, access: ADMINS, personal: 'its_person' },
  input: ById,
  output: ConnectionView,
});

export const reviewTool = operation({
  name: 'connections.tools.review',
  summary: 'Get a tool’s definition, and what changed since it was accepted',
  route: { method: 'GET', path: `${path}/tools/{upstream_name}`, access: ANY_PERSON },
  setting: 'reviewed_tool',
  input: ById.extend({ upstream_name: UpstreamName }),
  output: z.object({
    upstream_name: z.string(),
    held: z.boolean(),
    fingerprint: z.string(),
    definition: AnyObject,
    changes: z.array(
      z.object({ path: z.string(), before: z.unknown().optional(), after: z.unknown().optional() }),
    ),
  }),
});

const Review = z.strictObject({
  upstream_name: UpstreamName,
  fingerprint: z.string().max(200).describe('Of the definition that you reviewed.'),
});

export const acceptTool = operation({
  name: 'connections.tools.accept',
  summary: 'Accept a held definition',
  route: {
    method: 'POST',
    path: `${path}/tools/{upstream_name}/accept`,
    access: OWNERS,
    personal: 'its_person',
  },
  input: ById.extend(Review.shape),
  output: ConnectionView,
});

export const acceptTools = operation({
  name: 'connections.accept',
  summary: 'Accept several held definitions, all or none',
  route: { method: 'POST', path: `${path}/accept`, access: OWNERS, personal: 'its_person' },
  input: ById.extend({ tools: z.array(Review).min(1).max(10_000) }),
  output: ConnectionView,
  timeoutMs: 60_000,
});

const Sync = ById.extend({
  again: z.boolean().describe('Read the tools even if they have been read since connecting.'),
});

/** Served by whoever is the group's worker: for `stdio`, one replica alone. */
function syncIn(worker_group: WorkerGroup): Operation<typeof Sync, typeof Nothing> {
  return {
    name: `connections.sync-${worker_group}`,
    summary: 'Answer once the server has been tried and its tools are on record',
    service: 'connector',
    input: Sync,
    output: Nothing,
    timeoutMs: CONNECTING_MS,
  };
}

export const syncConnection = { shared: syncIn('shared'), stdio: syncIn('stdio') };
