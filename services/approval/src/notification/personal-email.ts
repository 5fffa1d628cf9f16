import { newId } from '@toolgate/bus';
import { emailPerson, findMailServer } from '@toolgate/contracts/approval';
import type { ServiceContext } from '@toolgate/service';
import type { Channels } from './channels';
import type { Courier } from './courier';

/** These messages hold a sign-in link, so they are sent at once and never stored in the queue. */
export function servePersonalEmail(
  { serve }: ServiceContext,
  channels: Channels,
  courier: Courier,
): void {
  serve(findMailServer, async (_, { workspace }) => {
    const smtp = await channels.mailServer(workspace);
    return { server: smtp && { digest: smtp.digest, named_by: smtp.named_by } };
  });

  serve(emailPerson, async ({ email, title, paragraphs, via }, { workspace }) => {
    const smtp = await channels.mailServer(workspace);
    if (!smtp || (via !== undefined && via !== smtp.digest)) return { delivered: false };

    const to = channels.unseal(workspace, smtp);
    const message = { type: 'notice.raised' as const, at: Date.now(), title, paragraphs, data: {} };
    const letter = { id: newId('msg'), message, email };
    const failure = await courier.attempt({ workspace, channel: to.channel.id }, to, letter);
    return { delivered: failure === undefined };
  });
}
