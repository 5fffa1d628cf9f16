import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import type { PublicOperation } from '@toolgate/contracts/operation';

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
    '',
    "export type Row = [method: Route['method'], path: string, more?: { timeoutMs?: number; isDownload?: true }];",
    '',
    '// prettier-ignore',
    'export const ROUTES = {',
    ...operations.map(rowOf),
    '} satisfies Record<string, Row>;',
    '',
  ].join('\n');
}
