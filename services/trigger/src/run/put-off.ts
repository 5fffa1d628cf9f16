import type { Call } from '@toolgate/contracts/calls';
import { problem, WAITED_OUT } from '@toolgate/contracts/errors';
import { DAY_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import type { NextState, StepState } from './run';

/** Longer than the longest window of a rate limit. */
const LONGEST_WAIT_MS = 2 * DAY_MS;
const USUAL_WAIT_SECONDS = 60;

/**
 * Has a step begin anew later, if its call was refused for a reason that passes. Not so after an
 * approval, which a person would have to give a second time.
 */
export function putOff(step: StepState, call: Call, now: number): NextState | undefined {
  const { status, error, approval } = call;
  if (status !== 'refused' || approval || !error || !WAITED_OUT.includes(error.code))
    return undefined;
  const { times = 0, since = now } = step.put_off ?? {};
  const until = now + (error.retry_after_seconds ?? USUAL_WAIT_SECONDS) * SECOND_MS;
  if (until - since > LONGEST_WAIT_MS) return undefined;

  step.status = 'not_reached';
  step.put_off = { times: times + 1, since };
  delete step.call_id;
  delete step.begun_at;
  const why = `Step "${step.id}": ${problem(error.code).why}`;
  const next_step = `The run goes on by itself at ${new Date(until).toISOString()}.`;
  return { status: 'running', until, error: problem(error.code, { why, next_step }) };
}
