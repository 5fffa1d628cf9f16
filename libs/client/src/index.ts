export { ToolgateError } from '@toolgate/contracts/errors';
export { ExactNumber, stringifyExact } from '@toolgate/contracts/json';
export type { Approval } from '@toolgate/contracts/approval';
export type { Call } from '@toolgate/contracts/calls';
export type { Problem } from '@toolgate/contracts/errors';
export type { OutsideEvent } from '@toolgate/contracts/gateway';
export type { Explanation, OfferedTool } from '@toolgate/contracts/policy';
export {
  newIdempotencyKey,
  ToolgateClient,
  type Answer,
  type CallOptions,
  type ClientOptions,
  type RequestOptions,
  type RunOptions,
  type Versioned,
} from './client';
export type { Fetch, FetchResponse } from './http/fetch';
export { pathParameters } from './http/request';
export {
  methodOf,
  targetOf,
  type Input,
  type OperationName,
  type Output,
  type Runnable,
} from './operations';
export type { Listener, Subscription } from './subscription';
