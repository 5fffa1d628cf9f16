import { wasTurnedDown } from '@toolgate/bus';
import { ToolgateError } from '@toolgate/contracts/errors';

/** How a caller can try again without having a change made twice. */
export type SafeRetry = 'same_key' | 'at_once' | 'after_looking';

/**
 * What a caller is told when JetStream has not confirmed its call. The call may be lost, so it is
 * not acknowledged. Unless it was turned down it may also run, so it is not refused either.
 */
export function unconfirmedCallError(
  cause: unknown,
  callId: string,
  retry: SafeRetry,
): ToolgateError {
  if (wasTurnedDown(cause)) {
    return new ToolgateError('unavailable', {
      why: 'Toolgate could not store the call. Nothing ran.',
    });
  }
  const why = 'Toolgate could not confirm that the call was stored. It may still run.';
  if (retry === 'same_key') {
    const next_step = 'Send it again with the same idempotency key.';
    return new ToolgateError('unavailable', { why, next_step });
  }
  const next_step =
    retry === 'at_once'
      ? `The call ${callId} only reads, so send it again.`
      : `Get the call ${callId} in 10 seconds. If it is not found, it never runs.`;
  return new ToolgateError('outcome_unknown', { why, next_step });
}
