import { z } from 'zod';
import { ById, Id, Time } from '../../primitives/names';
import { ADMINS, ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';
import { patchOf } from '../../operation/patch';
import { Agent, AgentSettings, Credential, Team } from '../records/workspace';
import { Issued } from './workspaces';

const operation = operationsOf('workspace');
const path = '/v1/agents/{id}';
const KeyView = Credential.omit({ hash: true, holder: true });

export const listAgents = operation({
  name: 'agents.list',
  summary: 'List the workspace’s agents',
  route: { method: 'GET', path: '/v1/agents', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(Agent),
});

export const getAgent = operation({
  name: 'agents.get',
  summary: 'Get an agent',
  route: { method: 'GET', path, access: ANY_PERSON },
  setting: 'agent',
  input: ById,
  output: Agent,
});

export const createAgent = operation({
  name: 'agents.create',
  summary: 'Add an agent, whose key is shown once',
  route: { method: 'POST', path: '/v1/agents', access: ADMINS },
  input: AgentSettings,
  output: z.object({ agent: Agent, key: Issued }),
});

export const updateAgent = operation({
  name: 'agents.update',
  summary: 'Change an agent’s level, scope or limits, or switch it off',
  route: { method: 'PATCH', path, access: ADMINS },
  setting: 'agent',
  input: patchOf(AgentSettings).extend({ id: Id }),
  output: Agent,
});

export const removeAgent = operation({
  name: 'agents.remove',
  summary: 'Remove an agent and its keys',
  route: { method: 'DELETE', path, access: ADMINS },
  setting: 'agent',
  input: ById,
});

export const listKeys = operation({
  name: 'agents.keys.list',
  summary: 'List an agent’s keys, without their values',
  route: { method: 'GET', path: `${path}/keys`, access: ADMINS },
  input: ById.extend(Paging),
  output: pageOf(KeyView),
});

export const getKey = operation({
  name: 'agents.keys.get',
  summary: 'Get an agent’s key, without its value',
  route: { method: 'GET', path: `${path}/keys/{key_id}`, access: ADMINS },
  setting: 'key',
  input: ById.extend({ key_id: Id }),
  output: KeyView,
});

export const createKey = operation({
  name: 'agents.keys.create',
  summary: 'Give an agent another key, shown once',
  route: { method: 'POST', path: `${path}/keys`, access: ADMINS },
  input: ById.extend({ expires_at: Time.optional() }),
  output: Issued,
});

export const rotateKey = operation({
  name: 'agents.keys.rotate',
  summary: 'Give an agent a new key, shown once, and end its others',
  route: { method: 'POST', path: `${path}/keys/rotate`, access: ADMINS },
  input: ById.extend({
    expires_at: Time.optional(),
    grace_seconds: z.int().min(0).max(2_592_000).default(0).describe('How long the others last.'),
    current_key: z
      .string()
      .max(1000)
      .optional()
      .describe('A working key of the agent, whose results and consents pass to the new one.'),
  }),
  output: Issued,
});

export const expireKey = operation({
  name: 'agents.keys.update',
  summary: 'Set or clear a key’s expiry',
  route: { method: 'PATCH', path: `${path}/keys/{key_id}`, access: ADMINS },
  setting: 'key',
  input: ById.extend({ key_id: Id, expires_at: Time.nullable() }),
  output: KeyView,
});

export const revokeKey = operation({
  name: 'agents.keys.revoke',
  summary: 'Revoke a key at once',
  route: { method: 'DELETE', path: `${path}/keys/{key_id}`, access: ADMINS },
  setting: 'key',
  input: ById.extend({ key_id: Id }),
});

export const getTeam = operation({
  name: 'teams.get',
  summary: 'Get a team',
  route: { method: 'GET', path: '/v1/teams/{id}', access: ANY_PERSON },
  setting: 'team',
  input: ById,
  output: Team,
});

export const installTeam = operation({
  name: 'teams.install',
  summary: 'Install or replace a team, with the tools that it needs',
  route: { method: 'PUT', path: '/v1/teams/{id}', access: ADMINS },
  setting: 'team',
  input: Team,
  output: Team,
});

export const removeTeam = operation({
  name: 'teams.remove',
  summary: 'Remove a team that has no agents left',
  route: { method: 'DELETE', path: '/v1/teams/{id}', access: ADMINS },
  setting: 'team',
  input: ById,
});
