import { FEED_HEARTBEAT_MS } from '@toolgate/contracts/api';
import { PROPOSAL_HINTS, type ProposalHint } from '@toolgate/contracts/approval';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { FeedRequest } from '@toolgate/contracts/gateway';
import type { Caller, RecordKind } from '@toolgate/contracts/primitives';
import { AGENTS, CREDENTIALS, PEOPLE } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import type { CallBroker } from '../calls/broker';
import { Confirmations } from './confirmations';
import { Subscriber, type Identify, type Sink } from './subscriber';
import { WorkspaceFeed } from './workspace-feed';

const MAX_SUBSCRIBERS_PER_WORKSPACE = 5000;
const MAX_SUBSCRIBERS_PER_CALLER = 1000;

export interface Subscription extends FeedRequest {
  caller: Caller;
  identify: Identify;
  sink: Sink;
}

/** Every feed that this gateway serves, through whichever door. */
export class Feeds {
  private readonly byWorkspace = new Map<string, WorkspaceFeed>();
  private readonly confirmations: Confirmations;

  constructor(
    private readonly context: ServiceContext,
    private readonly broker: CallBroker,
  ) {
    const { bus, models } = context;
    this.confirmations = new Confirmations(context);
    context.onStop(
      bus.listen<ProposalHint>(PROPOSAL_HINTS, ({ workspace, id }) =>
        this.byWorkspace.get(workspace)?.watch.hint(id),
      ),
    );
    for (const kind of [CREDENTIALS, PEOPLE, AGENTS] as RecordKind<unknown>[]) {
      models.watch(kind, ({ workspace, before }) => {
        // Deferred until the authenticator's own listener has seen the change too.
        if (before !== undefined) queueMicrotask(() => this.recheck(workspace));
      });
    }
    context.every(FEED_HEARTBEAT_MS, () => this.runOnce(Date.now()));
  }

  open({ caller, identify, sink, cursor, events }: Subscription): Subscriber {
    const { workspace } = caller;
    const feed =
      this.byWorkspace.get(workspace) ??
      new WorkspaceFeed(this.context, this.broker, this.confirmations, workspace);
    assertRoom(feed.subscribers, caller);
    this.byWorkspace.set(workspace, feed);
    const subscriber: Subscriber = new Subscriber(caller, identify, sink, () => {
      feed.remove(subscriber);
      if (feed.subscribers.size === 0) this.byWorkspace.delete(workspace);
    });
    feed.add(subscriber, cursor === undefined ? undefined : Number(cursor), events);
    return subscriber;
  }

  endAll(): void {
    const reason = new ToolgateError('unavailable', { why: 'This gateway is stopping.' });
    for (const { subscribers } of this.byWorkspace.values()) {
      for (const subscriber of subscribers) subscriber.end(reason);
    }
  }

  private async runOnce(now: number): Promise<void> {
    const feeds = [...this.byWorkspace.values()];
    for (const feed of feeds) feed.beat();
    await Promise.all(feeds.map(({ watch }) => watch.runOnce(now)));
  }

  private recheck(workspace: string): void {
    this.byWorkspace.get(workspace)?.subscribers.forEach((subscriber) => subscriber.recheck());
  }
}

function assertRoom(subscribers: Set<Subscriber>, { kind, id }: Caller): void {
  const own = [...subscribers].filter(({ caller }) => caller.kind === kind && caller.id === id);
  if (subscribers.size < MAX_SUBSCRIBERS_PER_WORKSPACE && own.length < MAX_SUBSCRIBERS_PER_CALLER) {
    return;
  }
  throw new ToolgateError('rate_limited', {
    why: `A gateway serves ${MAX_SUBSCRIBERS_PER_CALLER} feeds to one caller, and ${MAX_SUBSCRIBERS_PER_WORKSPACE} to one workspace.`,
    next_step: 'Close a subscription, then subscribe again.',
  });
}
