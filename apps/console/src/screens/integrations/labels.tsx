import type { AppView, Category } from '@toolgate/contracts/policy';
import type { Badge as BadgeName } from '@toolgate/contracts/primitives';
import type { ReactNode } from 'react';
import { Badge, StatusChip, type Status } from '../../ui';

const STATES: Record<AppView['state'], Status> = {
  read_write: ['Read/Write', 'green'],
  read_only: ['Read-only', 'amber'],
  setup_required: ['Setup required', 'blue'],
  not_enabled: ['Not enabled', 'neutral'],
  failed: ['Failed', 'red'],
};

const BADGES: Record<BadgeName, Status> = {
  official: ['Official', 'neutral'],
  third_party: ['Third party', 'amber'],
  not_verified: ['Not verified', 'amber'],
};

export const CATEGORIES: Record<Category, string> = {
  advertising: 'Advertising',
  ai_model: 'AI models',
  automation: 'Automation',
  calendar: 'Calendar',
  chat: 'Chat',
  code: 'Code',
  crm: 'CRM',
  custom: 'Custom',
  database: 'Databases',
  design: 'Design',
  documents: 'Documents',
  erp: 'ERP',
  helpdesk: 'Helpdesk',
  infrastructure: 'Infrastructure',
  mail: 'Mail',
  monitoring: 'Monitoring',
  payments: 'Payments',
  search: 'Search',
  tracker: 'Issue trackers',
};

export function StateChip({ state }: Pick<AppView, 'state'>): ReactNode {
  return <StatusChip status={STATES[state]} />;
}

export function AppBadge({ badge }: Pick<AppView, 'badge'>): ReactNode {
  const [words, tone] = BADGES[badge];
  return <Badge tone={tone}>{words}</Badge>;
}

export function connectionPath(id: string, tab?: string): string {
  return `/integrations/${id}${tab ? `?tab=${tab}` : ''}`;
}
