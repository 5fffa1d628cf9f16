import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ServiceName } from '@toolgate/contracts/primitives';
import { freePort, startMongo, startNats, type NatsServer, type Server } from '@toolgate/servers';
import {
  natsSettings,
  nodeArgumentsFor,
  portSettingOf,
  secretOf,
  waitFor,
} from '@toolgate/testing';

const READY_TIMEOUT_MS = 120_000;

export const OPERATOR_KEY = secretOf('the operator');
export const MASTER_KEY = secretOf('the master key');

/** A process that comes back on the same port and data. */
export interface Member {
  name: string;
  signal(signal: 'SIGSTOP' | 'SIGCONT'): void;
  kill(): Promise<void>;
  /** A server's start resolves when it is ready, and a service's at once. */
  start(): Promise<void>;
}

class OwnServer<Kind extends Server> implements Member {
  server?: Kind;
  private port?: number;
  mayEnd = false;

  constructor(
    readonly name: string,
    private readonly launch: (port?: number) => Promise<Kind>,
    private readonly crashes: string[],
  ) {}

  async start(): Promise<void> {
    this.server = await this.launch(this.port);
    this.port = Number(new URL(this.server.url).port);
    this.mayEnd = false;
    void this.server.exited.then((how) => this.mayEnd || this.crashes.push(how));
  }

  signal(signal: NodeJS.Signals): void {
    this.server?.signal(signal);
  }

  async kill(): Promise<void> {
    this.mayEnd = true;
    this.signal('SIGKILL');
    await this.server?.exited;
  }
}

/** Unlike a test's program, it logs to a file, which outlasts a failed run of hours. */
class Replica implements Member {
  readonly url: string;
  private child?: ChildProcess;

  constructor(
    readonly name: ServiceName,
    readonly port: number,
    private readonly cluster: Cluster,
  ) {
    this.url = `http://127.0.0.1:${port}`;
  }

  async start(): Promise<void> {
    const { build, env, logPath, crashes } = this.cluster;
    const log = openSync(logPath, 'a');
    const child = spawn(process.execPath, nodeArgumentsFor(build, this.name), {
      env: { ...env, ...portSettingOf(this) },
      stdio: ['ignore', log, log],
      // Ctrl-C must reach the run alone, which still needs the services to read the final state.
      detached: true,
    });
    closeSync(log);
    this.child = child;
    child.once('exit', (status, signal) => {
      if (this.child !== child) return;
      crashes.push(`${this.name} ended with ${status ?? signal}`);
      void this.start();
    });
    await once(child, 'spawn');
  }

  signal(signal: NodeJS.Signals): void {
    this.child?.kill(signal);
  }

  async kill(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  async isReady(): Promise<boolean> {
    const response = await fetch(`${this.url}/readyz`, { signal: AbortSignal.timeout(5000) });
    await response.text();
    return response.ok;
  }
}

/** Every service as processes of its own, on a NATS and a MongoDB that nothing else uses. */
export class Cluster {
  readonly crashes: string[] = [];
  readonly servers: OwnServer<Server>[] = [];
  readonly logPath: string;
  env: Record<string, string> = {};
  private readonly replicas: Replica[] = [];

  constructor(
    readonly build: string,
    private readonly folder: string,
    readonly dataDir: string = folder,
  ) {
    this.logPath = join(folder, 'services.log');
  }

  get members(): Member[] {
    return [...this.servers, ...this.replicas];
  }

  get gateways(): string[] {
    return this.replicas.filter(({ name }) => name === 'gateway').map(({ url }) => url);
  }

  async start(replicas: number): Promise<void> {
    await this.startServers();
    for (const name of ServiceName.options.flatMap((each) => Array(replicas).fill(each))) {
      this.replicas.push(new Replica(name, await freePort(), this));
    }
    await Promise.all(this.replicas.map((replica) => replica.start()));
    await this.ready();
  }

  async ready(): Promise<void> {
    for (const replica of this.replicas) {
      await waitFor(() => replica.isReady(), { timeoutMs: READY_TIMEOUT_MS }).catch(() => {
        throw new Error(`A replica of ${replica.name} did not become ready.`);
      });
    }
  }

  logs(): string {
    return readFileSync(this.logPath, 'utf8');
  }

  async stop(): Promise<void> {
    await Promise.all(this.members.map((member) => member.kill()));
  }

  private async startServers(): Promise<void> {
    const { crashes, folder, dataDir } = this;
    const options = { dataDir, onProgress: console.error };
    const nats = new OwnServer(
      'nats',
      (port) => startNats({ ...options, port, clientsKey: this.env.NATS_CLIENTS_SIGNING_KEY }),
      crashes,
    );
    const mongo = new OwnServer('mongodb', (port) => startMongo({ ...options, port }), crashes);
    this.servers.push(nats, mongo);
    await Promise.all([nats.start(), mongo.start()]);
    // The WebSocket's port changes at each restart.
    const { NATS_WEBSOCKET_URL, ...settings } = await natsSettings(
      nats.server as NatsServer,
      folder,
    );
    this.env = {
      ...settings,
      MONGODB_URL: String(mongo.server?.url),
      TOOLGATE_MASTER_KEY: MASTER_KEY,
      TOOLGATE_OPERATOR_KEY: OPERATOR_KEY,
    };
  }
}
