import type { RecordTable } from '@toolgate/bus';
import { CONNECTIONS, isOthers } from '@toolgate/contracts/connector';
import {
  AUTONOMY,
  autonomyId,
  PERSONAL_MODES,
  type AgentAccess,
  type AppAccess,
  type Terms,
} from '@toolgate/contracts/policy';
import { addTo, type Caller } from '@toolgate/contracts/primitives';
import type { Agent } from '@toolgate/contracts/workspace';
import { sha256 } from '@toolgate/service';
import { AUTONOMY_END_WORDS } from '../autonomy/ending';
import { hasAccess } from '../decision/access';
import { forbiddenFields } from '../decision/call-checks';
import { waitsForLevel } from '../decision/earned';
import { listHas } from '../decision/list-has';
import { trialCall, type Situation } from '../decision/situation';
import type { GovernedTool } from '../rulebook/governed-tool';
import { reachOf } from '../rulebook/reach';
import type { WorkspaceRules } from '../rulebook/workspace-rules';
import { refusalIn, termsOf, termsOfLacked } from './terms';

export interface Assessment {
  access: AgentAccess;
  digest: string;
  toolCount: number;
  /** When the first pause ends, which no change of settings will announce. */
  validUntil: number;
}

interface Inquiry {
  records: RecordTable;
  rules: WorkspaceRules;
  agent: Agent;
  /** The agent itself, or a person, who is not shown other people's own connections. */
  viewer: Caller;
  now: number;
}

const CALL_WITH_PERSONAL_DATA = trialCall({ to: 'someone@example.com' }, 0);

function termsFor({ records, rules, agent, now }: Inquiry): (tool: GovernedTool) => Terms {
  const reached = new Map(reachOf(rules, agent).map((situation) => [situation.tool, situation]));
  const tighteners = new Map<string, string[]>();
  for (const { tool, person } of records.list(PERSONAL_MODES, rules.workspaceId).values()) {
    addTo(tighteners, tool, person);
  }

  return (tool) => {
    const { personal_to } = tool.connection;
    const situationFor = (person?: string): Situation =>
      rules.situationOf({ agent: agent.id, person }, tool.tool.name);
    const situation = reached.get(tool);
    if (!situation) return termsOfLacked(tool, situationFor(personal_to ?? agent.acts_for[0]), now);
    const { name } = tool.tool;
    const isForOne = agent.acts_for.length <= 1 || personal_to;
    const tightened = isForOne
      ? undefined
      : (tighteners.get(name) ?? []).map(situationFor).filter(hasAccess);
    const terms = termsOf(situation, tightened, now);
    const { ended } =
      records.get(AUTONOMY, rules.workspaceId, autonomyId({ agent: agent.id, tool: name })) ?? {};
    // An end by removal is not shown, since it may have been an earlier agent of this id.
    if (!ended || ended.cause === 'removed' || !waitsForLevel(situation)) return terms;
    return { ...terms, no_longer_earned: AUTONOMY_END_WORDS[ended.cause] };
  };
}

/** Most of an app's tools share their terms, so those are said once. */
function assessApp(
  id: string,
  tools: GovernedTool[],
  termsOfTool: (tool: GovernedTool) => Terms,
): AppAccess {
  const groups = new Map<string, AppAccess['groups'][number]>();
  const accepted = tools.filter(({ isHeld }) => !isHeld);
  for (const tool of accepted) {
    const terms = termsOfTool(tool);
    const key = JSON.stringify(terms);
    const group = groups.get(key) ?? { terms, upstream_names: [] };
    group.upstream_names.push(tool.tool.upstream_name);
    groups.set(key, group);
  }
  const [tool] = tools;
  return {
    id,
    limits: tool?.limits,
    takes_personal_data: forbiddenFields({ tool }, CALL_WITH_PERSONAL_DATA).length === 0,
    held: tools.length - accepted.length,
    groups: [...groups.values()],
  };
}

/** What an agent has and lacks in each app, by the very checks that decide its calls. */
export function assess(inquiry: Inquiry): Assessment {
  const { records, rules, agent, viewer, now } = inquiry;
  const connections = [...records.list(CONNECTIONS, rules.workspaceId).values()]
    .filter(({ personal_to: person }) => person === undefined || listHas(agent.acts_for, person))
    .filter((connection) => !isOthers(connection, viewer))
    .sort((left, right) => (left.id < right.id ? -1 : 1));
  // Replicas may hold the tools in different orders, and must agree on the digest.
  const tools = rules.tools().sort((left, right) => (left.tool.name < right.tool.name ? -1 : 1));
  const byConnection = new Map<string, GovernedTool[]>();
  for (const tool of tools) addTo(byConnection, tool.connection.id, tool);

  const termsOfTool = termsFor(inquiry);
  const refusal = refusalIn(rules.situationOf({ agent: agent.id }, ''), now);
  const access = {
    off: refusal?.code === 'agent_off' ? refusal : undefined,
    apps: connections.map(({ id }) => assessApp(id, byConnection.get(id) ?? [], termsOfTool)),
  };
  const pauseEnds = connections.map(({ paused_until }) => Date.parse(paused_until ?? ''));
  return {
    access,
    digest: sha256(JSON.stringify(access) + tools.map(({ tool }) => tool.fingerprint).join()),
    toolCount: tools.length,
    validUntil: Math.min(...pauseEnds.filter((end) => end > now)),
  };
}
