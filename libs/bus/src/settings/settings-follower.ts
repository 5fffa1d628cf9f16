import { EventEmitter, once } from 'node:events';
import type { JsMsg } from '@nats-io/jetstream';
import { ToolgateError } from '@toolgate/contracts/errors';
import {
  DEPLOYMENT,
  SYSTEM,
  type RecordKind,
  type ServiceName,
} from '@toolgate/contracts/primitives';
import { coalesce } from '../concurrency/batching';
import { decodeBody, type Bodies } from '../bodies/bodies';
import { followStream } from '../jetstream/follower';
import { hedged } from '../concurrency/hedge';
import { RecordTable } from './record-table';
import type { Requests } from '../requests/requests';
import { snapshotOf, type Commit } from './state';
import type { Nats, Stop } from '../connection';
import { readHead, STATE_STREAM, stateSubject } from '../jetstream/streams';

/** A replica acts on its read models only this long after it last saw them to be complete. */
const TRUSTED_MS = 1000;
const CATCH_UP_MS = 3000;

/** The replica that was asked may have died since. */
const ASK_ANOTHER_MS = 2000;

/** Keeps one process's copy of the records up to date, from snapshots and one ordered stream. */
export class SettingsFollower {
  readonly table: RecordTable;

  /** The last change that is in place. */
  sequence = 0;

  /** Whether the last attempt to confirm them failed. */
  isFailing = false;

  private epoch?: string;
  private confirmedAt = -Infinity;
  private isConfirming = false;
  private stopFollowing?: Stop;
  private applying: Promise<void> = Promise.resolve();
  private readonly versions = new Map<ServiceName, number>();
  /** Each workspace's last change, of any kind of record and whether or not it is held here. */
  private readonly changedAt = new Map<string, number>();
  /** The last change that may bear on every workspace. */
  private allChangedAt = 0;
  private readonly progress = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly nats: Nats,
    private readonly requests: Requests,
    private readonly bodies: Bodies,
    private readonly kinds: RecordKind<unknown>[],
  ) {
    this.table = new RecordTable(kinds);
  }

  /** Resolves once every change that was stored before this call is in place. */
  readonly confirm = coalesce(async (): Promise<void> => {
    const askedAt = performance.now();
    this.isConfirming = true;
    try {
      await this.reachHead();
      this.confirmedAt = askedAt;
      this.isFailing = false;
    } catch (error) {
      this.isFailing = true;
      this.nats.log.debug({ err: error }, 'The read models could not be confirmed');
      throw new ToolgateError('unavailable', { why: 'Toolgate cannot confirm its settings.' });
    } finally {
      this.isConfirming = false;
    }
  });

  /** Whether the change at `needed` is in place, and no later one can be long overdue. */
  isCurrent(needed: number = 0): boolean {
    const ageMs = performance.now() - this.confirmedAt;
    // Asking early keeps a busy replica from ever having to wait.
    if (ageMs > TRUSTED_MS / 2 && !this.isConfirming) this.confirm().catch(() => undefined);
    return ageMs < TRUSTED_MS && needed <= this.sequence;
  }

  /** Whether the workspace's settings may differ from what they were at this `sequence`. */
  hasChangedSince(workspace: string, sequence: number): boolean {
    if (sequence === this.sequence) return false;
    // A higher sequence is from a stream that was lost since, or this replica is behind.
    if (sequence > this.sequence || sequence < this.allChangedAt) return true;
    return sequence < (this.changedAt.get(workspace) ?? 0);
  }

  stop(): void {
    this.stopFollowing?.();
    this.stopFollowing = undefined;
  }

  private async reachHead(): Promise<void> {
    const known = this.sequence;
    const head = await readHead(this.nats, STATE_STREAM);
    const hasMissed = head.first > this.sequence + 1 || head.last < known;
    if (head.epoch !== this.epoch || hasMissed) await this.rebuild(head.epoch, head.last);

    const signal = AbortSignal.timeout(CATCH_UP_MS);
    while (this.sequence < head.last) {
      await once(this.progress, 'step', { signal });
      if (this.epoch === undefined) return this.reachHead();
    }
  }

  /** The snapshots are taken after `sequence` was read, so they hold all changes up to it. */
  private async rebuild(epoch: string, sequence: number): Promise<void> {
    this.stop();
    this.epoch = undefined;
    await this.applying;
    for (const owner of new Set(this.kinds.map((kind) => kind.owner))) {
      const kinds = this.kinds.filter((kind) => kind.owner === owner).map(({ name }) => name);
      const { version, changes } = await hedged(ASK_ANOTHER_MS, () =>
        this.requests.ask(snapshotOf(owner), SYSTEM, { kinds }),
      );
      this.table.replace(kinds, changes);
      this.versions.set(owner, version);
    }
    this.sequence = sequence;
    this.allChangedAt = sequence;
    this.changedAt.clear();
    this.epoch = epoch;
    const from = { stream: STATE_STREAM, sequence };
    try {
      this.stopFollowing = await followStream(this.nats, from, (message) => {
        this.applying = this.applying.then(() => this.take(message));
      });
    } catch (error) {
      this.epoch = undefined;
      throw error;
    }
  }

  private async take(message: JsMsg): Promise<void> {
    const { seq: sequence, subject } = message;
    if (this.epoch === undefined) return;
    try {
      if (sequence !== this.sequence + 1) throw new Error('The stream has a gap.');
      const commit = JSON.parse(await this.bodies.read(decodeBody(message.string()))) as Commit;
      // NATS lets a service publish on its own subject only, so this stops it posing as another.
      if (subject === stateSubject(commit.owner)) this.commit(commit);
      for (const { workspace } of commit.changes) {
        if (workspace === DEPLOYMENT) this.allChangedAt = sequence;
        else this.changedAt.set(workspace, sequence);
      }
      this.sequence = sequence;
    } catch (err) {
      this.nats.log.warn({ err }, 'A change of settings was missed, so all are read again');
      this.epoch = undefined;
      this.confirmedAt = -Infinity;
      this.confirm().catch(() => undefined);
    }
    this.progress.emit('step');
  }

  private commit({ owner, version, changes }: Commit): void {
    const known = this.versions.get(owner);
    if (known === undefined || version <= known) return;
    if (version > known + 1) throw new Error(`Commits of ${owner} are missing.`);
    const owned = new Set(
      this.kinds.filter((kind) => kind.owner === owner).map(({ name }) => name),
    );
    this.table.apply(changes.filter(({ kind }) => owned.has(kind)));
    this.versions.set(owner, version);
  }
}
