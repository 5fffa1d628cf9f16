import type { RecordTable } from '@toolgate/bus';
import { appNamed } from '@toolgate/catalogue';
import { BILLING_SETTINGS, BillingSettings, MONID } from '@toolgate/contracts/billing';
import { CONNECTIONS, isHeld, toolId, TOOLS } from '@toolgate/contracts/connector';
import { found, type Problem } from '@toolgate/contracts/errors';
import {
  assessAgent,
  CONNECTION_POLICIES,
  type AgentAccess,
  type AppAccess,
} from '@toolgate/contracts/policy';
import { toMicros, type Caller } from '@toolgate/contracts/primitives';
import { AGENTS, PEOPLE, WORKSPACES } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { LRUCache } from 'lru-cache';
import { shortName } from '../text/quoting';
import type { AgentApp, AgentTool, AppTools, View } from './view';

/** With Toolgate's own tools, this stays under the 128 past which some clients fail. */
const DEFAULT_MAX_LISTED_TOOLS = 100;

export const VIEW_KINDS = [
  WORKSPACES,
  PEOPLE,
  AGENTS,
  CONNECTIONS,
  CONNECTION_POLICIES,
  TOOLS,
  BILLING_SETTINGS,
];

const MAX_REMEMBERED_TOOLS = 1_000_000;
const LEAST_SIZE = 100;

/** Policy's answer on what the agent may use, joined with the tools' definitions. */
interface Toolbox {
  digest: string;
  off?: Problem;
  apps: AppTools[];
  tools: AgentTool[];
}

const countOf = (apps: AppTools[]): number =>
  apps.reduce((sum, { has, lacks }) => sum + has.length + lacks.length, 0);

function joinApp(records: RecordTable, workspace: string, { groups, ...app }: AppAccess): AppTools {
  const tools = groups.flatMap(({ terms, upstream_names }) =>
    upstream_names.flatMap((name) => {
      const record = records.get(TOOLS, workspace, toolId(app.id, name));
      // Its server may have changed it since policy answered.
      return record && !isHeld(record) ? { name: record.name, record, terms } : [];
    }),
  );
  tools.sort((left, right) => (left.name < right.name ? -1 : 1));
  const has = tools.filter(({ terms }) => !terms.lacked);
  return { ...app, has, lacks: tools.filter(({ terms }) => terms.lacked) };
}

function namedIn({ apps }: AgentAccess): number {
  return apps
    .flatMap(({ groups }) => groups)
    .reduce((sum, each) => sum + each.upstream_names.length, 0);
}

/** Asks policy for every view, and does the work again only when its answer has changed. */
export class Views {
  private readonly toolboxes = new LRUCache<string, Toolbox>({
    maxSize: MAX_REMEMBERED_TOOLS,
    sizeCalculation: ({ apps }) => countOf(apps) + LEAST_SIZE,
  });

  constructor(private readonly context: ServiceContext) {}

  /** `viewer` is the agent itself, or a person who looks at its guide. */
  async of(viewer: Caller, id: string = viewer.id): Promise<View> {
    const { models } = this.context;
    const { off, apps, tools } = await this.toolboxOf(viewer, id);
    const workspace = found(
      models.get(WORKSPACES, viewer.workspace, viewer.workspace),
      'workspace',
    );
    const agent = found(models.get(AGENTS, workspace.id, id), `agent "${id}"`);
    const billing = models.get(BILLING_SETTINGS, workspace.id, MONID) ?? BillingSettings.parse({});
    const canSpend = apps.some((app) => app.id === MONID && app.has.length > 0);
    return {
      workspace,
      agent,
      people: agent.acts_for.flatMap((person) => models.get(PEOPLE, workspace.id, person) ?? []),
      off,
      apps: apps.flatMap((app) => this.withSettings(workspace.id, app, Date.now()) ?? []),
      tools,
      isSearchMode: tools.length > (workspace.max_listed_tools ?? DEFAULT_MAX_LISTED_TOOLS),
      maxCallMicros: canSpend ? toMicros(billing.max_call_usd) : undefined,
    };
  }

  private async toolboxOf(viewer: Caller, id: string): Promise<Toolbox> {
    const { ask, models } = this.context;
    const key = `${viewer.workspace} ${id} ${viewer.kind} ${viewer.id}`;
    const known = this.toolboxes.get(key);
    const { digest, sequence, access } = await ask(assessAgent, viewer, {
      id,
      known_digest: known?.digest,
    });
    if (access === undefined) return known as Toolbox;

    if (!models.isCurrent(sequence)) await models.confirm();
    const apps = access.apps.map((app) => joinApp(models, viewer.workspace, app));
    const toolbox = { digest, off: access.off, apps, tools: apps.flatMap(({ has }) => has) };
    if (countOf(apps) === namedIn(access)) this.toolboxes.set(key, toolbox);
    return toolbox;
  }

  private withSettings(workspace: string, app: AppTools, now: number): AgentApp | undefined {
    const { models } = this.context;
    const connection = models.get(CONNECTIONS, workspace, app.id);
    if (connection === undefined) return undefined;
    const entry = appNamed(connection.app);
    const isPaused = Date.parse(connection.paused_until ?? '') > now;
    return {
      ...app,
      name: shortName(connection.name ?? entry?.name ?? app.id),
      status: isPaused ? 'paused' : connection.status,
      entry,
      personalTo: connection.personal_to,
      instructions: models.get(CONNECTION_POLICIES, workspace, app.id)?.instructions,
      timeoutSeconds: connection.timeout_seconds,
    };
  }
}
