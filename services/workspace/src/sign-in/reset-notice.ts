import type { Reset } from '@toolgate/contracts/workspace';

const DEEDS: Record<Reset['cause'], string> = {
  link: 'made a new sign-in link for you',
  token: 'ended your tokens',
  email: 'changed your e-mail address',
  mail_server: 'changed the mail server, and a link that it carried for you was used',
  removal: 'removed you',
};

/** What the person is told, by e-mail, in the console and by the API. */
export function describeReset({ by, cause }: Pick<Reset, 'by' | 'cause'>): string {
  return (
    `${by} ${DEEDS[cause]}. That ended any vendor sign-ins, personal connections, connected apps ` +
    'and consents that you had, so that nobody else can come by them. Set up again what you ' +
    'need. If you did not expect this, tell an owner.'
  );
}
