import { z } from 'zod';
import type { KeyOrigin } from '../../primitives/callers';
import { Id } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';
import type { Connection } from '../../connector/records/connection';

/** Stands for whatever the configuration file gave an agent: its key, its workflows, its triggers. */
export const FILE_KEY_ORIGIN: KeyOrigin = { key: 'file' };

const RUNS_PREFIX = 'runs:';

/** The `key` of the runs that these people set up. */
export function runsKeyOf(people: string[]): string {
  return RUNS_PREFIX + people.join();
}

/** The reverse of `runsKeyOf`. Any other key names nobody. */
export function peopleInRunsKey(key: string): string[] {
  return key.startsWith(RUNS_PREFIX) ? key.slice(RUNS_PREFIX.length).split(',') : [];
}

/** Follows the id of a removed person in the `key` of runs. No id holds a colon. */
export const REMOVED_SUFFIX = ':removed';

/** The keys with which an agent may use one person's own accounts. */
const Consent = z.strictObject({
  agent: Id,
  person: Id,
  keys: z.array(z.string()).max(100),
});
export type Consent = z.infer<typeof Consent>;

export function consentId({ agent, person }: Pick<Consent, 'agent' | 'person'>): string {
  return `${agent}/${person}`;
}

/** By `consentId`. There is none where the file, or the person, put the person in `acts_for`. */
export const CONSENTS = recordKind({ name: 'consent', owner: 'workspace', schema: Consent });

export function keysAllowedBy(consent: Consent | undefined): string[] {
  return consent?.keys ?? [FILE_KEY_ORIGIN.key];
}

export function isAllowed(
  origin: KeyOrigin,
  person: string,
  consent: Consent | undefined,
): boolean {
  return origin.made_by === person || keysAllowedBy(consent).includes(origin.key);
}

/** Whether a call on it reaches what is one person's own. */
export function usesOwnAccount({ personal_to, sign_in }: Connection): boolean {
  return personal_to !== undefined || sign_in === 'each_member';
}
