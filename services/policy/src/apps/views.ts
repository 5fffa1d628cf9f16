import type { RecordTable } from '@toolgate/bus';
import { appNamed, APPS, isConnectable, needsPersonalData } from '@toolgate/catalogue';
import {
  accountFor,
  CONNECTIONS,
  isOthers,
  isVisibleTo,
  personalName,
  SIGN_INS,
  signInId,
  type Connection,
} from '@toolgate/contracts/connector';
import type { App, AppView } from '@toolgate/contracts/policy';
import { isNamedIn, type Caller, type Role } from '@toolgate/contracts/primitives';
import { PEOPLE, TEAMS } from '@toolgate/contracts/workspace';
import type { WorkspaceRules } from '../rulebook/workspace-rules';
import { progressOf, type AppFacts } from './state';

export type Card = Omit<AppView, 'calls'>;

const noTools = (): AppFacts['tools'] => ({ reads: 0, changes: 0, held: 0 });

function summaryOf({ records, tasks, tools, ...summary }: App): AppView['app'] {
  return summary;
}

/** The catalogue merged with a workspace's connections, as one person sees them. */
export class AppCards {
  private readonly tools = new Map<string, AppFacts['tools']>();
  private readonly teams = new Map<string, Set<string>>();
  private readonly role: Role;

  constructor(
    private readonly records: RecordTable,
    private readonly rules: WorkspaceRules,
    private readonly caller: Caller,
    private readonly now: number,
  ) {
    this.role = caller.role ?? 'member';
    for (const { connection, isHeld, isWhitelisted, permission } of rules.tools()) {
      const counts = this.tools.get(connection.id) ?? noTools();
      if (isHeld) counts.held += 1;
      else if (isWhitelisted) counts[permission === 'read' ? 'reads' : 'changes'] += 1;
      this.tools.set(connection.id, counts);
    }
    for (const { id, needs } of records.list(TEAMS, caller.workspace).values()) {
      for (const { connection } of needs) {
        this.teams.set(connection, (this.teams.get(connection) ?? new Set<string>()).add(id));
      }
    }
  }

  all(): Card[] {
    const connections = [...this.records.list(CONNECTIONS, this.caller.workspace).values()];
    const shared = connections.filter(({ personal_to }) => personal_to === undefined);
    const [ids, apps] = [shared.map(({ id }) => id), shared.map(({ app }) => app)];
    const offered = APPS.filter((app) => isConnectable(app) && !apps.includes(app.id));
    const unconnected = new Set([...offered.map(({ id }) => id), ...this.teams.keys()]);
    return [
      ...connections
        .filter((connection) => isVisibleTo(connection, this.caller))
        .map((connection) => this.connected(connection)),
      ...[...unconnected].filter((id) => !ids.includes(id)).map((id) => this.unconnected(id)),
    ];
  }

  private connected(connection: Connection): Card {
    const { id, badge, host, personal_to } = connection;
    const { caller, rules } = this;
    const app = appNamed(connection.app);
    const policy = rules.policyOf(id);
    const locked = rules.planLockReasonOf(id);
    const isPersonal = personal_to !== undefined;
    const facts: AppFacts = {
      connection,
      role: isPersonal ? 'owner' : this.role,
      locked,
      isInScope: this.role !== 'member' || !policy.people || isNamedIn(policy.people, caller),
      signIn: this.signInTo(connection),
      lacksConsent: !isPersonal && !!app && needsPersonalData(app) && !policy.allow_personal_data,
      tools: this.tools.get(id) ?? noTools(),
    };
    const progress = progressOf(facts, this.now);
    const card = { id, connected: true, badge, host, personal_to, locked, teams: this.teamsOf(id) };
    if (isOthers(connection, caller)) {
      const person = this.records.get(PEOPLE, caller.workspace, personal_to as string);
      return { ...card, name: personalName(connection, person), state: progress.state };
    }
    // A recipe for any service would give all of its connections the same name.
    const name = connection.name ?? (app && app.category !== 'custom' ? app.name : id);
    return { ...card, name, app: app && summaryOf(app), ...progress };
  }

  /** An app of the catalogue, or whatever else a team needs. */
  private unconnected(id: string): Card {
    const app = appNamed(id);
    const locked = this.rules.planLockReasonFor(app?.requires ?? []);
    const facts = { role: this.role, locked, isInScope: true, lacksConsent: false };
    return {
      id,
      name: app?.name ?? id,
      connected: false,
      app: app && summaryOf(app),
      badge: app?.badge ?? 'not_verified',
      locked,
      teams: this.teamsOf(id),
      ...progressOf({ ...facts, tools: noTools() }, this.now),
    };
  }

  private signInTo(connection: Connection): AppFacts['signIn'] {
    const account = accountFor(connection, connection.personal_to ?? this.caller.id);
    if (account === undefined) return undefined;
    const signIn = this.records.get(
      SIGN_INS,
      this.caller.workspace,
      signInId(connection.id, account),
    );
    if (signIn === undefined) return 'missing';
    return signIn.status === 'active' ? 'linked' : 'expired';
  }

  private teamsOf(id: string): string[] {
    return [...(this.teams.get(id) ?? [])];
  }
}
