import type { NamedBy } from '@toolgate/contracts/workspace';
import type { RecordReader } from '@toolgate/service';
import type { Place } from '../records';
import { accountOf } from './account';
import type { StoredProvider } from './kinds';
import { hasAccess } from './resets';

// Whoever runs the mail server or the sign-on provider can come in as anybody. So an owner who names
// another must not come by what people had before.

/** Who named this server after the person started, unless that is the person or they have no access. */
export async function whoRedirected(
  reader: RecordReader,
  place: Place,
  named: NamedBy | undefined,
): Promise<string | undefined> {
  if (named === undefined || named.person === place.id) return undefined;
  const { started_at = '' } = await accountOf(reader, place);
  return named.at > started_at && (await hasAccess(reader, place)) ? named.person : undefined;
}

/** Who named this provider, if the person has yet to accept it. */
export async function whoNamedUnaccepted(
  reader: RecordReader,
  place: Place,
  { named_by }: Pick<StoredProvider, 'named_by'>,
): Promise<string | undefined> {
  const { accepted_sso } = await accountOf(reader, place);
  return accepted_sso === named_by?.at ? undefined : whoRedirected(reader, place, named_by);
}
