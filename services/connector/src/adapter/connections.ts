import type { MonidConfig } from '@toolgate/contracts/billing';
import type { Connection, ConnectionView, Kind, Setups } from '@toolgate/contracts/connector';
import type { Caller } from '@toolgate/contracts/primitives';
import type { Change, RecordReader } from '@toolgate/service';
import type { Credentials } from './credentials';
import type { Upstream } from './upstream';

/** Names a connection, or another record of a workspace. */
export interface Place {
  workspace: string;
  id: string;
}

export type MonidSetup = Pick<MonidConfig, 'api_key' | 'base_url'>;

/** A connection's set-up under its kind's name. Any part may be a secret, so all of it is sealed. */
export interface StoredSetup extends Setups {
  /** Not among `Setups`: a connection that could ask for this kind would go round billing. */
  monid?: MonidSetup;
  /** The app of the catalogue that it is said to be. */
  app?: string;
  /** The configuration file's folder. */
  directory?: string;
  /** Only the configuration file may lead to a private network. */
  isFromFile: boolean;
}

export interface ConnectionChange {
  settings: Partial<
    Pick<Connection, 'name' | 'timeout_seconds' | 'session' | 'personal_to' | 'reviewed'>
  >;
  setup?: StoredSetup;
}

/** What an adapter's own operations may do with the stored connections. */
export interface StoredConnections {
  readSetup(reader: RecordReader, place: Place): Promise<StoredSetup>;
  /** What the connection's version covers, if the connection exists. */
  readSettings(reader: RecordReader, place: Place): Promise<object | undefined>;
  /** Refuses a connection that the plan lacks, or whose badge the caller has not confirmed. */
  assertMayConnect(caller: Caller, setup: StoredSetup, hasConfirmed?: boolean): Promise<void>;
  /** Creates or changes a connection. With a new set-up, it reconnects. */
  save(change: Change, place: Place, fields: ConnectionChange): Promise<void>;
  /** Resolves once its server has been tried. `again` reads its tools even if they have been read. */
  tryConnection(place: Place, options: { again: boolean }): Promise<void>;
  view(caller: Caller, id: string): Promise<ConnectionView>;
  /** The vault's secrets, for requests that are made while no connection is open. */
  credentialsOf(workspace: string): Credentials;
}

/** The connections that this replica has open. */
export interface OpenConnections {
  readonly isClosed: boolean;
  linkTo(place: Place): OpenLink | undefined;
  /** What the adapter's `open` returned for this connection. Fails if it is down or of another kind. */
  upstreamOf<Opened extends Upstream>(place: Place, kind: Kind): Promise<Opened>;
}

export interface OpenLink {
  /** Set while the server is connected. `bare` is what the adapter's `open` returned. */
  upstream?: { bare: Upstream };
  /** Resolves when the server is connected, or the attempt that is under way has failed. */
  tried(): Promise<void>;
  /** Connects if need be, and reads the tools again. */
  sync(): Promise<void>;
}
