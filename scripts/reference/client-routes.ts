import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import * as approval from '@toolgate/contracts/approval';
import * as audit from '@toolgate/contracts/audit';
import * as billing from '@toolgate/contracts/billing';
import * as config from '@toolgate/contracts/config';
import * as connector from '@toolgate/contracts/connector';
import * as gateway from '@toolgate/contracts/gateway';
import * as guide from '@toolgate/contracts/guide-generator';
import * as policy from '@toolgate/contracts/policy';
import * as trigger from '@toolgate/contracts/trigger';
import * as workspace from '@toolgate/contracts/workspace';
import type { PublicOperation } from '@toolgate/contracts/operation';

const ENTRIES = {
  approval,
  audit,
  billing,
  config,
  connector,
  gateway,
  'guide-generator': guide,
  policy,
  trigger,
  workspace,
};

const aliasOf = (entry: string): string => entry.replace('-', '_');

const importOf = (entry: string): string =>
  `import type * as ${aliasOf(entry)} from '@toolgate/contracts/${entry}';`;

const QUALIFIED_NAMES = new Map<unknown, string>(
  Object.entries(ENTRIES).flatMap(([entry, exported]) =>
    Object.entries(exported).map(([name, value]) => [value, `${aliasOf(entry)}.${name}`] as const),
  ),
);

function rowOf({ name, route, timeoutMs, download }: PublicOperation): string {
  const more = [timeoutMs && `timeoutMs: ${timeoutMs}`, download && 'isDownload: true'];
  const tail = more.some(Boolean) ? `, { ${more.filter(Boolean).join(', ')} }` : '';
  return `  '${name}': ['${route.method}', '${route.path}'${tail}],`;
}

/** The client's table of routes, with which a browser calls operations without their schemas. */
export function clientRoutes(): string {
  const operations = PUBLIC_OPERATIONS.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return [
    '// Written by `npm run reference`.',
    "import type { Route } from '@toolgate/contracts/operation';",
    ...Object.keys(ENTRIES).map(importOf),
    '',
    '// prettier-ignore',
    'export interface Operations {',
    ...operations.map((each) => `  '${each.name}': typeof ${QUALIFIED_NAMES.get(each)};`),
    '}',
    '',
    "type Row = [method: Route['method'], path: string, more?: { timeoutMs?: number; isDownload?: true }];",
    '',
    '// prettier-ignore',
    'export const ROUTES: Record<keyof Operations, Row> = {',
    ...operations.map(rowOf),
    '};',
    '',
  ].join('\n');
}
