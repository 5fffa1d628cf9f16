import { APPS, isConnectable } from '@toolgate/catalogue';
import type { WaitingCalls } from '@toolgate/contracts/approval';
import type {
  AppSummary,
  CheckedApp,
  Home,
  Overview,
  SelfCheck,
  whoami,
} from '@toolgate/contracts/guide-generator';
import type { ParsedInputOf } from '@toolgate/contracts/operation';
import { fitting, tokensAtMost } from './text/budget';
import { companyOf } from './text/phrases';
import { clip, shortName } from './text/quoting';
import { summarize, summarizeLacked } from './tools/summary';
import { appIn, appPageId } from './view/look-up';
import type { AgentApp, AgentTool, View } from './view/view';

/** Leaves room under 4,000 for a cursor and for the reply's wrapping. */
const MAX_PAGE_TOKENS = 3700;
const MAX_LIST_TOKENS = 400;
const MAX_HOME_APPS_TOKENS = 2400;
const MAX_WHY_LENGTH = 200;

function firstOf<Item>(items: Item[]): { count: number; items: Item[] } {
  return { count: items.length, items: fitting(items, MAX_LIST_TOKENS) };
}

function summaryOf({ id, name, status, has }: AgentApp): AppSummary {
  return { id, name, status, tools: has.length };
}

function overviewOf(view: View, waiting: WaitingCalls | null): Overview {
  const { workspace, agent, people, apps } = view;
  const added = new Set(apps.map(({ entry }) => entry));
  const notAdded = APPS.filter((app) => isConnectable(app) && !added.has(app));
  return {
    acts_for: firstOf(
      people.map(({ id, name = id, role }) => ({ id, name: shortName(name), role })),
    ),
    apps_added: firstOf(apps.map(({ id }) => id)),
    apps_not_added: firstOf(notAdded.map(({ id }) => id)),
    waiting_calls: waiting && { ...waiting, items: fitting(waiting.items, MAX_LIST_TOKENS) },
    email: workspace.email,
    limits: {
      ...agent.limits,
      open_proposals: workspace.approvals.max_pending_per_agent,
      permissions: agent.permissions,
      max_call_micros: view.maxCallMicros,
    },
  };
}

/** A cursor names the first row of its page, so that no change of settings makes it skip any. */
const cursorAt = (app: AgentApp, tool?: AgentTool): string =>
  tool ? `${app.id} ${tool.terms.lacked ? 'lacks' : 'has'} ${tool.name}` : app.id;

function pageOfApps(
  apps: AgentApp[],
  cursor: string,
  tokens: number,
): Pick<SelfCheck, 'apps' | 'next_cursor'> {
  const [firstApp = ''] = cursor.split(' ');
  const page: CheckedApp[] = [];
  let left = tokens;

  for (const app of apps.filter(({ id }) => id >= firstApp)) {
    const { limits, held } = app;
    const checked: CheckedApp = {
      ...summaryOf(app),
      limits,
      awaiting_review: held,
      has: [],
      lacks: [],
    };
    left -= tokensAtMost(checked) + 1;
    if (left < 0) return { apps: page, next_cursor: cursorAt(app) };
    page.push(checked);

    for (const tool of [...app.has, ...app.lacks]) {
      if (cursorAt(app, tool) < cursor) continue;
      const row = tool.terms.lacked ? summarizeLacked(tool) : summarize(tool);
      left -= tokensAtMost(row) + 1;
      if (left < 0) return { apps: page, next_cursor: cursorAt(app, tool) };
      if ('why' in row) checked.lacks.push(row);
      else checked.has.push(row);
    }
  }
  return { apps: page, next_cursor: null };
}

export function selfCheck(
  view: View,
  { app, cursor }: ParsedInputOf<typeof whoami>,
  waiting: WaitingCalls | null,
): SelfCheck {
  const { agent, off } = view;
  const head = {
    action: 'core.agent.whoami',
    company: companyOf(view),
    connection: {
      agent: agent.id,
      name: shortName(agent.name ?? agent.id),
      by: agent.connected_app ? 'sign_in' : 'key',
      level: agent.level,
      off: off && clip(off.why, MAX_WHY_LENGTH),
    },
    ...(cursor ? {} : overviewOf(view, waiting)),
  } as const;
  const apps = app === undefined ? view.apps : [appIn(view, app)];
  return { ...head, ...pageOfApps(apps, cursor ?? '', MAX_PAGE_TOKENS - tokensAtMost(head)) };
}

export function home(view: View, waiting: WaitingCalls | null): Home {
  const apps = view.apps.map((app) => ({
    ...summaryOf(app),
    purpose: app.entry?.purpose,
    page: appPageId(app),
  }));
  return {
    company: companyOf(view),
    app_count: apps.length,
    apps: fitting(apps, MAX_HOME_APPS_TOKENS),
    open_proposals: waiting,
  };
}
