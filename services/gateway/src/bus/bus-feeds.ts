import { setTimeout as sleep } from 'node:timers/promises';
import { problemOf } from '@toolgate/bus';
import type { FeedMessage, FeedRequest } from '@toolgate/contracts/gateway';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import { backoffMs, type Backoff } from '@toolgate/durable/backoff';
import type { Feeds } from '../feed/feeds';
import type { CredentialHandles } from './credential-handles';
import type { BusSink, ClientPublisher } from './client-publisher';

const PROBE_BACKOFF: Backoff = { firstMs: 20, factor: 1.3, longestMs: 2 * SECOND_MS };
const PROBE = JSON.stringify({ type: 'heartbeat' } satisfies FeedMessage);

/** Feeds on NATS subjects. */
export class BusFeeds {
  constructor(
    private readonly feeds: Feeds,
    private readonly handles: CredentialHandles,
    private readonly publisher: ClientPublisher,
  ) {}

  /** Serves a feed on `subject` until nobody listens there. */
  async follow(handle: string, subject: string, wishes: FeedRequest): Promise<void> {
    await this.serve(handle, this.publisher.openSink(subject), wishes);
  }

  /**
   * Serves a feed whenever somebody listens on `subject`, each time from what is pending. NATS
   * tells nobody of a new subscription, so until there is one the subject is probed.
   */
  async standBy(handle: string, subject: string, until: number, from?: string): Promise<void> {
    let cursor = from;
    let probes = 0;
    while (Date.now() < until && !this.publisher.connection.isClosed()) {
      await sleep(backoffMs(PROBE_BACKOFF, probes), undefined, { ref: false });
      probes += 1;
      const sink = this.publisher.openSink(subject);
      sink.write(PROBE);
      if (!(await isHeard(sink))) continue;
      if ((await this.serve(handle, sink, { cursor })) === 'revoked') return;
      if (sink.cursor !== undefined) probes = 0;
      cursor = sink.cursor ?? cursor;
    }
  }

  private async serve(
    handle: string,
    sink: BusSink,
    wishes: FeedRequest,
  ): Promise<'revoked' | 'over'> {
    const identify = async (): Promise<Caller> => (await this.handles.identify(handle)).caller;
    try {
      const subscriber = this.feeds.open({ caller: await identify(), identify, sink, ...wishes });
      await sink.closed;
      subscriber.end();
      return 'over';
    } catch (thrown) {
      const error = problemOf(thrown);
      sink.write(JSON.stringify({ type: 'end', error } satisfies FeedMessage));
      sink.close();
      return error.code === 'unauthenticated' ? 'revoked' : 'over';
    }
  }
}

function isHeard(sink: BusSink): Promise<boolean> {
  return sink.drained().then(
    () => true,
    () => false,
  );
}
