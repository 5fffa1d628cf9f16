// Built to dist/quick/command.cjs.
import {
  createProgramFor,
  runAndExit,
  type FindFaults,
  type OperationRow,
} from '@toolgate/cli/quick';
import { stringifyExact } from '@toolgate/contracts/json';
import type * as Schemas from './schemas';

export function run(
  name: string,
  rows: OperationRow[],
  loadSchemas: () => typeof Schemas,
): Promise<never> {
  // The input goes as text, since each bundle has its own class for exact numbers.
  const findFaults: FindFaults = (operation, input) =>
    loadSchemas().findFaultsInJson(operation, stringifyExact(input));
  return runAndExit(createProgramFor(name, rows, findFaults));
}
