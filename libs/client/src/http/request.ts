import { ToolgateError } from '@toolgate/contracts/errors';
import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { Route } from '@toolgate/contracts/operation';

export interface HttpRequest {
  method: Route['method'];
  /** The path with its query. */
  target: string;
  body?: string;
}

const PARAMETER = /\{(\w+)\}/g;

/** A URL folds these away, which would send the request to another route. */
const NOT_A_SEGMENT = ['', '.', '..'];

export function pathParameters({ path }: Pick<Route, 'path'>): string[] {
  return [...path.matchAll(PARAMETER)].map(([, name]) => name as string);
}

function segment(name: string, value: unknown): string {
  const text = String(value ?? '');
  if (NOT_A_SEGMENT.includes(text)) {
    throw new ToolgateError('invalid_request', { why: `${name}: it cannot be "${text}".` });
  }
  return encodeURIComponent(text);
}

export function toRequest(route: Pick<Route, 'method' | 'path'>, input: JsonObject): HttpRequest {
  const { method } = route;
  const path = route.path.replace(PARAMETER, (_, name: string) => segment(name, input[name]));
  const inPath = pathParameters(route);
  const fields = Object.entries(input).filter(
    ([name, value]) => value !== undefined && !inPath.includes(name),
  );
  if (method !== 'GET' && method !== 'DELETE') {
    return { method, target: path, body: stringifyExact(Object.fromEntries(fields)) };
  }
  const query = new URLSearchParams();
  for (const [name, value] of fields) query.set(name, String(value));
  return { method, target: fields.length > 0 ? `${path}?${query}` : path };
}
