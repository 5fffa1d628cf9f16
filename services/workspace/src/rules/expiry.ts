import { ToolgateError } from '@toolgate/contracts/errors';
import type { Credential } from '@toolgate/contracts/workspace';

export function hasExpired({ expires_at }: Pick<Credential, 'expires_at'>, atMs: number): boolean {
  return expires_at !== undefined && Date.parse(expires_at) <= atMs;
}

export function refusePastExpiry(expires_at: string | undefined, nowMs: number): void {
  if (!hasExpired({ expires_at }, nowMs)) return;
  throw new ToolgateError('invalid_request', {
    why: 'expires_at: That time has passed, so the key would never work.',
    next_step: 'Give a time in the future, or leave it out.',
  });
}

export function refuseRevival(key: Credential, nowMs: number): void {
  if (!hasExpired(key, nowMs)) return;
  throw new ToolgateError('conflict', {
    why: 'This key has expired, and cannot be brought back.',
    next_step: 'Give the agent a new key.',
  });
}
