import type { Risk } from '@toolgate/contracts/primitives';

/** Each completes "The tool …". */
export const RISK_WORDS: Record<Risk, string> = {
  destructive: 'can overwrite or delete data',
  money: 'moves or commits money',
  publishes: 'publishes something',
  pauses: 'pauses or stops something',
  sends: 'sends a message',
  social_post: 'posts on social media',
};

export const SESSION_NOTICE =
  'Your earlier session with this service ended, so this call ran in a new one. State that the ' +
  'old one held, such as an open page, is lost. Set it up again before you rely on it.';

/** For a call that was under way when a backup was taken. */
export const UNKNOWN_AFTER_RESTORE = {
  why:
    'Toolgate was restored from a backup in which this call had not ended. It may have been sent ' +
    'since, and Toolgate will not send it again.',
};

export function howToSignIn(connection: string): string {
  return `toolgate connections sign-in ${connection}`;
}
