import type { Category } from '@toolgate/contracts/policy';
import type { AgentApp, AgentTool, View } from '../view/view';

const MAX_CHOICES = 3;

/** The apps in these categories. One that the catalogue lacks is matched by its names. */
export function appsFor({ apps }: View, categories: Category[], sign: RegExp): AgentApp[] {
  return apps.filter(({ entry, has }) =>
    entry && entry.category !== 'custom'
      ? categories.includes(entry.category)
      : has.some(({ name }) => sign.test(name)),
  );
}

/** The tools whose names fit the first pattern that any does. */
function choose(apps: AgentApp[], permission: string, patterns: RegExp[]): AgentTool[] {
  const tools = apps.flatMap(({ has }) =>
    has.filter(({ terms }) => terms.permission === permission && !terms.refused_now),
  );
  for (const pattern of patterns) {
    const fitting = tools.filter(({ record }) => pattern.test(record.upstream_name));
    if (fitting.length > 0) return fitting.slice(0, MAX_CHOICES);
  }
  return [];
}

export const reads = (apps: AgentApp[], ...patterns: RegExp[]): AgentTool[] =>
  choose(apps, 'read', patterns);

export const writes = (apps: AgentApp[], ...patterns: RegExp[]): AgentTool[] =>
  choose(apps, 'write', patterns);
