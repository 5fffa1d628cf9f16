import type { Config, ProposedConfig } from '@toolgate/contracts/config';
import type { Kind, OAuthSetup, SessionMode, SetupOf } from '@toolgate/contracts/connector';
import type { ProblemDetails } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Badge, WorkerGroup } from '@toolgate/contracts/primitives';
import type {
  RestorePruner,
  Change,
  Database,
  RecordReader,
  Restoration,
  Service,
  ServiceContext,
} from '@toolgate/service';
import type { Logger } from 'pino';
import type { MonidSetup, OpenConnections, Place, StoredConnections } from './connections';
import type { Credentials, HttpOptions } from './credentials';
import type { HttpClient } from './http-client';
import type { PaidCalls } from './paid-calls';
import type { Upstream, UpstreamEvents } from './upstream';

/** One kind of connection. Its calls pass the same checks as any other's. */
export interface Adapter<Setup, Shared = unknown> {
  describe(setup: Setup): Description;
  /** The addresses in a set-up, which must be public HTTPS if it came through the API. */
  urls?(setup: Setup): string[];
  /** The credentials written in a set-up, to be taken out of replies. See `secretsAmong`. */
  secrets?(setup: Setup): string[];
  /** How people sign in, if they do. It is opened only once somebody has. */
  signIn?(setup: Setup): SignInPlan | undefined;
  /** Fills in what a new set-up leaves out, from the one that it replaces. */
  inherit?(setup: Setup, replaced: Setup): Setup;
  /** Runs once before any connection opens, and makes what all of this kind's connections share. */
  prepare?(context: ServiceContext): Promise<Shared>;
  /** A rejection says why in words for an owner. It is tried again. */
  open(setup: Setup, context: AdapterContext<Shared>): Promise<Upstream>;
  /** Runs once as the service starts, to serve operations of the adapter's own. */
  start?(
    context: ServiceContext,
    stored: StoredConnections,
    open: OpenConnections,
  ): void | Promise<void>;
  /** For the one kind whose calls are paid for. */
  startPaidCalls?(context: ServiceContext, open: OpenConnections): Promise<PaidCalls>;
  storage?: AdapterStorage;
  section?: FileSection<Setup>;
}

/** For a kind with one connection and a section of the file, both named after the kind. */
export interface FileSection<Setup> {
  /** For a request that gives its connection another kind's set-up. */
  refusal: ProblemDetails;
  connectionIn(config: Config): { fields: Setup; timeout_seconds: number } | undefined;
  /** Stores what else the section holds, and answers how much of it differed. */
  applyRecords(change: Change, config: ProposedConfig): Promise<number>;
  exportRecords(records: RecordReader, workspace: string): Promise<JsonObject>;
}

/** What may be shown of a set-up. */
export interface Description {
  worker_group: WorkerGroup;
  host: string;
  /** Without one, it is not verified. */
  badge?: Badge;
  /** The app of the catalogue that its address shows it to be. */
  app?: string;
}

/** For a kind that stores data of its own. Most of it is as in `Service`. */
export interface AdapterStorage extends Partial<Pick<Service, 'owns' | 'afterRestore'>> {
  /** Runs in the transaction that removes a connection, of whatever kind. */
  onRemoved?(change: Change, place: Place): Promise<unknown>;
  pruneRestoredData?: Pick<RestorePruner, 'reads'> & {
    /** `removed` are the connections that were removed after the backup was taken. */
    run(restoration: Restoration, removed: Place[]): Promise<void>;
  };
}

/** An adapter for each kind. The service's entry hands it down, so that the core imports no kind. */
export type Adapters = { [Of in Kind]: Adapter<SetupOf<Of>> } & { monid: Adapter<MonidSetup> };

export interface AdapterContext<Shared = unknown> {
  place: Place;
  /** Only the configuration file may lead to a private network, or name a local file. */
  isFromFile: boolean;
  /** The configuration file's folder. */
  directory?: string;
  events: UpstreamEvents;
  /** Aborted when the connection is changed or removed, or the service stops. */
  signal: AbortSignal;
  log: Logger;
  database: Database;
  records: RecordReader;
  models: ServiceContext['models'];
  credentials: Credentials;
  sessionMode: SessionMode;
  /** What the adapter's `prepare` made. */
  shared: Shared;
  /** A pool of connections to one origin. It is closed with the upstream. */
  http(options: HttpOptions): HttpClient;
}

export interface SignInPlan extends OAuthSetup {
  /** The address of a protected resource to discover the OAuth server from, or that server itself. */
  server: string | OAuthEndpoints;
  /** Names the account for people, such as by its login. */
  nameAccount?(grant: IssuedOAuthGrant): Promise<string>;
  /** For a vendor that does not revoke as RFC 7009 says. */
  revoke?(grant: IssuedOAuthGrant): Promise<void>;
}

export interface OAuthEndpoints {
  authorization: string;
  token: string;
  revocation?: string;
  /** Added to the authorization request. */
  parameters?: Record<string, string>;
  /** For a token endpoint that takes JSON in place of a form. */
  takesJson?: boolean;
}

export interface IssuedOAuthGrant {
  accessToken: string;
  clientId: string;
  clientSecret?: string;
  /** These clients add no token by themselves. */
  http(options: Pick<HttpOptions, 'url'>): HttpClient;
}
