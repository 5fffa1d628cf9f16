import type { NamedBy } from '@toolgate/contracts/workspace';
import type { RecordReader } from '@toolgate/service';
import type { Place } from '../records';
import { accountOf } from './account';
import type { StoredProvider } from './kinds';
import { hasAccess } from './resets';

// Whoever runs the mail server or the single sign-on provider can sign in as anybody. So an owner
// who switches to another must not get what people had set up before the switch.

/** The owner who switched to this server after `started_at`, if the person has access to lose. */
export async function whoSwitchedServer(
  reader: RecordReader,
  place: Place,
  named: NamedBy | undefined,
): Promise<string | undefined> {
  if (named === undefined || named.person === place.id) return undefined;
  const { started_at = '' } = await accountOf(reader, place);
  return named.at > started_at && (await hasAccess(reader, place)) ? named.person : undefined;
}

/** The owner who switched to this provider, if the person has yet to accept it. */
export async function whoSwitchedProvider(
  reader: RecordReader,
  place: Place,
  { named_by }: Pick<StoredProvider, 'named_by'>,
): Promise<string | undefined> {
  const { accepted_sso } = await accountOf(reader, place);
  return accepted_sso === named_by?.at ? undefined : whoSwitchedServer(reader, place, named_by);
}
