import type { Operations } from '@toolgate/contracts/api';
import type { JsonObject } from '@toolgate/contracts/json';
import type { InputOf, Operation, OutputOf } from '@toolgate/contracts/operation';
import { toRequest } from './http/request';
import { ROUTES, type Row } from './routes';
import type { Endpoint } from './transport';

export type OperationName = keyof typeof ROUTES;

/** An operation's name, or its definition. */
export type Runnable = OperationName | Operation;

type Defined<Of extends Runnable> = Of extends OperationName
  ? Operations[Of]
  : Extract<Of, Operation>;

export type Input<Of extends Runnable> = InputOf<Defined<Of>>;
export type Output<Of extends Runnable> = OutputOf<Defined<Of>>;

export function endpointOf(operation: Runnable): Endpoint {
  if (typeof operation !== 'string') {
    const { name, route, timeoutMs, download } = operation;
    if (route) return { name, route, timeoutMs, isDownload: download !== undefined };
    throw new Error(`${name} is not a public operation.`);
  }
  if (!Object.hasOwn(ROUTES, operation)) throw new Error(`No operation is named ${operation}.`);
  const [method, path, more]: Row = ROUTES[operation];
  return { name: operation, route: { method, path }, ...more };
}

export function methodOf(operation: Runnable): Endpoint['route']['method'] {
  return endpointOf(operation).route.method;
}

/** An operation's path and query, such as for a link to a download. */
export function targetOf<Of extends Runnable>(operation: Of, input: Input<Of>): string {
  return toRequest(endpointOf(operation).route, input as JsonObject).target;
}
