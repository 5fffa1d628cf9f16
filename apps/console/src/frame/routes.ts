import {
  Activity,
  Blocks,
  Bot,
  Coins,
  Inbox,
  KeyRound,
  Link2,
  ScrollText,
  Settings,
  Workflow,
  type LucideIcon,
} from 'lucide-react';
import { lazy, type ComponentType } from 'react';

export interface Screen {
  path: string;
  View: ComponentType;
  /** Its entry in the sidebar, if it has one. */
  nav?: { group: (typeof GROUPS)[number]; label: string; icon: LucideIcon };
  adminsOnly?: boolean;
}

export const GROUPS = ['Work', 'Connect', 'Workspace'] as const;

// prettier-ignore
export const SCREENS: Screen[] = [
  { path: '/', View: lazy(() => import('../screens/home')) },
  { path: '/approvals', View: lazy(() => import('../screens/approvals/queue')), nav: { group: 'Work', label: 'Approvals', icon: Inbox } },
  { path: '/approvals/:id', View: lazy(() => import('../screens/approvals/one')) },
  { path: '/agents', View: lazy(() => import('../screens/agents/list')), nav: { group: 'Work', label: 'Agents', icon: Bot } },
  { path: '/agents/:id', View: lazy(() => import('../screens/agents/one')) },
  { path: '/activity', View: lazy(() => import('../screens/activity/list')), nav: { group: 'Work', label: 'Activity', icon: Activity } },
  { path: '/activity/:id', View: lazy(() => import('../screens/activity/one')) },
  { path: '/automation', View: lazy(() => import('../screens/automation/automation')), nav: { group: 'Work', label: 'Triggers and workflows', icon: Workflow } },
  { path: '/automation/triggers/:id', View: lazy(() => import('../screens/automation/trigger')), adminsOnly: true },
  { path: '/automation/workflows/:id', View: lazy(() => import('../screens/automation/workflow')) },
  { path: '/integrations', View: lazy(() => import('../screens/integrations/integrations')), nav: { group: 'Connect', label: 'Integrations', icon: Blocks } },
  { path: '/integrations/:id', View: lazy(() => import('../screens/connection/connection-screen')) },
  { path: '/signed-in-at-vendor', View: lazy(() => import('../screens/integrations/vendor-sign-in')) },
  { path: '/my-apps', View: lazy(() => import('../screens/my-apps/my-apps')), nav: { group: 'Connect', label: 'My connected apps', icon: Link2 } },
  { path: '/monid', View: lazy(() => import('../screens/monid/monid')), nav: { group: 'Connect', label: 'Monid', icon: Coins } },
  { path: '/secrets', View: lazy(() => import('../screens/secrets/secrets')), nav: { group: 'Connect', label: 'Provider Secrets', icon: KeyRound }, adminsOnly: true },
  { path: '/audit', View: lazy(() => import('../screens/activity/audit')), nav: { group: 'Workspace', label: 'Audit log', icon: ScrollText }, adminsOnly: true },
  { path: '/settings', View: lazy(() => import('../screens/settings/settings')), nav: { group: 'Workspace', label: 'Settings', icon: Settings } },
  { path: '/account', View: lazy(() => import('../screens/account')) },
];
