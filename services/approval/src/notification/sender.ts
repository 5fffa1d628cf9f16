import { setTimeout as sleep } from 'node:timers/promises';
import { isAmong } from '@toolgate/contracts/calls';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { PEOPLE } from '@toolgate/contracts/workspace';
import { nextAttempt, type Failure } from '@toolgate/http';
import type { ServiceContext } from '@toolgate/service';
import { statusAt } from '../proposal/proposal';
import type { ProposalStore } from '../proposal/store';
import type { Channels, OpenChannel } from './channels';
import { channelIdOf, type Deliveries, type Delivery, type ChannelKey } from './deliveries';
import type { OutgoingMessage } from './message';
import { send } from './send/send';

const SEND_TIMEOUT_MS = 15 * SECOND_MS;
const CHANNEL_LEASE_MS = SEND_TIMEOUT_MS + 5 * SECOND_MS;
const STOP_GRACE_MS = 2 * SECOND_MS;

/** Slack takes one message a second for each incoming webhook. */
const SLACK_PACE_MS = SECOND_MS;

/** Sends queued messages. Each channel is worked by itself, so a slow one holds up no other. */
export class NotificationSender {
  private readonly working = new Map<string, Promise<void>>();
  private readonly sending = new Set<AbortController>();
  private isStopping = false;

  constructor(
    private readonly context: ServiceContext,
    private readonly proposals: ProposalStore,
    private readonly channels: Channels,
    private readonly deliveries: Deliveries,
  ) {}

  /** Starts on every channel that has work, and waits for none. */
  async runOnce(): Promise<void> {
    for (const key of await this.deliveries.findChannelsWithWork()) this.wake(key);
  }

  wake(key: ChannelKey): void {
    const id = channelIdOf(key);
    if (this.working.has(id)) return;
    const work = this.work(key)
      .catch((err: unknown) => this.context.log.warn({ err, ...key }, 'Notifying will be resumed'))
      .finally(() => this.working.delete(id));
    this.working.set(id, work);
  }

  /** Sends now, and keeps the channel's last failure up to date. */
  async attempt(
    key: ChannelKey,
    to: OpenChannel,
    outgoing: OutgoingMessage,
  ): Promise<Failure | undefined> {
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), SEND_TIMEOUT_MS);
    this.sending.add(giveUp);
    const failure = await send(to, outgoing, giveUp.signal);
    this.sending.delete(giveUp);
    clearTimeout(timer);

    if (failure === undefined) {
      await this.deliveries.forgetFailure(key);
      return undefined;
    }
    this.context.log.warn({ ...key, why: failure.why }, 'A notification was not delivered');
    await this.deliveries.noteFailure(key, failure.why, Date.now(), failure.notBefore);
    return failure;
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    const timer = setTimeout(() => this.sending.forEach((one) => one.abort()), STOP_GRACE_MS);
    await Promise.all(this.working.values());
    clearTimeout(timer);
  }

  private async work(key: ChannelKey): Promise<void> {
    while (!this.isStopping) {
      const release = await this.deliveries.lockChannel(key, CHANNEL_LEASE_MS);
      if (release === undefined) return;
      try {
        const delivery = await this.deliveries.findNext(key);
        if (delivery === undefined) return;
        await this.deliver(key, delivery);
      } finally {
        await release();
      }
    }
  }

  private async deliver(key: ChannelKey, delivery: Delivery): Promise<void> {
    const to = await this.channels.open(key.workspace, key.channel);
    const outgoing = await this.messageFor(delivery);
    if (to?.channel.kind !== delivery.kind || !outgoing) {
      return this.deliveries.noteAttempt(delivery);
    }

    const failure = await this.attempt(key, to, outgoing);
    const tried = { since: delivery.message.at, attempts: delivery.attempts };
    const retryAt = failure && nextAttempt(failure, tried, Date.now(), Math.random());
    await this.deliveries.noteAttempt(delivery, retryAt);
    if (delivery.kind === 'slack') await sleep(SLACK_PACE_MS);
  }

  /** Gives nothing if the proposal no longer waits, or the person may no longer answer it. */
  private async messageFor(delivery: Delivery): Promise<OutgoingMessage | undefined> {
    const { _id: id, workspace, approval_id, message, audience } = delivery;
    if (approval_id !== undefined) {
      const proposal = await this.proposals.get(workspace, approval_id);
      if (!proposal || statusAt(proposal, Date.now()) !== 'pending') return undefined;
    }
    if (delivery.person === undefined) return { id, message };

    const { models } = this.context;
    if (!models.isCurrent()) await models.confirm();
    const person = models.get(PEOPLE, workspace, delivery.person);
    if (!person?.email || !isAmong(audience, { ...person, kind: 'person' })) return undefined;
    return { id, message, email: person.email };
  }
}
