import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { coalesce } from '@toolgate/bus';
import { appNamed } from '@toolgate/catalogue';
import {
  CONNECTIONS,
  sessionModeOf,
  type Connection,
  type SessionMode,
} from '@toolgate/contracts/connector';
import { MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { backoffMs, type Backoff } from '@toolgate/durable/backoff';
import type { ServiceContext } from '@toolgate/service';
import type { Logger } from 'pino';
import {
  Credentials,
  refusalIn,
  Slots,
  type Adapter,
  type Place,
  type Upstream,
  type UpstreamAnswer,
  type UpstreamCall,
} from '../adapter';
import type { SetupStore } from '../setups/setup-store';
import type { SignIns } from '../sign-in/sign-ins';
import type { ToolDefinition } from '../tool/definition';
import { toTools } from '../tool/tool-list';
import type { Vault } from '../vault/vault';
import { Accounts } from './accounts';
import { FailureStreak } from './failure-streak';
import { HealthLog } from './health';
import { openUpstream, type Opened } from './open';
import { OpenCallCounter } from './open-call-counter';
import { RetryAfterTracker, retryOnce } from './retry';

const MAX_CALLS_AT_ONCE = 128;
const MAX_QUEUED_CALLS = 2000;

/** How often the tools are read again, for servers that do not announce their changes. */
const RELIST_MS = 5 * MINUTE_MS;
/** Links that opened together would otherwise all read their tools at once, and hold up calls. */
const RELIST_SPREAD_MS = MINUTE_MS;
const BACKOFF: Backoff = { firstMs: 250, factor: 2, longestMs: 10 * SECOND_MS };

/** What all of one connector's links are opened with. */
export interface LinkParts {
  setups: SetupStore;
  vault: Vault;
  signIns: SignIns;
  /** What each adapter's `prepare` made. */
  shared: Map<Adapter<unknown>, unknown>;
}

/** Keeps one connection open: connects, reads its tools, and reconnects when it breaks. */
export class Link {
  readonly slots = new Slots(MAX_CALLS_AT_ONCE, MAX_QUEUED_CALLS);
  readonly retryAfter = new RetryAfterTracker();
  readonly revision: string;
  /** Set if people sign in to it. */
  readonly accounts?: Accounts;
  /** Set only while the server is connected and its present tools are on record. */
  upstream?: Opened;
  /** Those of the last attempt to connect, whether or not it got through. */
  credentials?: Credentials;

  private readonly closing = new AbortController();
  private readonly openCalls = new OpenCallCounter();
  private readonly streak = new FailureStreak();
  private readonly health: HealthLog;
  private readonly log: Logger;
  private readonly sessionMode: SessionMode;
  private opened?: Opened;
  private syncing?: Promise<void>;
  private timer?: NodeJS.Timeout;
  private retries = 0;
  private isOutdated = false;
  private isFromFile?: boolean;

  constructor(
    private readonly context: ServiceContext,
    private readonly parts: LinkParts,
    readonly place: Place,
    { revision, sign_in, session }: Connection,
  ) {
    this.revision = revision;
    this.sessionMode = sessionModeOf({ session });
    this.accounts = sign_in && new Accounts(parts.signIns, place, sign_in);
    // Each call that waits out a Retry-After listens to it.
    setMaxListeners(0, this.closing.signal);
    this.health = new HealthLog(context, place, revision);
    this.log = context.log.child({ workspace: place.workspace, connection: place.id });
    void this.sync();
  }

  get isClosing(): boolean {
    return this.closing.signal.aborted;
  }

  /** Connects if need be, and reads the tools. It never fails: the outcome goes on record. */
  sync(): Promise<void> {
    this.syncing = this.syncOnce();
    return this.syncing;
  }

  /** Resolves when the server is connected, or the attempt that is under way has failed. */
  async tried(): Promise<void> {
    await (this.syncing ?? (this.upstream ? undefined : this.sync()));
  }

  /** Until `retryUntil`, the call may be sent a second time. */
  async call(upstream: Upstream, call: UpstreamCall, retryUntil = 0): Promise<UpstreamAnswer> {
    const { round } = this.streak;
    this.openCalls.began(upstream);
    let answer = await upstream.call(call);
    if (answer.kind !== 'result')
      answer = await retryOnce(this, upstream, call, answer, retryUntil);
    this.openCalls.ended(upstream);
    // A stopped call, a closing link and an ended sign-in say nothing of the server's health.
    const isStopped = answer.kind === 'not_sent' && answer.isStopped;
    if (isStopped || this.isClosing || this.accounts?.isActive(call.account) === false) {
      return answer;
    }

    if (this.streak.count(answer, round)) {
      await this.health.pause(Date.now()).catch((err: unknown) => {
        this.log.warn({ err }, 'A pause could not be stored');
      });
    }
    const isUnreachable = answer.kind === 'not_sent';
    const isLockedOut = answer.kind === 'rejected' && answer.httpStatus === 401;
    if (isUnreachable || (isLockedOut && call.account === undefined)) void this.sync();
    return answer;
  }

  /** Ends early if the link closes. */
  async wait(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.closing.signal }).catch(() => undefined);
  }

  /** Ends a free read that is in flight. */
  cancel(callId: string): void {
    this.opened?.bare.cancel?.(callId);
  }

  signInChanged(account: string): void {
    if (this.accounts?.mode === 'shared') this.isOutdated = true;
    this.opened?.bare.accountChanged?.(account);
    this.retries = 0;
    void this.sync();
  }

  /** A program or an adapter may have taken the old value at its start, so it is opened anew. */
  secretChanged(name: string): void {
    if (this.credentials?.wanted.has(name)) this.reopen();
  }

  /** A link opened for the API reaches only public addresses, and the file's may reach any. */
  namedInFile(): void {
    if (this.isFromFile === false) this.reopen();
  }

  private reopen(): void {
    this.isOutdated = true;
    void this.sync();
  }

  /** Takes no more calls, and closes once those in flight have ended. */
  async closeWhenIdle(): Promise<void> {
    this.refuseCalls();
    await this.openCalls.untilNone();
    await this.close();
  }

  /** Calls in flight end as `lost`. */
  async close(): Promise<void> {
    this.refuseCalls();
    await this.drop();
    // An attempt that was under way may have got through after all.
    await this.syncing;
    await Promise.all([this.drop(), this.openCalls.closeRetired()]);
  }

  private refuseCalls(): void {
    this.closing.abort();
    clearTimeout(this.timer);
    this.upstream = undefined;
    this.slots.emptyQueue();
  }

  private readonly syncOnce = coalesce(async (): Promise<void> => {
    if (this.isClosing) return;
    const run = this.syncing;
    let isWell = false;
    try {
      if (this.accounts?.isAnybodySignedIn === false) isWell = await this.awaitSignIn();
      else if (this.retryAfter.msLeft(undefined, Date.now()) === 0) isWell = await this.readTools();
    } catch (err) {
      this.log.warn({ err }, 'The connection’s state could not be stored');
    }
    if (this.syncing === run) this.syncing = undefined;
    if (isWell) this.syncIn(RELIST_MS - Math.random() * RELIST_SPREAD_MS);
    else this.retryLater();
  });

  private async awaitSignIn(): Promise<boolean> {
    await this.setAside();
    const expiry = this.accounts?.expiry;
    await (expiry === undefined ? this.health.awaitsSignIn() : this.health.failed(expiry));
    return true;
  }

  private async readTools(): Promise<boolean> {
    const list = async (): Promise<ToolDefinition[]> =>
      (this.opened ??= await this.open()).listTools();
    let definitions: ToolDefinition[];
    try {
      if (this.isOutdated) await this.setAside();
      definitions = await (this.accounts?.withAny(list) ?? list());
    } catch (error) {
      const { retryAfterMs } = refusalIn(error);
      if (this.accounts?.mode !== 'each_member') {
        this.retryAfter.note(undefined, retryAfterMs, Date.now());
      }
      if (this.accounts?.isAnybodySignedIn === false || (retryAfterMs && this.upstream)) {
        return false;
      }
      // A server that is busy with a long call may be slow to list, and is better left to finish.
      if (this.opened && this.openCalls.has(this.opened)) return false;
      await this.drop();
      if (!this.isClosing) await this.fail((error as Error).message);
      return false;
    }
    const { workspace, id } = this.place;
    const app = appNamed(this.context.models.get(CONNECTIONS, workspace, id)?.app);
    // The first list after connecting is always stored, since the classes or `keepsState` may differ.
    const isKnown = this.upstream && (await this.health.isUpToDate(definitions, app));
    const { opened } = this;
    // It was closed meanwhile, and without its adapter the tools would be classed wrongly.
    if (opened === undefined) return false;
    if (!isKnown)
      await this.health.listed(toTools(id, definitions, opened, app), opened.keepsState);
    this.upstream = this.isClosing ? undefined : this.opened;
    return this.upstream !== undefined;
  }

  private async open(): Promise<Opened> {
    const { place, log, closing, sessionMode } = this;
    const { database, records, models } = this.context;
    const { setups, vault, shared } = this.parts;
    const setup = await setups.read(records, place);
    this.isFromFile = setup.isFromFile;
    const openedAt = Date.now();
    let opened: Opened | undefined = undefined;
    const events = {
      toolsChanged: () => void this.sync(),
      outdated: () => this.reopen(),
      broken: (detail: string) => {
        if (opened !== undefined && opened !== this.opened) return;
        this.log.warn({ detail }, 'The connection broke');
        void this.drop();
        if (Date.now() - openedAt > BACKOFF.longestMs) this.retries = 0;
        this.retryLater();
      },
    };
    const { adapter, fields } = setups.kindOf(setup);
    const written = adapter.secrets?.(fields) ?? [];
    this.credentials = new Credentials(place.workspace, vault, written, this.accounts);
    opened = await openUpstream(adapter, fields, {
      ...{ place, events, log, database, records, models, sessionMode },
      isFromFile: setup.isFromFile,
      directory: setup.directory,
      signal: closing.signal,
      credentials: this.credentials,
      shared: shared.get(adapter),
    });
    return opened;
  }

  private async fail(detail: string): Promise<void> {
    this.log[this.retries === 0 ? 'warn' : 'debug']({ detail }, 'Cannot connect');
    await this.health.failed(detail);
  }

  /** Calls in flight finish on what is open, and new ones do not wait for them. */
  private async setAside(): Promise<void> {
    const { opened } = this;
    this.isOutdated = false;
    this.opened = undefined;
    this.upstream = undefined;
    if (opened) await this.openCalls.retire(opened);
  }

  private async drop(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    this.upstream = undefined;
    await opened?.close();
  }

  private retryLater(): void {
    this.syncIn(backoffMs(BACKOFF, this.retries));
    this.retries += 1;
  }

  private syncIn(delayMs: number): void {
    clearTimeout(this.timer);
    if (!this.isClosing) this.timer = setTimeout(() => void this.sync(), delayMs);
  }
}
