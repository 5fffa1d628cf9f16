import { asRole, isAmong, type Noted } from '@toolgate/contracts/calls';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { PEOPLE, type Person } from '@toolgate/contracts/workspace';
import { sha256, type ServiceContext } from '@toolgate/service';
import type { ProposalStore } from '../proposal/store';
import type { Channels, StoredChannel } from './channels';
import type { NotificationSender } from './sender';
import type { Deliveries, NewDelivery } from './deliveries';
import { noticeMessage, proposalMessage } from './message';

const OWNERS = [asRole('owner')];

type Announcement = Pick<NewDelivery, 'workspace' | 'audience' | 'approval_id' | 'message'>;

/** Queues what people are to be told, once for each event and recipient. */
export class Announcer {
  constructor(
    private readonly context: ServiceContext,
    private readonly proposals: ProposalStore,
    private readonly channels: Channels,
    private readonly deliveries: Deliveries,
    private readonly sender: NotificationSender,
  ) {}

  async announceProposal(workspace: string, id: string): Promise<void> {
    const channels = await this.channels.list(workspace);
    const proposal = channels.length > 0 && (await this.proposals.get(workspace, id));
    if (!proposal) return;
    const audience = proposal.answerers;
    const people = this.peopleAmong(workspace, audience);
    const message = proposalMessage(proposal, people, this.context.settings.publicUrl);
    const connection = this.context.models.get(CONNECTIONS, workspace, proposal.target.connection);
    // Others read Slack and webhooks, and must not learn of a personal connection.
    const fitting = channels.filter(({ kind }) => kind === 'email' || !connection?.personal_to);
    await this.queue(id, fitting, { workspace, audience, approval_id: id, message });
  }

  async announceNote(note: Noted): Promise<void> {
    const { id, workspace, notice } = note;
    if (notice === undefined) return;
    await this.context.models.confirm();
    const announcement = { workspace, audience: OWNERS, message: noticeMessage(note, notice) };
    await this.queue(id, await this.channels.list(workspace), announcement);
  }

  private peopleAmong(workspace: string, audience: string[]): Person[] {
    const people = [...this.context.models.list(PEOPLE, workspace).values()];
    return people.filter((person) => isAmong(audience, { ...person, kind: 'person' }));
  }

  private async queue(event: string, channels: StoredChannel[], what: Announcement): Promise<void> {
    const { workspace, audience } = what;
    const mailed = this.peopleAmong(workspace, audience).filter(({ email }) => email);
    const deliveries = channels.flatMap(({ id: channel, kind }) => {
      const people = kind === 'email' ? mailed.map(({ id }) => id) : [undefined];
      return people.map((person) => {
        const digest = sha256(JSON.stringify([workspace, event, channel, person]));
        return { _id: `msg_${digest.slice(0, 32)}`, channel, kind, person, ...what };
      });
    });
    if (deliveries.length === 0) return;
    await this.deliveries.add(deliveries);
    for (const { id: channel } of channels) this.sender.wake({ workspace, channel });
  }
}
