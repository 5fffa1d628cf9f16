import type { RecordTable } from '@toolgate/bus';
import { PAID_ENDPOINTS } from '@toolgate/contracts/billing';
import { CONNECTIONS, SIGN_INS, TOOLS, type Tool } from '@toolgate/contracts/connector';
import {
  AUTONOMY,
  CONNECTION_POLICIES,
  PERSONAL_MODES,
  TOOL_SETTINGS,
} from '@toolgate/contracts/policy';
import type { RecordKind } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  CONSENTS,
  FORMER_AGENTS,
  FORMER_CONNECTIONS,
  FORMER_PEOPLE,
  OFFERS,
  PEOPLE,
  TEAMS,
  WORKSPACES,
} from '@toolgate/contracts/workspace';
import { WorkspaceRules } from './workspace-rules';

/** The kinds from which `WorkspaceRules` derives what it keeps. */
const DERIVED_FROM: RecordKind<unknown>[] = [
  WORKSPACES,
  TEAMS,
  CONNECTIONS,
  TOOLS,
  CONNECTION_POLICIES,
  TOOL_SETTINGS,
  PAID_ENDPOINTS,
  AUTONOMY,
  FORMER_AGENTS,
];

export const RULEBOOK_KINDS = [
  ...DERIVED_FROM,
  SIGN_INS,
  OFFERS,
  AGENTS,
  PEOPLE,
  PERSONAL_MODES,
  CONSENTS,
  FORMER_PEOPLE,
  FORMER_CONNECTIONS,
];

/** Every workspace's rules, kept in step with a table of records. */
export class Rulebook {
  private readonly rules = new Map<string, WorkspaceRules>();
  private readonly toolsByName = new Map<string, Map<string, Tool>>();

  constructor(private readonly records: RecordTable) {
    records.watch(TOOLS, ({ workspace, before, after }) => {
      const tools = this.toolsByName.get(workspace) ?? new Map<string, Tool>();
      if (before) tools.delete(before.name);
      if (after) tools.set(after.name, after);
      this.toolsByName.set(workspace, tools);
    });
    for (const kind of DERIVED_FROM) {
      records.watch(kind, ({ workspace }) => this.rules.delete(workspace));
    }
    records.watch(OFFERS, () => this.rules.clear());
  }

  of(workspace: string): WorkspaceRules {
    let rules = this.rules.get(workspace);
    if (rules === undefined) {
      const tools = this.toolsByName.get(workspace) ?? new Map<string, Tool>();
      rules = new WorkspaceRules(this.records, workspace, tools);
      this.rules.set(workspace, rules);
    }
    return rules;
  }
}
