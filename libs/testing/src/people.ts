import type { Input, ToolgateClient } from '@toolgate/client';
import type { Invitation } from '@toolgate/contracts/workspace';

/** Uses a link as its person would, and answers with their token. */
export async function claimTokenBy(client: ToolgateClient, { url }: Invitation): Promise<string> {
  if (url === undefined) throw new Error('With e-mail or single sign-on, no link is shown.');
  return (await client.run('people.claim-token', { link_token: url })).secret;
}

/** Adds a person who then claims their token, and answers with it. */
export async function addPerson(
  admin: ToolgateClient,
  person: Input<'people.create'>,
): Promise<string> {
  return claimTokenBy(admin, (await admin.run('people.create', person)).link);
}
