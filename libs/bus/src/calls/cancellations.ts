import { EventEmitter, once } from 'node:events';
import type { CallHeader } from '@toolgate/contracts/calls';
import { coalesce } from '../concurrency/batching';
import { followStream } from '../jetstream/follower';
import type { Nats, Stop } from '../connection';
import {
  CANCEL_STREAM,
  MAX_CANCELLATIONS,
  MAX_CANCELLATIONS_PER_AGENT,
  readHead,
} from '../jetstream/streams';

/** A replica acts on what it has heard only this long after it last saw that to be complete. */
const TRUSTED_MS = 1000;
const CATCH_UP_MS = 3000;

/** Whoever publishes one has checked that the caller may cancel the call. */
export interface Cancellation {
  workspace: string;
  /** Whose call it is. Unset for a workflow's run. */
  agent?: string;
  /** Of a call, or of a workflow's run, which stands for each of its steps. */
  id: string;
  /** Unset when the client has only stopped waiting, which must not undo a person's approval. */
  even_if_approved?: boolean;
}

/** The stored cancellations, held in memory. */
export class Cancellations {
  /** By id and oldest first. */
  private readonly heard = new Map<string, { subject: string; overrides: boolean }>();
  private readonly idsBySubject = new Map<string, Set<string>>();
  private readonly progress = new EventEmitter();
  private sequence = 0;
  private epoch?: string;
  private confirmedAt = -Infinity;
  private stopFollowing?: Stop;
  private isStopped = false;

  constructor(
    private readonly nats: Nats,
    private readonly onHeard?: (cancellation: Cancellation) => void,
  ) {}

  /** Resolves once every cancellation that was stored before this call has been heard. */
  readonly confirm = coalesce(async (): Promise<void> => {
    const askedAt = Date.now();
    const { epoch, first, last } = await readHead(this.nats, CANCEL_STREAM);
    if (epoch !== this.epoch) await this.followFromStart(epoch);

    const signal = AbortSignal.timeout(CATCH_UP_MS);
    while (first <= last && this.sequence < last) await once(this.progress, 'step', { signal });
    this.confirmedAt = askedAt;
  });

  /** If false, wait for `confirm`. A fresh call needs none: no cancellation of it can be overdue. */
  isCurrentFor({ received_at }: CallHeader, now: number): boolean {
    return now - Math.max(received_at, this.confirmedAt) < TRUSTED_MS;
  }

  covers(call: CallHeader): boolean {
    if (this.heard.size === 0) return false;
    return this.overrides(call) || (call.approved === undefined && this.heard.has(call.id));
  }

  /** Whether the call must not be sent even with a person's approval. */
  overrides({ id, started_by }: CallHeader): boolean {
    return (
      this.heard.get(id)?.overrides === true || (!!started_by && this.heard.has(started_by.run))
    );
  }

  stop(): void {
    this.isStopped = true;
    this.stopFollowing?.();
  }

  private async followFromStart(epoch: string): Promise<void> {
    this.stopFollowing?.();
    this.sequence = 0;
    const from = { stream: CANCEL_STREAM, sequence: 0 };
    this.stopFollowing = await followStream(this.nats, from, (message) => {
      this.remember(message.json<Cancellation>(), message.subject);
      this.sequence = message.seq;
      this.progress.emit('step');
    });
    this.epoch = epoch;
    if (this.isStopped) this.stopFollowing();
  }

  /** Forgets the oldest at the same limits as the stream does. */
  private remember(cancellation: Cancellation, subject: string): void {
    const { id, even_if_approved = false } = cancellation;
    const { heard, idsBySubject } = this;
    heard.set(id, { subject, overrides: even_if_approved || heard.get(id)?.overrides === true });
    const ids = (idsBySubject.get(subject) ?? new Set<string>()).add(id);
    idsBySubject.set(subject, ids);
    if (ids.size > MAX_CANCELLATIONS_PER_AGENT) this.forgetFirstOf(ids);
    if (heard.size > MAX_CANCELLATIONS) this.forgetFirstOf(heard.keys());
    this.onHeard?.(cancellation);
  }

  private forgetFirstOf([id = '']: Iterable<string>): void {
    const subject = this.heard.get(id)?.subject ?? '';
    const ids = this.idsBySubject.get(subject);
    this.heard.delete(id);
    ids?.delete(id);
    if (ids?.size === 0) this.idsBySubject.delete(subject);
  }
}
