import type { RecordChange } from '@toolgate/bus';
import { MONID, PAID_ENDPOINTS } from '@toolgate/contracts/billing';
import type { CallRequest } from '@toolgate/contracts/calls';
import { withoutSecrets, type ProposedConfig } from '@toolgate/contracts/config';
import {
  CONNECTIONS,
  kindsIn,
  toolId,
  TOOLS,
  type Connection,
  type Tool,
} from '@toolgate/contracts/connector';
import { CONNECTION_POLICIES, TOOL_SETTINGS } from '@toolgate/contracts/policy';
import { DEPLOYMENT, type RecordKind } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  OFFERS,
  OFFERS_ID,
  PEOPLE,
  personOfCall,
  TEAMS,
  WORKSPACES,
} from '@toolgate/contracts/workspace';
import { decide, type Verdict } from '../decision/decide';
import { trialCall } from '../decision/situation';
import { entriesOf } from '../operations/apply-file';
import { rulesFrom } from './rules-copy';

export type OfflineJudge = (call: CallRequest & { agent: string }) => Verdict;

/** Up, signed in to, and reviewed. */
function healthy(id: string, kind: Connection['kind'], app?: string): [string, Connection] {
  const unused = { host: '', revision: '', timeout_seconds: 60 };
  const state = {
    worker_group: 'shared',
    badge: 'not_verified',
    status: 'ready',
    reviewed: true,
  } as const;
  return [id, { id, kind, app, ...unused, ...state }];
}

/** Decides as a new Toolgate would with this configuration and these tools, and needs no server. */
export function judgeOffline(proposed: ProposedConfig, tools: Tool[]): OfflineJudge {
  const config = withoutSecrets(proposed);
  const workspace = config.workspace.id;
  const { policies, settings } = entriesOf(config);
  const all = <Value>(
    kind: RecordKind<Value>,
    byId: Iterable<readonly [string, Value]>,
  ): RecordChange[] => [...byId].map(([id, value]) => ({ kind: kind.name, workspace, id, value }));
  const byId = <Value extends { id: string }>(values: Value[] = []): [string, Value][] =>
    values.map((value) => [value.id, value]);

  const connections = proposed.connections.map((connection) =>
    healthy(connection.id, kindsIn(connection)[0] ?? 'mcp', connection.app),
  );
  const records = [
    { kind: OFFERS.name, workspace: DEPLOYMENT, id: OFFERS_ID, value: config.offers },
    ...all(WORKSPACES, byId([config.workspace])),
    ...all(PEOPLE, byId(config.people)),
    ...all(AGENTS, byId(config.agents)),
    ...all(TEAMS, byId(config.teams)),
    ...all(PAID_ENDPOINTS, byId(config.monid?.endpoints)),
    ...all(CONNECTIONS, config.monid ? [...connections, healthy(MONID, MONID)] : connections),
    ...all(CONNECTION_POLICIES, policies),
    ...all(TOOL_SETTINGS, settings),
    ...all(
      TOOLS,
      tools.map((tool) => [toolId(tool.connection, tool.upstream_name), tool] as const),
    ),
  ];
  const rules = rulesFrom(records, workspace);

  return ({ agent, tool, on_behalf_of, arguments: given = {} }) => {
    const person = personOfCall(rules.agentNamed(agent), on_behalf_of);
    return decide(rules.situationOf({ agent, person }, tool), trialCall(given, Date.now()));
  };
}
