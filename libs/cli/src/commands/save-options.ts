import type { RunOptions } from '@toolgate/client';
import { keepsFirstAnswer } from '@toolgate/contracts/api';
import { Option } from 'commander';
import type { OperationRow } from '../table/table';

export interface SaveFlags {
  etag?: true;
  ifMatch?: string;
  createOnly?: true;
  idempotencyKey?: string;
}

/** The flags that stand for an operation's headers. */
export function saveOptionsFor(operation: OperationRow): Option[] {
  const isWrite = operation.takesPreconditions;
  const options = [
    operation.isVersioned && new Option('--etag', 'Add its version to the reply, as `etag`'),
    isWrite && new Option('--if-match <etag>', 'Only if it has not changed since this version'),
    isWrite &&
      operation.route.method === 'PUT' &&
      new Option('--create-only', 'Only if it does not exist'),
    keepsFirstAnswer(operation) &&
      new Option('--idempotency-key <text>', 'A repeat with the same key gives the first answer'),
  ];
  return options.filter((option) => option !== false);
}

export function toRunOptions({ ifMatch, createOnly, idempotencyKey }: SaveFlags): RunOptions {
  return { ifMatch, ifNoneMatch: createOnly && '*', idempotencyKey };
}
