import { OPERATION_ENTRIES, PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import type { PublicOperation } from '@toolgate/contracts/operation';

const aliasOf = (entry: string): string => entry.replace('-', '_');

const importOf = (entry: string): string =>
  `import type * as ${aliasOf(entry)} from '@toolgate/contracts/${entry}';`;

const QUALIFIED_NAMES = new Map<unknown, string>(
  Object.entries(OPERATION_ENTRIES).flatMap(([entry, exported]) =>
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
    ...Object.keys(OPERATION_ENTRIES).map(importOf),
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
