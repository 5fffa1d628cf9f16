import { findMailServer } from '@toolgate/contracts/approval';
import { SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import {
  PEOPLE,
  type Invitation,
  type PasswordLink,
  type Person,
  type Reset,
} from '@toolgate/contracts/workspace';
import type { Change, ServiceContext } from '@toolgate/service';
import { changeWorkspace, mustGet } from '../records';
import { updateAccount } from './account';
import { SSO_PROVIDERS } from './kinds';
import { issueLink } from './links';
import { mailPerson } from './mail';
import { describeReset } from './reset-notice';
import { hasAccess, nudgeConnector, resetPerson } from './resets';

/** How the workspace can invite a person without anybody else seeing their link. */
interface InviteOptions {
  hasMail: boolean;
  /** The service that knows of the mail server is down. */
  isMailUnknown: boolean;
  hasSso: boolean;
}

interface Invitee {
  id: string;
  /** Makes the invitation a reset, even if the person has never had access. */
  cause?: Reset['cause'];
}

const STEPS = {
  passOn:
    'Pass the link on to them alone. It sets their password, or gives them a token with: ' +
    'toolgate people claim-token --link-token -',
  emailed: 'Their link was e-mailed to them.',
  sso: 'Ask them to open the console and continue with single sign-on.',
  noAddress: 'Give them an e-mail address, then invite them.',
  notDelivered: 'The e-mail was not delivered. Have an owner test the channel, then invite again.',
  unknown:
    'The approval service did not answer, so they have no link. Invite them when it is back.',
};

function stepWithoutLink({ email }: Person, options: InviteOptions, emailed: boolean): string {
  if (emailed) return STEPS.emailed;
  if (options.isMailUnknown && !options.hasSso) return STEPS.unknown;
  if (email === undefined) return STEPS.noAddress;
  return options.hasSso ? STEPS.sso : STEPS.notDelivered;
}

async function inviteOptionsOf(context: ServiceContext, workspace: string): Promise<InviteOptions> {
  const { askPatiently, log, records } = context;
  const mail = await askPatiently(findMailServer, { ...SYSTEM, workspace }, {}).catch(
    (err: unknown) => log.warn({ err }, 'The mail server could not be looked up'),
  );
  return {
    hasMail: mail?.server !== undefined,
    isMailUnknown: mail === undefined,
    hasSso: (await records.list(SSO_PROVIDERS, workspace)).size > 0,
  };
}

interface Invited {
  person: Person;
  link?: PasswordLink;
  isShown: boolean;
  /** Present if it was a reset. */
  reason?: Pick<Reset, 'by' | 'cause'>;
}

/**
 * The caller sees the link only if it is their own, or if the workspace has neither e-mail nor
 * single sign-on: a mail server or a service that is down does not show it to them.
 */
async function storeInvitation(
  change: Change,
  caller: Caller,
  { id, cause, publicUrl, ...options }: Invitee & InviteOptions & { publicUrl: string },
): Promise<Invited> {
  const place = { workspace: caller.workspace, id };
  const person = await mustGet(change, PEOPLE, place);
  const isOwn = id === caller.id;
  const isReset = !isOwn && (cause !== undefined || (await hasAccess(change, place)));
  const reason = isReset ? { by: caller.id, cause: cause ?? 'link' } : undefined;
  if (reason) await resetPerson(change, place, reason);
  await updateAccount(change, place, { links: {} });

  const isShown = isOwn || !(options.hasMail || options.isMailUnknown || options.hasSso);
  const canBeMailed = options.hasMail && person.email !== undefined;
  if (!isShown && !canBeMailed) return { person, isShown, reason };
  // Even an e-mailed link went to an address that the admin may have chosen.
  const source = caller.role === 'admin' ? 'admin' : 'api';
  const reset = isShown ? reason : undefined;
  const link = await issueLink(change, place, { publicUrl, source, reset });
  return { person, link, isShown, reason };
}

/** Invites the person whom `prepare` names, after its own checks and changes. */
export async function invite(
  context: ServiceContext,
  caller: Caller,
  prepare: (change: Change) => Promise<Invitee>,
): Promise<{ person: Person; link: Invitation }> {
  const { workspace } = caller;
  const { publicUrl } = context.settings;
  const options = await inviteOptionsOf(context, workspace);
  const { person, link, isShown, reason } = await changeWorkspace(context, caller, async (change) =>
    storeInvitation(change, caller, { ...(await prepare(change)), ...options, publicUrl }),
  );

  if (reason) await nudgeConnector(context, { workspace, id: person.id });
  if (link && isShown) {
    return { person, link: { ...link, emailed: false, next_step: STEPS.passOn } };
  }
  const mail = { workspace, email: person.email, link, notice: reason && describeReset(reason) };
  const emailed = options.hasMail && (await mailPerson(context, mail));
  const next_step = stepWithoutLink(person, options, emailed);
  return { person, link: { person: person.id, expires_at: link?.expires_at, emailed, next_step } };
}
