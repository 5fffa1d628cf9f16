import type { Change, ServiceContext } from '@toolgate/service';
import { revokeAllButFileGiven } from '../credential/tokens';
import { removeAppsOf } from './connected-apps';
import { openLink, type OpenLink } from './links';
import { finishOpenReset, noteSignIn } from './resets';
import { asPerson } from './sessions';

/** Uses a link up, in one change with `admit`, which gives its holder a password or a token. */
export async function redeemLink<Result>(
  context: ServiceContext,
  token: string,
  admit: (change: Change, opened: OpenLink) => Promise<Result>,
): Promise<Result> {
  const { records } = context;
  const { place, link } = await openLink(records, token, Date.now());
  await finishOpenReset(context, place, link);

  return records.change(asPerson(place), async (change) => {
    const opened = await openLink(change, token, Date.now());
    const { account } = opened;
    // The password may be forgotten or stolen, and a thief may have made a token or connected an app.
    if (account.password && link.hash === account.links.reset?.hash) {
      await revokeAllButFileGiven(change, place);
      await removeAppsOf(change, place);
    }
    await noteSignIn(change, place);
    return admit(change, opened);
  });
}
