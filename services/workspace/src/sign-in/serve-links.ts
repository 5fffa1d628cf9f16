import { findMailServer } from '@toolgate/contracts/approval';
import { pageThrough } from '@toolgate/contracts/operation';
import { SYSTEM, VISITOR } from '@toolgate/contracts/primitives';
import {
  claimToken,
  CREDENTIALS,
  invitePerson,
  listAccounts,
  PEOPLE,
  requestPasswordReset,
} from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { tokensOf } from '../credential/tokens';
import { mustGet, type Place } from '../records';
import { hasExpired } from '../rules/expiry';
import { requireOwner } from '../rules/roles';
import { accountOf, isInUse } from './account';
import type { Directory } from './directory';
import { invite } from './invitations';
import { Account, ACCOUNTS } from './kinds';
import { issueLink } from './links';
import { mailPerson } from './mail';
import { whoSwitchedServer } from './who-switched-server';
import { redeemLink } from './redeem';
import { isSession } from './sessions';

const warningAbout = (by: string): string =>
  `${by} has changed the mail server, and might read this. So using the link also ends your ` +
  'vendor sign-ins, personal connections and consents.';

async function sendReset(context: ServiceContext, place: Place): Promise<void> {
  const { workspace } = place;
  const { publicUrl } = context.settings;
  const { server } = await context.ask(findMailServer, { ...SYSTEM, workspace }, {});
  if (server === undefined) return;
  const mail = await context.records.change(VISITOR, async (change) => {
    const by = await whoSwitchedServer(change, place, server.named_by);
    const reset = by === undefined ? undefined : { by, cause: 'mail_server' as const };
    return {
      email: (await mustGet(change, PEOPLE, place)).email,
      link: await issueLink(change, place, { publicUrl, purpose: 'reset', reset }),
      warning: by && warningAbout(by),
    };
  });
  await mailPerson(context, { ...mail, workspace, via: server.digest });
}

export function serveLinks(context: ServiceContext, directory: Directory): void {
  const { serve, records, models, log } = context;

  serve(invitePerson, async ({ id }, caller) => {
    const place = { workspace: caller.workspace, id };
    const { link } = await invite(context, caller, async (change) => {
      const person = await mustGet(change, PEOPLE, place);
      if (person.role !== 'member' || isInUse(await accountOf(change, place))) {
        requireOwner(caller, 'make a link for an owner, an admin or somebody who has signed in');
      }
      return { id };
    });
    return link;
  });

  serve(claimToken, ({ link_token }) =>
    redeemLink(context, link_token, async (change, { place, link }) => {
      const tokens = await tokensOf(change, place.workspace, place.id);
      await tokens.revoke((token) => !isSession(token) && token.source !== 'file');
      return tokens.issue({ source: link.source });
    }),
  );

  // Nothing is waited for, so that not even the time of the answer tells who is known.
  serve(requestPasswordReset, ({ email }) => {
    directory
      .find(email)
      .then((places) => Promise.all(places.map((place) => sendReset(context, place))))
      .catch((err: unknown) => log.warn({ err }, 'A reset failed'));
    return {};
  });

  serve(listAccounts, async (paging, { workspace }) => {
    const accounts = await records.list(ACCOUNTS, workspace);
    const credentials = [...(await records.list(CREDENTIALS, workspace, 'person/')).values()];
    const tokens = credentials.filter((credential) => !isSession(credential));
    const withToken = new Set(tokens.map(({ holder }) => holder.id));
    const page = pageThrough(models.list(PEOPLE, workspace).keys(), paging, (id) => id);
    const items = page.items.map((id) => {
      const account = accounts.get(id) ?? Account.parse({});
      const { invitation } = account.links;
      const isOpen = invitation !== undefined && !hasExpired(invitation, Date.now());
      return {
        id,
        has_password: account.password !== undefined,
        has_used_sso: account.has_used_sso,
        has_signed_in: isInUse(account),
        has_token: withToken.has(id),
        invited_until: isOpen ? invitation.expires_at : undefined,
      };
    });
    return { ...page, items };
  });
}
