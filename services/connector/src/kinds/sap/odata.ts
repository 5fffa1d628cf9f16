import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';

/** The root of a service and nothing below it, where a function import could stand. */
export const SERVICE_ROOT =
  /^\/sap\/opu\/(odata\/\w+\/\w+(;v=\d+)?|odata4\/\w+\/\w+\/\w+\/\w+\/\w+\/\d{4})\/?$/;

export interface Rows {
  rows: unknown[];
  total?: number;
  /** The server cut the page short. Its link is never followed, as it could lead anywhere. */
  isCut: boolean;
}

/** What differs between the two versions of OData. */
export interface Dialect {
  countOption: Record<string, string>;
  entitySets(serviceDocument: unknown): string[];
  rows(answer: unknown): Rows;
  entity(answer: unknown): unknown;
}

const V2_DATE = /^\/Date\((-?\d{1,15})(?:\+0000)?\)\/$/;

/** Drops V2's bookkeeping and links, and writes its dates as V4 does. */
function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value === 'string') {
    const milliseconds = V2_DATE.exec(value)?.[1];
    return milliseconds === undefined ? value : new Date(Number(milliseconds)).toISOString();
  }
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value)
    .filter(([name, field]) => name !== '__metadata' && !(isJsonObject(field) && field.__deferred))
    .map(([name, field]) => [name, plain(field)]);
  return Object.fromEntries(fields);
}

const V2: Dialect = {
  countOption: { $inlinecount: 'allpages' },
  entitySets: (document) => (document as { d: { EntitySets: string[] } }).d.EntitySets,
  rows(answer) {
    const { d } = answer as { d: { results: unknown[]; __count?: string; __next?: string } };
    const total = d.__count === undefined ? undefined : Number(d.__count);
    return { rows: d.results.map(plain), total, isCut: Boolean(d.__next) };
  },
  entity: (answer) => plain((answer as JsonObject).d),
};

const V4: Dialect = {
  countOption: { $count: 'true' },
  entitySets: (document) =>
    (document as { value: { name: string; kind?: string }[] }).value
      .filter(({ kind = 'EntitySet' }) => kind === 'EntitySet')
      .map(({ name }) => name),
  rows(answer) {
    const page = answer as {
      value: unknown[];
      '@odata.count'?: number;
      '@odata.nextLink'?: string;
    };
    const isCut = Boolean(page['@odata.nextLink']);
    return { rows: page.value, total: page['@odata.count'], isCut };
  },
  entity: (answer) => answer,
};

export function dialectOf(service: string): Dialect {
  return service.startsWith('/sap/opu/odata4/') ? V4 : V2;
}

function literal(text: string): string {
  return `'${encodeURIComponent(text.replaceAll("'", "''"))}'`;
}

/** Whatever a key holds stays inside its quotes, and inside one segment of the path. */
export function keyPredicate(key: string | Record<string, string>): string {
  if (typeof key === 'string') return `(${literal(key)})`;
  const parts = Object.entries(key).map(([field, value]) => `${field}=${literal(value)}`);
  return `(${parts.join(',')})`;
}
