import { z } from 'zod';
import { Time } from '../../common/vocabulary';
import { recordKind } from '../../common/record-kind';

/** Somebody else gave a person a new way in, and so what was that person's alone has ended. */
export const Reset = z.strictObject({
  id: z.string(),
  at: Time,
  by: z.string().describe('A person’s id, or `operator`.'),
  cause: z.enum(['link', 'token', 'email', 'mail_server', 'removal']),
});
export type Reset = z.infer<typeof Reset>;

/** The last one of each person, by their id. */
export const RESETS = recordKind({ name: 'reset', owner: 'workspace', schema: Reset });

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
