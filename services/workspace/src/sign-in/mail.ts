import { emailPerson } from '@toolgate/contracts/approval';
import { SYSTEM } from '@toolgate/contracts/primitives';
import type { PasswordLink } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { nameWorkspace } from './sessions';

interface Mail {
  workspace: string;
  email: string | undefined;
  link?: PasswordLink;
  /** What a reset has ended. */
  notice?: string;
  /** What using the link would end. */
  warning?: string;
  /** The digest of the only mail server that may carry it. */
  via?: string;
}

function paragraphsAbout({ url, expires_at }: PasswordLink, name: string): string[] {
  return [
    `Open this link to choose the password with which you sign in to ${name}:`,
    url,
    `It works once, until ${new Date(expires_at).toUTCString()}. If you use only the command ` +
      'line or the API, give it to "toolgate people claim-token --link-token -" instead.',
  ];
}

/** Answers whether a mail server took the message. */
export async function mailPerson(
  { ask, log, records }: ServiceContext,
  { workspace, email, link, notice, warning, via }: Mail,
): Promise<boolean> {
  if (email === undefined) return false;
  const { name = workspace } = await nameWorkspace(records, workspace);
  const title = notice
    ? `Your Toolgate access to ${name} was reset`
    : `Set your Toolgate password for ${name}`;
  const paragraphs = [
    ...(link ? paragraphsAbout(link, name) : []),
    ...(warning ? [warning] : []),
    notice ?? 'If you did not expect it, do nothing, and nothing changes.',
  ];
  try {
    const letter = { email, title, paragraphs, via };
    return (await ask(emailPerson, { ...SYSTEM, workspace }, letter)).delivered;
  } catch (err) {
    log.warn({ err }, 'A person could not be e-mailed');
    return false;
  }
}
