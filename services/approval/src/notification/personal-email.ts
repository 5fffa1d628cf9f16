import { newId } from '@toolgate/bus';
import { emailPerson, findMailServer } from '@toolgate/contracts/approval';
import type { ServiceContext } from '@toolgate/service';
import type { Channels } from './channels';
import type { NotificationSender } from './sender';

/** These messages hold a sign-in link, so they are sent at once and never stored in the queue. */
export function servePersonalEmail(
  { serve }: ServiceContext,
  channels: Channels,
  sender: NotificationSender,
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
    const outgoing = { id: newId('msg'), message, email };
    const failure = await sender.attempt({ workspace, channel: to.channel.id }, to, outgoing);
    return { delivered: failure === undefined };
  });
}
