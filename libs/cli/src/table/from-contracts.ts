import type { OperationName } from '@toolgate/client';
import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import {
  isVersioned,
  takesPreconditions,
  type PublicOperation,
} from '@toolgate/contracts/operation';
import { replyFormOf } from '../output/reply-form';
import { faultsIn, plainWords } from '../schema-faults';
import { jsonSchemaOf } from '../shape-of';
import { plainFieldsOf } from './plain-fields';
import type { FindFaults, OperationRow } from './table';

function toRow(operation: PublicOperation): OperationRow {
  return {
    name: operation.name as OperationName,
    summary: operation.summary,
    route: operation.route,
    input: jsonSchemaOf(operation.input),
    plainFields: plainFieldsOf(operation.input),
    isDownload: operation.download !== undefined,
    isVersioned: isVersioned(operation),
    takesPreconditions: takesPreconditions(operation),
    replyForm: replyFormOf(operation),
  };
}

export function operationRows(): OperationRow[] {
  return PUBLIC_OPERATIONS.map(toRow);
}

export const findFaults: FindFaults = (name, input) => {
  const operation = PUBLIC_OPERATIONS.find((each) => each.name === name) as PublicOperation;
  return faultsIn(operation.input.safeParse(input, { error: plainWords }).error?.issues ?? []);
};
