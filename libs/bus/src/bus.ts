import type { RecordKind } from '@toolgate/contracts/primitives';
import { Bodies, encodeBody, isTooLargeToInline } from './bodies/bodies';
import { Backlog } from './calls/backlog';
import { CallStream } from './calls/call-stream';
import { Cancellations, type Cancellation } from './calls/cancellations';
import { ensureReaders } from './calls/durable-reader';
import { Restores } from './calls/restores';
import { Trimmer } from './calls/trimmer';
import { connectNats, type ConnectionOptions, type Nats, type Stop } from './connection';
import { ensureBucket, KeyValues } from './jetstream/key-values';
import { Publisher } from './jetstream/publisher';
import { cancelSubject, ensureStreams, stateSubject } from './jetstream/streams';
import { Requests } from './requests/requests';
import { SettingsFollower } from './settings/settings-follower';
import type { Commit } from './settings/state';

interface BusOptions extends ConnectionOptions {
  /** Copies of each stream that is missing. Without it, the streams are left to another process. */
  replicas?: number;
}

/** Toolgate's one way to NATS. */
export class Bus {
  readonly backlog: Backlog;
  readonly bodies: Bodies;
  readonly calls: CallStream;
  readonly requests: Requests;
  readonly restores: Restores;
  private readonly publisher: Publisher;

  private constructor(
    private readonly nats: Nats,
    readonly keyValues: KeyValues,
  ) {
    this.publisher = new Publisher(nats);
    this.backlog = new Backlog(nats);
    this.bodies = new Bodies(nats, this.publisher);
    this.calls = new CallStream(nats, this.publisher, this.bodies);
    this.requests = new Requests(nats);
    this.restores = new Restores(nats, keyValues);
  }

  static async connect({ replicas, ...options }: BusOptions): Promise<Bus> {
    const nats = await connectNats(options);
    try {
      if (replicas !== undefined) {
        await ensureStreams(nats, replicas);
        await ensureBucket(nats, replicas);
        // These come last, since the other services wait for them.
        await ensureReaders(nats);
      }
      return new Bus(nats, await KeyValues.open(nats));
    } catch (error) {
      await nats.connection.close();
      throw error;
    }
  }

  get isConnected(): boolean {
    return this.nats.isConnected;
  }

  get serverVersion(): string {
    return this.nats.connection.info?.version ?? '';
  }

  /** It holds no record until its first `confirm`. */
  followSettings(kinds: RecordKind<unknown>[]): SettingsFollower {
    return new SettingsFollower(this.nats, this.requests, this.bodies, kinds);
  }

  /** Resolves once the cancellation is stored, so that a service that is down still hears of it. */
  async cancel(cancellation: Cancellation): Promise<void> {
    const { workspace, agent = '_runs' } = cancellation;
    await this.publisher.publish(cancelSubject(workspace, agent), JSON.stringify(cancellation));
  }

  /** Resolves once it has heard those that are stored, and goes on until it is stopped. */
  async followCancellations(
    onHeard?: (cancellation: Cancellation) => void,
  ): Promise<Cancellations> {
    const cancellations = new Cancellations(this.nats, onHeard);
    await cancellations.confirm().catch((error: unknown) => {
      cancellations.stop();
      throw error;
    });
    return cancellations;
  }

  trimmer(): Trimmer {
    return new Trimmer(this.nats);
  }

  async publishCommit(commit: Commit): Promise<void> {
    const text: string = JSON.stringify(commit);
    const body = isTooLargeToInline(text) ? await this.bodies.store(text) : text;
    await this.publisher.publish(stateSubject(commit.owner), encodeBody(body));
  }

  /** Tells every listener that is there now. A hint only: it is not stored, and may be lost. */
  broadcast(topic: string, message: unknown): void {
    this.nats.connection.publish(`toolgate.hint.${topic}`, JSON.stringify(message));
  }

  listen<Message>(topic: string, handle: (message: Message) => void): Stop {
    const subscription = this.nats.connection.subscribe(`toolgate.hint.${topic}`, {
      callback: (error, message) => {
        if (!error) handle(message.json<Message>());
      },
    });
    return () => subscription.unsubscribe();
  }

  async close(): Promise<void> {
    const { connection } = this.nats;
    if (this.isConnected) await connection.flush().catch(() => undefined);
    await connection.close();
  }
}
