import type { PaidEndpoint } from '@toolgate/contracts/billing';
import type { Target } from '@toolgate/contracts/calls';
import { isHeld, type Connection, type Tool } from '@toolgate/contracts/connector';
import type {
  ConnectionPolicy,
  AutonomyGrant,
  Rule,
  ToolSetting,
} from '@toolgate/contracts/policy';
import type { EmailKind, Mode, Permission, RateLimits, Risk } from '@toolgate/contracts/primitives';
import { limitsOf, staysInside } from './internal-connections';

interface ToolSources {
  tool: Tool;
  connection: Connection;
  policy: ConnectionPolicy;
  /** The whitelist's entries for `*` and for this tool. */
  everyTool?: ToolSetting;
  named?: ToolSetting;
  /** The installed teams that need it. */
  teams: string[];
  /** The plan or module that the connection lacks. */
  planLockReason?: string;
  /** Set for a tool of Monid's. */
  paid?: PaidEndpoint;
  /** Earned autonomy, by agent. */
  grants?: ReadonlyMap<string, AutonomyGrant>;
}

/** A tool with every setting that bears on it worked out, once, ahead of its calls. */
export interface GovernedTool {
  tool: Tool;
  connection: Connection;
  policy: ConnectionPolicy;
  /** Its whitelist entry over that of `*`. A field that needs no working out is read from here. */
  setting: ToolSetting;
  target: Target;
  paid?: PaidEndpoint;
  grants?: ToolSources['grants'];
  isWhitelisted: boolean;
  isHeld: boolean;
  isMarkedUnavailable: boolean;
  /** Why it cannot be used yet. */
  locked?: string;
  teams: string[];
  mode: Mode;
  permission: Permission;
  risks: Risk[];
  emailKind?: EmailKind;
  approvers?: string[];
  rules: Rule[];
  /** Those of `rules` that do not come from the entry for `*`. */
  ownRules: Rule[];
  limits: RateLimits;
  /** Where a field of the whitelist entry comes from, as a path in the configuration. */
  settingOf(field: keyof ToolSetting): string;
}

/** Whether an entry turns its tools on or off, if it does either. */
export function listingOf(entry: ToolSetting | undefined): boolean | undefined {
  if (entry === undefined) return undefined;
  return entry.enabled ?? (entry.settings_only ? undefined : true);
}

function risksOf(tool: Tool, setting: ToolSetting): Risk[] {
  // The proposed risks assumed that it changes something, so they go if an owner says it only reads.
  const isCorrectedToRead = setting.permission === 'read' && tool.permission !== 'read';
  const risks = setting.risks ?? (isCorrectedToRead ? [] : tool.risks);
  return [...new Set([...risks, ...tool.fixed_risks])];
}

export function governTool(sources: ToolSources): GovernedTool {
  const { tool, connection, policy, everyTool, named, teams, planLockReason, paid } = sources;
  const setting: ToolSetting = { ...everyTool, ...named };
  // No setting can open a paid endpoint to other agents, or make it anything but spending.
  if (paid) Object.assign(setting, { agents: paid.agents, permission: 'spending' });
  const byEveryTool = listingOf(everyTool);
  const isCovered = byEveryTool && tool.starts_off !== undefined ? undefined : byEveryTool;
  const isListed =
    listingOf(named) ??
    isCovered ??
    (paid !== undefined || teams.length > 0 || staysInside(connection));
  const permission = setting.permission ?? tool.permission;
  const risks = risksOf(tool, setting);
  const isMarkedUnavailable = setting.available === false;

  return {
    tool,
    connection,
    policy,
    setting,
    target: {
      connection: connection.id,
      badge: connection.badge,
      upstream_name: tool.upstream_name,
      fingerprint: tool.fingerprint,
      permission,
      worker_group: connection.worker_group,
    },
    paid,
    grants: sources.grants,
    isWhitelisted: isListed && tool.offered,
    isHeld: isHeld(tool),
    isMarkedUnavailable,
    locked: isMarkedUnavailable ? 'It is marked as not available yet.' : planLockReason,
    teams,
    mode: setting.mode ?? 'allow',
    permission,
    risks,
    emailKind: setting.email_kind === 'none' ? undefined : (setting.email_kind ?? tool.email_kind),
    approvers:
      setting.approvers ??
      (risks.includes('social_post') ? [connection.personal_to ?? 'owner'] : undefined),
    rules: [...(everyTool?.rules ?? []), ...(named?.rules ?? [])],
    ownRules: named?.rules ?? [],
    limits: limitsOf(connection, policy.limits),
    settingOf: (field) => {
      const isFromEveryTool = named?.[field] === undefined && everyTool?.[field] !== undefined;
      return `connections.${connection.id}.tools.${isFromEveryTool ? '*' : tool.upstream_name}.${field}`;
    },
  };
}
