import type { Bus, ReadModels } from '@toolgate/bus';
import type { CallCopies } from '@toolgate/contracts/audit';
import type { InputOf, Operation, OutputOf, ParsedInputOf } from '@toolgate/contracts/operation';
import type { Caller, RecordKind, ServiceName } from '@toolgate/contracts/primitives';
import { ERASURES } from '@toolgate/contracts/workspace';
import type { PollingJob } from '@toolgate/durable';
import type { Logger } from 'pino';
import type { Database } from './database/database';
import type { ReadinessCheck } from './lifecycle/readiness';
import type { Needs } from './needs';
import type { RecordStore } from './records/record-store';
import type { Versions } from './records/versions';
import type { Sealer } from './crypto/sealer';
import type { Settings } from './environment/settings';
import type { Metrics } from './telemetry/metrics';
import type { RestorePruner, Migration, Restore } from './upkeep/hooks';

export type Cleanup = () => void | Promise<void>;

export interface Service {
  name: ServiceName;
  /** The kinds of record that it stores. */
  owns: RecordKind<unknown>[];
  /** The kinds that it holds in memory, its own or another service's. Reading any other throws. */
  reads: RecordKind<unknown>[];
  needs?: Needs;
  /** In order: the first takes its data from format 1 to 2. Only ever add to the end. */
  migrations?: Migration[];
  /** Keeps a restore from bringing back what was revoked or erased. */
  pruneRestoredData?: RestorePruner;
  /** Ends what was under way in a restored backup, before `start`. It must bear being run again. */
  afterRestore?(context: ServiceContext, restore: Restore): Promise<void>;
  /**
   * Erases whatever it keeps of a call's arguments, result and texts. It must bear being run
   * again, and needs only the database, since a restore runs it while Toolgate is stopped.
   */
  eraseCopies?(database: Database, copies: CallCopies): Promise<void>;
  start(context: ServiceContext): Promise<void>;
}

/** Every service also erases its part of a deleted workspace. */
export const kindsReadBy = ({ reads }: Service): RecordKind<unknown>[] => [ERASURES, ...reads];

export interface ServiceContext {
  settings: Settings;
  /** Names this process among the replicas. */
  instance: string;
  log: Logger;
  bus: Bus;
  database: Database;
  records: RecordStore;
  versions: Versions;
  models: ReadModels;
  metrics: Metrics;

  /** Serves an operation until the service stops. The read models are current when `handle` runs. */
  serve<Of extends Operation>(
    operation: Of,
    handle: (input: ParsedInputOf<Of>, caller: Caller) => OutputOf<Of> | Promise<OutputOf<Of>>,
  ): Cleanup;

  /** Asks another service, which will know of every change of settings that this one knows of. */
  ask<Of extends Operation>(
    operation: Of,
    caller: Caller,
    input: InputOf<Of>,
  ): Promise<OutputOf<Of>>;

  /** The same, but it waits some seconds for a service that is starting or a lease to pass on. */
  askPatiently<Of extends Operation>(
    operation: Of,
    caller: Caller,
    input: InputOf<Of>,
    patienceMs?: number,
  ): Promise<OutputOf<Of>>;

  /** Repeats `work`, one run at a time, until the service stops. A failure is logged. */
  every(intervalMs: number, work: () => Promise<void>): Cleanup;

  /** The same for a job whose work is all in the database. It is spared runs that could find none. */
  poll(intervalMs: number, job: PollingJob): Cleanup;

  /** Gives a function that has `work` run after `delayMs`, and again for as long as it fails. */
  onDemand(delayMs: number, work: () => Promise<void>): () => void;

  /** Clean-ups run in the reverse order of their adding. */
  onStop(cleanup: Cleanup): void;

  /** What to do for a deleted workspace while its data is still there. It must bear repeating. */
  beforeErasing: ((workspace: string) => Promise<void>)[];
  /** Fails if the master key is missing, or is not the one that sealed this service's secrets. */
  openSealer(): Promise<Sealer>;

  addReadinessCheck(check: ReadinessCheck): void;
  isReady(): boolean;
}
