import { ChannelView, type Channel } from '@toolgate/contracts/approval';
import type { Config } from '@toolgate/contracts/config';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { recordKind, type Caller } from '@toolgate/contracts/primitives';
import { NamedBy } from '@toolgate/contracts/workspace';
import { assertPublicHost, assertPublicUrl } from '@toolgate/http';
import {
  takeDifferences,
  type Change,
  type RecordReader,
  type RecordStore,
  type Sealer,
} from '@toolgate/service';
import { z } from 'zod';

const MAX_CHANNELS = 100;

const StoredChannel = ChannelView.omit({ last_failure: true }).extend({
  /** The whole `Channel`. */
  sealed: z.string(),
  /** Tells whether the address or the secret has changed. */
  digest: z.string(),
  /** Only an address from the configuration file may be on a private network. */
  source: z.enum(['file', 'api']),
  named_by: NamedBy.optional(),
});
export type StoredChannel = z.infer<typeof StoredChannel>;

export const CHANNELS = recordKind({
  name: 'channel',
  owner: 'approval',
  schema: StoredChannel,
  private: true,
});

export interface OpenChannel {
  channel: Channel;
  isGuarded: boolean;
}

export function viewOf({ id, kind, host, from }: StoredChannel): ChannelView {
  return { id, kind, host, from };
}

const placeOf = (workspace: string, id: string): string => `channel ${workspace} ${id}`;

/** The e-mail channel that sends people's sign-in links, if there are several. */
async function mailServerIn(
  reader: RecordReader,
  workspace: string,
): Promise<StoredChannel | undefined> {
  const channels = [...(await reader.list(CHANNELS, workspace)).values()];
  // Sorted, since a `Change` lists its own additions last.
  return channels.sort((a, b) => (a.id < b.id ? -1 : 1)).find(({ kind }) => kind === 'email');
}

/** A workspace's channels. Their addresses and secrets are sealed, and kept out of the audit log. */
export class Channels {
  constructor(
    private readonly records: RecordStore,
    private readonly sealer: Sealer,
  ) {}

  async list(workspace: string): Promise<StoredChannel[]> {
    return [...(await this.records.list(CHANNELS, workspace)).values()];
  }

  async open(workspace: string, id: string): Promise<OpenChannel | undefined> {
    const stored = await this.records.get(CHANNELS, workspace, id);
    return stored && this.unseal(workspace, stored);
  }

  mailServer(workspace: string): Promise<StoredChannel | undefined> {
    return mailServerIn(this.records, workspace);
  }

  unseal(workspace: string, stored: StoredChannel): OpenChannel {
    const channel = this.sealer.open<Channel>(stored.sealed, placeOf(workspace, stored.id));
    return { channel, isGuarded: stored.source === 'api' };
  }

  async set(channel: Channel, caller: Caller): Promise<ChannelView> {
    if (channel.kind === 'email') assertPublicHost(new URL(channel.url).hostname);
    else assertPublicUrl(channel.url);

    const { workspace } = caller;
    const stored = this.seal(workspace, channel, 'api');
    await this.records.change(caller, async (change) => {
      const present = await change.list(CHANNELS, workspace);
      if (!present.has(channel.id) && present.size >= MAX_CHANNELS) {
        throw new ToolgateError('conflict', {
          why: `A workspace may have ${MAX_CHANNELS} channels.`,
          next_step: 'Remove one first.',
        });
      }
      await this.writeAs(change, caller, channel.id, stored);
    });
    return viewOf(stored);
  }

  async remove(id: string, caller: Caller): Promise<void> {
    const { workspace } = caller;
    await this.records.change(caller, async (change) => {
      found(await change.get(CHANNELS, workspace, id), `channel "${id}"`);
      await this.writeAs(change, caller, id, undefined);
    });
  }

  /** Answers with the ids of the channels that changed. */
  applyFile(config: Config, caller: Caller): Promise<string[]> {
    const workspace = config.workspace.id;
    const wanted = new Map(
      config.notifications.map((channel) => [channel.id, this.seal(workspace, channel, 'file')]),
    );
    const digests = new Map([...wanted].map(([id, { digest }]) => [id, { digest }]));
    const section = { owner: CHANNELS.owner, name: CHANNELS.name, workspace };

    return this.records.change(caller, async (change) => {
      const changed: string[] = [];
      for (const { id } of await takeDifferences(change, section, digests)) {
        if (await this.write(change, { workspace, id }, wanted.get(id))) changed.push(id);
      }
      return changed;
    });
  }

  private seal(workspace: string, channel: Channel, source: 'file' | 'api'): StoredChannel {
    const { id, kind, url } = channel;
    return {
      id,
      kind,
      host: new URL(url).host,
      from: channel.kind === 'email' ? channel.from : undefined,
      sealed: this.sealer.seal(channel, placeOf(workspace, id)),
      digest: this.sealer.digest(channel),
      source,
    };
  }

  /** Notes who chose the mail server for sign-in links. Removing a channel can change that too. */
  private async writeAs(
    change: Change,
    { workspace, id: person }: Caller,
    id: string,
    channel: StoredChannel | undefined,
  ): Promise<void> {
    const before = await mailServerIn(change, workspace);
    const named_by = { person, at: new Date().toISOString() };
    await this.write(change, { workspace, id }, channel && { ...channel, named_by });
    const after = await mailServerIn(change, workspace);
    if (after === undefined) return;
    const isSame = after.digest === before?.digest;
    const server = { ...after, named_by: isSame ? before.named_by : named_by };
    await change.set(CHANNELS, { workspace, id: after.id }, server);
  }

  private async write(
    change: Change,
    where: { workspace: string; id: string },
    after: StoredChannel | undefined,
  ): Promise<boolean> {
    const before = await change.get(CHANNELS, where.workspace, where.id);
    if (before?.digest === after?.digest && before?.source === after?.source) return false;
    await change.set(CHANNELS, where, after);
    const verb = before && after ? 'changed' : after ? 'created' : 'removed';
    change.note(where.workspace, {
      action: `channel.${verb}`,
      target: where.id,
      before: before && viewOf(before),
      after: after && viewOf(after),
    });
    return true;
  }
}
