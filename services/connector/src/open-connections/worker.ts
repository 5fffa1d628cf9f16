import {
  CONNECTIONS,
  SECRETS,
  SIGN_INS,
  type Connection,
  type Kind,
} from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import type { WorkerGroup } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { OpenConnections, Place, Upstream } from '../adapter';
import { Link, type LinkParts } from './link';

const keyOf = ({ workspace, id }: Place): string => `${workspace}/${id}`;

/** Holds a link to each connection of one worker group, for as long as it is open. */
export class Worker implements OpenConnections {
  private readonly links = new Map<string, Link>();
  /** Those of removed or replaced connections, each until its last call has ended. */
  private readonly closings = new Map<Link, Promise<void>>();
  private readonly watches: (() => void)[];
  isClosed = false;

  constructor(
    private readonly context: ServiceContext,
    private readonly parts: LinkParts,
    readonly group: WorkerGroup,
  ) {
    this.watches = [
      context.models.watch(CONNECTIONS, ({ workspace, id, after }) =>
        this.follow({ workspace, id }, after?.worker_group === group ? after : undefined),
      ),
      context.models.watch(SIGN_INS, ({ workspace, before, after }) => {
        const isRenewal =
          before?.linked_at === after?.linked_at && before?.status === after?.status;
        const signIn = after ?? before;
        if (signIn === undefined || isRenewal) return;
        this.linkTo({ workspace, id: signIn.connection })?.signInChanged(signIn.account);
      }),
      context.models.watch(SECRETS, ({ workspace, id }) => {
        for (const link of this.links.values()) {
          if (link.place.workspace === workspace) link.secretChanged(id);
        }
      }),
    ];
  }

  linkTo(place: Place): Link | undefined {
    return this.links.get(keyOf(place));
  }

  async upstreamOf<Opened extends Upstream>(place: Place, kind: Kind): Promise<Opened> {
    const stored = (): Connection | undefined =>
      this.context.models.get(CONNECTIONS, place.workspace, place.id);
    const candidate = stored()?.kind === kind ? this.linkTo(place) : undefined;
    const link = found(candidate, `${kind} connection "${place.id}"`);
    await link.tried();
    if (link.upstream) return link.upstream.bare as Opened;
    const code = stored()?.status === 'awaiting_sign_in' ? 'sign_in_needed' : 'connection_down';
    throw new ToolgateError(code, { why: stored()?.failure });
  }

  /** The worker group that a connection is in now, if that is another one and it still has this revision. */
  movedTo({ workspace, id }: Place, revision?: string): WorkerGroup | undefined {
    const connection = this.context.models.get(CONNECTIONS, workspace, id);
    if (revision !== undefined && revision !== connection?.revision) return undefined;
    return connection?.worker_group === this.group ? undefined : connection?.worker_group;
  }

  /** Ends a free read that is in flight on one of the workspace's connections. */
  cancel(workspace: string, callId: string): void {
    for (const id of this.context.models.list(CONNECTIONS, workspace).keys()) {
      this.linkTo({ workspace, id })?.cancel(callId);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const stopWatching of this.watches) stopWatching();
    for (const key of this.links.keys()) this.retire(key);
    await Promise.all([...this.closings].flatMap(([link, closing]) => [link.close(), closing]));
  }

  private follow(place: Place, connection: Connection | undefined): void {
    const key = keyOf(place);
    if (this.links.get(key)?.revision === connection?.revision) return;
    this.retire(key);
    if (connection) this.links.set(key, new Link(this.context, this.parts, place, connection));
  }

  private retire(key: string): void {
    const link = this.links.get(key);
    if (link === undefined) return;
    this.links.delete(key);
    const closing = link.closeWhenIdle();
    this.closings.set(link, closing);
    void closing.finally(() => this.closings.delete(link));
  }
}
