import { keepsFirstAnswer } from '@toolgate/contracts/api';
import { createCall } from '@toolgate/contracts/gateway';
import type { JsonObject } from '@toolgate/contracts/json';
import { takesPreconditions, type PublicOperation } from '@toolgate/contracts/operation';

function header(name: string, description: string, limits: JsonObject = {}): JsonObject {
  return { name, in: 'header', description, schema: { type: 'string', ...limits } };
}

const idempotencyKey = (description: string): JsonObject =>
  header('Idempotency-Key', description, { maxLength: 255 });

const CALL_KEY = idempotencyKey(
  'The same key gives the same call back. With other arguments it gives 409.',
);
const REQUEST_KEY = idempotencyKey(
  'For a day, the same key gives the first answer back. With other input it gives 409.',
);
const IF_MATCH = header('If-Match', 'The `ETag` that you read. If it is stale, the answer is 412.');
const IF_NONE_MATCH = header('If-None-Match', 'With `*`, the answer is 412 if it exists already.');

export const VERSION_HEADERS = {
  ETag: { description: 'The setting’s version, for `If-Match`.', schema: { type: 'string' } },
};

/** The request headers that an operation obeys, as OpenAPI parameters. */
export function headersOf(operation: PublicOperation): JsonObject[] {
  if (operation.name === createCall.name) return [CALL_KEY];
  const headers = keepsFirstAnswer(operation) ? [REQUEST_KEY] : [];
  if (!takesPreconditions(operation)) return headers;
  return [...headers, IF_MATCH, ...(operation.route.method === 'PUT' ? [IF_NONE_MATCH] : [])];
}
