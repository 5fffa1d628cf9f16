export { ExactNumber, stringifyExact, ToolgateError } from '@toolgate/contracts';
export type {
  Approval,
  Call,
  Explanation,
  OfferedTool,
  OutsideEvent,
  Problem,
} from '@toolgate/contracts';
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
