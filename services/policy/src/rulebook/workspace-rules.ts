import type { RecordTable } from '@toolgate/bus';
import { appNamed } from '@toolgate/catalogue';
import { isPaid, MONID, paidEndpointOf } from '@toolgate/contracts/billing';
import {
  CONNECTIONS,
  SIGN_INS,
  signInId,
  toolId,
  TOOLS,
  type Connection,
  type Tool,
} from '@toolgate/contracts/connector';
import {
  AUTONOMY,
  CONNECTION_POLICIES,
  ConnectionPolicy,
  EVERY_TOOL,
  PERSONAL_MODES,
  TOOL_SETTINGS,
  type AutonomyGrant,
} from '@toolgate/contracts/policy';
import { addTo, DEPLOYMENT, type Mode } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  consentId,
  CONSENTS,
  FORMER_AGENTS,
  OFFERS,
  OFFERS_ID,
  PEOPLE,
  removedAt,
  TEAMS,
  usesOwnAccount,
  WORKSPACES,
  type Agent,
  type Person,
  type Team,
} from '@toolgate/contracts/workspace';
import { listHas } from '../decision/list-has';
import type { Situation } from '../decision/situation';
import { governTool, listingOf, type GovernedTool } from './governed-tool';
import { planLockReason } from './plan-lock';

const DEFAULT_POLICY = ConnectionPolicy.parse({});

interface CallParties {
  agent: string;
  person?: string;
}

/** One workspace's settings, arranged so that a call is looked up in constant time. */
export class WorkspaceRules {
  private readonly governed = new Map<Tool, GovernedTool | undefined>();
  private readonly lackedByTeam = new Map<string, string[]>();
  private readonly teamsByTool = new Map<string, string[]>();
  private readonly grantsByTool = new Map<string, Map<string, AutonomyGrant>>();

  /** It is thrown away whenever a setting that it has worked with changes. */
  constructor(
    private readonly records: RecordTable,
    readonly workspaceId: string,
    private readonly toolsByName: ReadonlyMap<string, Tool>,
  ) {
    for (const { agent, tool, grant } of records.list(AUTONOMY, workspaceId).values()) {
      const since = removedAt(records, FORMER_AGENTS, workspaceId, agent);
      if (grant && Date.parse(grant.at) > since) {
        this.grantsByTool.set(tool, (this.grantsByTool.get(tool) ?? new Map()).set(agent, grant));
      }
    }
    for (const team of records.list(TEAMS, workspaceId).values()) {
      const declared = [...new Set(team.paid_tools)].map((name) => toolId(MONID, name));
      for (const id of [...neededBy(team), ...declared]) addTo(this.teamsByTool, id, team.id);
    }
  }

  situationOf(caller: CallParties, toolName: string): Situation {
    const { records, workspaceId } = this;
    const agent = records.get(AGENTS, workspaceId, caller.agent);
    const personId = caller.person;
    const named = this.toolNamed(toolName);
    const tool = named && this.existsFor(named.connection, caller) ? named : undefined;
    return {
      workspace: records.get(WORKSPACES, workspaceId, workspaceId),
      agent,
      teamLacks: agent?.team === undefined ? [] : this.lackedBy(agent.team),
      personId,
      person: personId === undefined ? undefined : this.personNamed(personId),
      personalMode: this.personalMode(personId, toolName),
      tool,
      signInOf:
        tool?.connection.sign_in &&
        ((account) => records.get(SIGN_INS, workspaceId, signInId(tool.connection.id, account))),
      consent:
        personId !== undefined && tool && usesOwnAccount(tool.connection)
          ? records.get(CONSENTS, workspaceId, consentId({ agent: caller.agent, person: personId }))
          : undefined,
      unreadConnection: tool ? undefined : this.unreadConnectionOf(toolName, caller),
      isUnofferedEndpoint: !tool?.tool.offered && this.namesPaidEndpoint(toolName),
    };
  }

  agentNamed(id: string): Agent | undefined {
    return this.records.get(AGENTS, this.workspaceId, id);
  }

  personNamed(id: string): Person | undefined {
    return this.records.get(PEOPLE, this.workspaceId, id);
  }

  toolNamed(name: string): GovernedTool | undefined {
    const tool = this.toolsByName.get(name);
    return tool && this.govern(tool);
  }

  /** Every tool that a connected server offers, on the whitelist or not. */
  tools(): GovernedTool[] {
    return [...this.toolsByName.values()]
      .filter(({ offered }) => offered)
      .flatMap((tool) => this.govern(tool) ?? []);
  }

  policyOf(connection: string): ConnectionPolicy {
    const { records, workspaceId } = this;
    const policy = records.get(CONNECTION_POLICIES, workspaceId, connection) ?? DEFAULT_POLICY;
    const isShared = records.get(CONNECTIONS, workspaceId, connection)?.personal_to === undefined;
    return isShared ? policy : { ...policy, allow_personal_data: false };
  }

  planLockReasonOf(connection: string): string | undefined {
    const app = appNamed(this.records.get(CONNECTIONS, this.workspaceId, connection)?.app);
    return this.planLockReasonFor([
      ...this.policyOf(connection).requires,
      ...(app?.requires ?? []),
    ]);
  }

  planLockReasonFor(requires: string[]): string | undefined {
    const { records, workspaceId } = this;
    return planLockReason(
      requires,
      records.get(OFFERS, DEPLOYMENT, OFFERS_ID),
      records.get(WORKSPACES, workspaceId, workspaceId),
    );
  }

  /** The tools that a team needs and that are not connected, as `<connection>/<tool>`. */
  lackedBy(teamId: string): string[] {
    let lacked = this.lackedByTeam.get(teamId);
    if (lacked === undefined) {
      const team = this.records.get(TEAMS, this.workspaceId, teamId);
      lacked = team ? neededBy(team).filter((id) => !this.isConnected(id)) : ['its declaration'];
      this.lackedByTeam.set(teamId, lacked);
    }
    return lacked;
  }

  /** A personal connection exists only for an agent that is acting for its person. */
  private existsFor({ personal_to }: Connection, { agent, person }: CallParties): boolean {
    if (personal_to === undefined) return true;
    const actsFor = this.records.get(AGENTS, this.workspaceId, agent)?.acts_for;
    return person === personal_to && actsFor !== undefined && listHas(actsFor, person);
  }

  private isConnected(id: string): boolean {
    const tool = this.records.get(TOOLS, this.workspaceId, id);
    const governed = tool?.accepted_fingerprint === undefined ? undefined : this.govern(tool);
    return governed?.isWhitelisted === true && governed.connection.personal_to === undefined;
  }

  private personalMode(person: string | undefined, toolName: string): Mode | undefined {
    const modes = this.records.list(PERSONAL_MODES, this.workspaceId);
    if (person === undefined || modes.size === 0) return undefined;
    return modes.get(`${person}/${toolName}`)?.mode;
  }

  private namesPaidEndpoint(toolName: string): boolean {
    const [connection, ...rest] = toolName.split('__');
    const { records, workspaceId } = this;
    return connection === MONID && !!paidEndpointOf(records, workspaceId, rest.join('__'));
  }

  /** A server that has never answered has listed no tools, though the whitelist may name them. */
  private unreadConnectionOf(toolName: string, caller: CallParties): Connection | undefined {
    const { records, workspaceId } = this;
    const [id = '', ...rest] = toolName.split('__');
    const connection = records.get(CONNECTIONS, workspaceId, id);
    if (connection === undefined || connection.reviewed) return undefined;
    if (!this.existsFor(connection, caller)) return undefined;
    const [named, everyTool] = [rest.join('__'), EVERY_TOOL].map((name) =>
      listingOf(records.get(TOOL_SETTINGS, workspaceId, toolId(id, name))),
    );
    return (named ?? everyTool ?? this.namesPaidEndpoint(toolName)) ? connection : undefined;
  }

  private govern(tool: Tool): GovernedTool | undefined {
    if (!this.governed.has(tool)) this.governed.set(tool, this.workOut(tool));
    return this.governed.get(tool);
  }

  private workOut(tool: Tool): GovernedTool | undefined {
    const { records, workspaceId } = this;
    const connection = records.get(CONNECTIONS, workspaceId, tool.connection);
    if (connection === undefined) return undefined;
    const id = toolId(connection.id, tool.upstream_name);
    const paid = isPaid(tool)
      ? paidEndpointOf(records, workspaceId, tool.upstream_name)
      : undefined;
    if (isPaid(tool) && paid === undefined) return undefined;
    return governTool({
      paid,
      grants: this.grantsByTool.get(tool.name),
      tool,
      connection,
      policy: this.policyOf(connection.id),
      everyTool: records.get(TOOL_SETTINGS, workspaceId, toolId(connection.id, EVERY_TOOL)),
      named: records.get(TOOL_SETTINGS, workspaceId, id),
      teams: connection.personal_to === undefined ? (this.teamsByTool.get(id) ?? []) : [],
      planLockReason: this.planLockReasonOf(connection.id),
    });
  }
}

function neededBy({ needs }: Team): string[] {
  const ids = needs.flatMap(({ connection, tools }) =>
    tools.map((name) => toolId(connection, name)),
  );
  return [...new Set(ids)];
}
