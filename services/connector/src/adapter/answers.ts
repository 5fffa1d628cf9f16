import { ToolgateError } from '@toolgate/contracts/errors';
import { isJsonObject, stringifyExact } from '@toolgate/contracts/json';
import { errored, messageOf, type Failure } from './failure';
import type { CallScope, UpstreamAnswer, UpstreamCall } from './upstream';

export const FAILURE_CODES = {
  rejected: 'upstream_rejected',
  errored: 'upstream_error',
  not_sent: 'connection_down',
  lost: 'upstream_failed',
} as const;

/** Past the deadline, so that the request's own timeout can first report whether it was sent. */
const GRACE_MS = 50;

/** Ends a tool call with this failure. Thrown from an operation, it reaches the caller as an error. */
export class CallFailure extends ToolgateError {
  constructor(readonly failure: Failure) {
    super(FAILURE_CODES[failure.kind], { why: failure.detail });
  }
}

/** For a call that an adapter turns down before it has changed anything. */
export function rejected(detail: string): CallFailure {
  return new CallFailure({ kind: 'rejected', detail });
}

export function jsonResult(value: unknown): UpstreamAnswer {
  const content = [{ type: 'text', text: stringifyExact(value ?? null) }];
  const structuredContent = isJsonObject(value) ? value : undefined;
  const resultJson = stringifyExact({ content, structuredContent });
  return { kind: 'result', resultJson, isError: false };
}

function failureOf(error: unknown, { hasChanged }: CallScope): Failure {
  if (!(error instanceof CallFailure)) return errored(messageOf(error));
  const { failure } = error;
  // "Nothing ran" is no longer true once an earlier request of the call has gone through.
  return hasChanged && failure.kind !== 'lost' ? errored(failure.detail) : failure;
}

/** Makes `work` keep the promise of `Upstream.call`: it never rejects, and ends in time. */
export function answerWithin(
  call: UpstreamCall,
  work: (scope: UpstreamCall & CallScope) => Promise<UpstreamAnswer>,
): Promise<UpstreamAnswer> {
  const scope = { ...call, deadline: Date.now() + call.timeoutMs };
  return new Promise((resolve) => {
    const late = { kind: 'lost', cause: 'timeout', detail: 'No answer came in time.' } as const;
    const timer = setTimeout(resolve, call.timeoutMs + GRACE_MS, late);
    void work(scope)
      .catch((error: unknown) => failureOf(error, scope))
      .then(resolve)
      .finally(() => clearTimeout(timer));
  });
}
