import { statusOfRefusal, type FinalStatus } from '@toolgate/contracts/calls';
import { ERRORS, problem, type ErrorCode, type ProblemDetails } from '@toolgate/contracts/errors';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { FAILURE_CODES, type Failure, type Outcome, type UpstreamAnswer } from '../adapter';
import type { Link } from '../open-connections/link';

/** For a call that the connector did not send. */
export function unsent(code: ErrorCode, details?: ProblemDetails): Outcome {
  const error = problem(code, details);
  return { status: statusOfRefusal(error), error };
}

/** For a call whose link is down, or was closed while the call waited. */
export function withoutLink(link: Link | undefined): Outcome {
  if (!link?.isClosing) return unsent('connection_down');
  return unsent('connection_down', {
    why: 'The connection’s set-up was replaced while this call was queued.',
    next_step: 'Call again if it is still needed.',
  });
}

/** For a redelivered read. It has no claim, so nothing shows whether another replica had sent it. */
export function ofRepeatedRead(outcome: Outcome): Outcome {
  if (outcome.sentAt !== undefined || outcome.status === 'failed') return outcome;
  const why = 'A connector stopped while it had this read, and may have sent it. No answer came.';
  return { status: 'failed', error: problem('upstream_failed', { why }) };
}

/** A server's words are marked as its own, so that they cannot pass for Toolgate's. */
function failure(status: FinalStatus, code: ErrorCode, answer: Failure): Outcome {
  const retryAfterMs = 'retryAfterMs' in answer ? answer.retryAfterMs : undefined;
  const error = problem(code, {
    why: `${ERRORS[code].why} Reported by the connection: ${JSON.stringify(answer.detail)}`,
    retry_after_seconds: retryAfterMs && Math.ceil(retryAfterMs / SECOND_MS),
  });
  return { status, error };
}

export function outcomeOf(answer: UpstreamAnswer, isChange: boolean): Outcome {
  if (answer.kind === 'result') {
    return answer.isError
      ? { status: 'failed', error: problem('tool_error'), resultJson: answer.resultJson }
      : { status: 'succeeded', resultJson: answer.resultJson };
  }
  if (answer.kind === 'lost') {
    if (isChange) return failure('outcome_unknown', 'outcome_unknown', answer);
    if (answer.cause === 'cancelled') return { status: 'failed', error: problem('cancelled') };
    if (answer.cause === 'timeout') return failure('failed', 'upstream_timeout', answer);
    if (answer.cause === 'too_large') return failure('failed', 'result_too_large', answer);
  }
  return failure('failed', FAILURE_CODES[answer.kind], answer);
}
