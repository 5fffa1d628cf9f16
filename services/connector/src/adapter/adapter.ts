import type { Badge, WorkerGroup } from '@toolgate/contracts/common';
import type { Kind, OAuthSetup, SessionMode } from '@toolgate/contracts/connector';
import type { Database, RecordReader, ServiceContext } from '@toolgate/service';
import type { Logger } from 'pino';
import type { Place } from '../connection/address';
import type { Sessions } from '../session/start';
import type { Upstream, UpstreamEvents } from '../upstream/upstream';
import type { Credentials } from './credentials';
import type { HttpClient, HttpOptions } from './http-client';

/** One kind of connection. Its calls pass the same checks as any other's. */
export interface Adapter<Setup> {
  /** What may be shown of a set-up. Without a badge, it is not verified. */
  describe(setup: Setup): { worker_group: WorkerGroup; host: string; badge?: Badge };
  /** The addresses in a set-up, which must be public HTTPS if it came through the API. */
  urls?(setup: Setup): string[];
  /** The credentials written in a set-up, to be taken out of replies. See `secretsAmong`. */
  secrets?(setup: Setup): string[];
  /** How people sign in, if they do. It is opened only once somebody has. */
  signIn?(setup: Setup): SignInPlan | undefined;
  /** A rejection says why in words for an owner. It is tried again. */
  open(setup: Setup, context: AdapterContext): Promise<Upstream>;
  /** Runs once as the service starts, to serve operations of the adapter's own. */
  start?(context: ServiceContext, connections: OpenConnections): void | Promise<void>;
}

export interface AdapterContext {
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
  sessions: Sessions;
  /** A pool of connections to one origin. It is closed with the upstream. */
  http(options: HttpOptions): HttpClient;
}

export interface OpenConnections {
  /** What the adapter's `open` returned for this connection. Fails if it is down or of another kind. */
  upstreamOf<Opened extends Upstream>(place: Place, kind: Kind): Promise<Opened>;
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
