import { z } from 'zod';
import { ById, Id, ToolName, UpstreamName } from '../../primitives/names';
import { EmailKind, Mode, Permission, Risk } from '../../primitives/tools';
import { ADMINS, ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';
import { patchOf } from '../../operation/patch';
import { Team } from '../../workspace/records/workspace';
import { ConnectionPolicy, PersonalMode, Rule, ToolSetting } from '../records/policy';

const operation = operationsOf('policy');

const WorkedOut = z.object({
  upstream_name: z.string(),
  name: z.string(),
  description: z.string(),
  state: z.enum(['on', 'off', 'held']),
  fingerprint: z.string(),
  permission: Permission,
  risks: z.array(Risk),
  email_kind: EmailKind.optional(),
  mode: Mode,
  agents: z.array(z.string()).optional(),
  people: z.array(z.string()).optional(),
  teams: z.array(z.string()).describe('Teams that need it, to whose agents it is narrowed.'),
  approvers: z.array(z.string()).optional(),
  rules: z.array(Rule).describe('Those for `*`, and then its own.'),
  own_rules: z.array(Rule).describe('Those that an update’s `rules` replaces.'),
  starts_off: z.string().optional().describe('Why `*` does not turn it on.'),
  locked: z.string().optional().describe('What is missing before it can be used.'),
});

/** `state` and `locked` stand for the three switches. */
const ShownSettings = ToolSetting.omit({ enabled: true, settings_only: true, available: true });

/** A setting that needs no working out is shown as it is set, after the rest. */
export const ToolView = WorkedOut.extend(ShownSettings.shape).extend(WorkedOut.shape);
export type ToolView = z.infer<typeof ToolView>;

export const listConnectionTools = operation({
  name: 'connections.tools.list',
  summary: 'List a connection’s tools, with the settings in force',
  route: { method: 'GET', path: '/v1/connections/{id}/tools', access: ANY_PERSON },
  input: z.strictObject({
    id: Id,
    state: ToolView.shape.state.optional(),
    ...Paging,
    limit: Paging.limit.default(1000),
  }),
  output: pageOf(ToolView),
});

export const getToolSetting = operation({
  name: 'connections.tools.get',
  summary: 'Get a tool’s whitelist entry, or that of `*`',
  route: {
    method: 'GET',
    path: '/v1/connections/{id}/tools/{upstream_name}/settings',
    access: ANY_PERSON,
  },
  setting: 'tool',
  input: z.strictObject({ id: Id, upstream_name: UpstreamName }),
  output: z.object({
    entry: ToolSetting,
    in_force: ToolView.optional().describe('With what it takes from `*` and the catalogue.'),
  }),
});

export const updateTool = operation({
  name: 'connections.tools.update',
  summary: 'Change a tool’s whitelist entry, or that of `*`. Some fields are an owner’s alone',
  route: {
    method: 'PATCH',
    path: '/v1/connections/{id}/tools/{upstream_name}',
    access: ADMINS,
    personal: 'its_person',
  },
  setting: 'tool',
  input: patchOf(ToolSetting).extend({ id: Id, upstream_name: UpstreamName }),
  output: ToolSetting,
});

const ConnectionPolicyView = ConnectionPolicy.extend({
  locked: z.string().optional().describe('The plan or module that is missing.'),
});

export const getConnectionPolicy = operation({
  name: 'connections.policy.get',
  summary: 'Get who may use a connection, how often, and with which data',
  route: { method: 'GET', path: '/v1/connections/{id}/policy', access: ANY_PERSON },
  setting: 'connection_policy',
  input: ById,
  output: ConnectionPolicyView,
});

export const updateConnectionPolicy = operation({
  name: 'connections.policy.update',
  summary: 'Change who may use a connection, how often, and with which data',
  route: {
    method: 'PATCH',
    path: '/v1/connections/{id}/policy',
    access: ADMINS,
    personal: 'its_person',
  },
  setting: 'connection_policy',
  input: patchOf(ConnectionPolicy.omit({ requires: true })).extend({
    id: Id,
    confirm_terms: z
      .boolean()
      .optional()
      .describe(
        'To allow personal data, an owner confirms that the vendor’s terms and data processing ' +
          'agreement cover it, and that it may be stored abroad.',
      ),
  }),
  output: ConnectionPolicyView,
});

export const listAgentTools = operation({
  name: 'agents.tools',
  summary: 'List each tool that an agent is sent, and where it comes from',
  route: { method: 'GET', path: '/v1/agents/{id}/tools', access: ANY_PERSON },
  input: z.strictObject({ id: Id, ...Paging, limit: Paging.limit.default(1000) }),
  output: pageOf(
    z.object({
      name: z.string(),
      connection: z.string().optional(),
      permission: Permission,
      via: z
        .enum(['core', 'workspace', 'agent', 'team'])
        .describe('Toolgate’s own, open to every agent, given by name, or needed by its team.'),
    }),
  ),
});

export const listTeams = operation({
  name: 'teams.list',
  summary: 'List the installed teams, and the tools that each still lacks',
  route: { method: 'GET', path: '/v1/teams', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(Team.extend({ agents: z.array(z.string()), missing: z.array(z.string()) })),
});

export const listPersonalModes = operation({
  name: 'modes.list',
  summary: 'List the tools that you have tightened for yourself',
  route: { method: 'GET', path: '/v1/me/modes', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(PersonalMode),
});

export const getPersonalMode = operation({
  name: 'modes.get',
  summary: 'Get the mode that you have given a tool',
  route: { method: 'GET', path: '/v1/me/modes/{tool}', access: ANY_PERSON },
  setting: 'mode',
  input: z.strictObject({ tool: ToolName }),
  output: PersonalMode,
});

export const setPersonalMode = operation({
  name: 'modes.set',
  summary: 'Tighten a tool for the agents that act for you',
  route: { method: 'PUT', path: '/v1/me/modes/{tool}', access: ANY_PERSON },
  setting: 'mode',
  input: PersonalMode.omit({ person: true }),
  output: PersonalMode,
});

export const clearPersonalMode = operation({
  name: 'modes.clear',
  summary: 'Go back to the workspace’s mode for a tool',
  route: { method: 'DELETE', path: '/v1/me/modes/{tool}', access: ANY_PERSON },
  setting: 'mode',
  input: z.strictObject({ tool: ToolName }),
});

export const forgetConnection = operation({
  name: 'policy.forget-connection',
  summary: 'Drop a connection’s settings, so that a later one of the same id starts closed',
  input: ById,
});
