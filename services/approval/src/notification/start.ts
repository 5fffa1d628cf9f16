import { newId } from '@toolgate/bus';
import {
  getChannel,
  listChannels,
  removeChannel,
  setChannel,
  testChannel,
  type ChannelView,
} from '@toolgate/contracts/approval';
import { applyPart } from '@toolgate/contracts/config';
import { found } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { PEOPLE } from '@toolgate/contracts/workspace';
import { recordOfId, type ServiceContext } from '@toolgate/service';
import type { ProposalStore } from '../proposal/store';
import { Announcer } from './announcer';
import { Channels, CHANNELS, viewOf } from './channels';
import { NotificationSender } from './sender';
import { Deliveries } from './deliveries';
import { testMessage } from './message';
import { servePersonalEmail } from './personal-email';

function serveSettings(context: ServiceContext, channels: Channels, deliveries: Deliveries): void {
  async function viewsIn(workspace: string): Promise<ChannelView[]> {
    const failures = await deliveries.lastFailures(workspace);
    return (await channels.list(workspace)).map((channel) => ({
      ...viewOf(channel),
      last_failure: failures.get(channel.id),
    }));
  }

  context.versions.define(getChannel, recordOfId(CHANNELS));

  context.serve(listChannels, async (paging, { workspace }) =>
    pageThrough(await viewsIn(workspace), paging, ({ id }) => id),
  );

  context.serve(getChannel, async ({ id }, { workspace }) => {
    const channel = (await viewsIn(workspace)).find((each) => each.id === id);
    return found(channel, `channel "${id}"`);
  });

  context.serve(setChannel, async (channel, caller) => {
    const view = await channels.set(channel, caller);
    await deliveries.forgetFailure({ workspace: caller.workspace, channel: channel.id });
    return view;
  });

  context.serve(removeChannel, async ({ id }, caller) => {
    await channels.remove(id, caller);
    return {};
  });

  context.serve(applyPart.approval, async ({ config }, caller) => {
    const workspace = config.workspace.id;
    const changed = await channels.applyFile(config, caller);
    for (const channel of changed) await deliveries.forgetFailure({ workspace, channel });
    return { changes: changed.length };
  });
}

function serveTests(context: ServiceContext, channels: Channels, sender: NotificationSender): void {
  context.serve(testChannel, async ({ id }, { workspace, id: person }) => {
    const to = found(await channels.open(workspace, id), `channel "${id}"`);
    const email = context.models.get(PEOPLE, workspace, person)?.email;
    if (to.channel.kind === 'email' && email === undefined) {
      return { delivered: false, why: 'The test goes to you, and you have no e-mail address.' };
    }
    const outgoing = { id: newId('msg'), message: testMessage(workspace, id, Date.now()), email };
    const failure = await sender.attempt({ workspace, channel: id }, to, outgoing);
    return { delivered: failure === undefined, why: failure?.why };
  });
}

/** Serves the channels, and sends whatever the announcer is given. */
export async function startNotifying(
  context: ServiceContext,
  proposals: ProposalStore,
): Promise<Announcer> {
  const channels = new Channels(context.records, await context.openSealer());
  const deliveries = await Deliveries.open(context.database);
  const sender = new NotificationSender(context, proposals, channels, deliveries);
  context.onStop(() => sender.stop());
  context.poll(SECOND_MS, {
    runOnce: () => sender.runOnce(),
    msUntilDue: () => deliveries.msUntilDue(),
  });
  serveSettings(context, channels, deliveries);
  serveTests(context, channels, sender);
  servePersonalEmail(context, channels, sender);
  return new Announcer(context, proposals, channels, deliveries, sender);
}
