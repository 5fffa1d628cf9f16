import type { ErrorCode } from './errors';

/**
 * Refusals that end by themselves, at a known time. An approved call or a workflow's step waits
 * them out, and does not fail.
 */
export const WAITED_OUT: readonly ErrorCode[] = ['rate_limited', 'connection_paused'];

/**
 * Refusals that last until somebody lifts or repairs something, so no call waits them out. They say
 * nothing against the call itself, so its proposal stays pending and can be approved later.
 */
export const TEMPORARY_STOPS: readonly ErrorCode[] = [
  'agent_off',
  'email_paused',
  'connection_down',
  'endpoint_paused',
];
