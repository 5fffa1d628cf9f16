// Built to dist/quick/schemas.cjs, from which the build writes operations.json.
import { findFaults } from '@toolgate/cli/table';
import type { OperationName } from '@toolgate/client';
import { parseExact, type JsonObject } from '@toolgate/contracts/json';

export { operationRows } from '@toolgate/cli/table';

export function findFaultsInJson(name: OperationName, json: string): ReturnType<typeof findFaults> {
  return findFaults(name, parseExact(json) as JsonObject);
}
