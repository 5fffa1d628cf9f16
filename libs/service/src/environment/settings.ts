import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { AdmissionEnvironment, admissionSettings, type AdmissionSettings } from './admission';
import {
  BusClientEnvironment,
  busClientSettings,
  requireBusClientPair,
  type BusClientSettings,
} from './bus-clients';
import { SessionEnvironment, sessionSettings, type SessionSettings } from './sessions';

/** A start that cannot go on. Its message says why and what to do, and is shown without a stack. */
export class StartError extends Error {}

const Key = z.string().min(32, 'Use 32 characters or more');
const WholeNumber = z.coerce.number().int();
const Port = WholeNumber.min(0).max(65_535);

export const Environment = z.object({
  NATS_URL: z.string('Required').describe('NATS with JetStream. Put commas between several.'),
  NATS_CREDS: z.string().optional().describe('Path of a NATS credentials file.'),
  NATS_USER_JWT: z.string().optional().describe('In place of `NATS_CREDS`: the user’s token.'),
  NATS_USER_SEED: z.string().optional().describe('With `NATS_USER_JWT`: the user’s seed.'),
  ...BusClientEnvironment.shape,
  MONGODB_URL: z
    .string('Required')
    .describe('A MongoDB replica set. The database is `toolgate` unless the address names one.'),
  TOOLGATE_MASTER_KEY: Key.optional().describe(
    'Seals stored credentials. Keep it, and keep it safe.',
  ),
  TOOLGATE_PREVIOUS_MASTER_KEY: Key.optional().describe(
    'To change the master key: the old one, for one start of every service.',
  ),
  TOOLGATE_AUDIT_KEY: Key.optional().describe(
    'Signs the audit log’s checkpoints. By default the master key does.',
  ),
  TOOLGATE_PREVIOUS_AUDIT_KEY: Key.optional().describe(
    'To change the audit key: the old one, for one start of the audit service.',
  ),
  TOOLGATE_SERVICE_KEY: Key.optional().describe(
    'In place of the master key: one service’s own, from `toolgate deploy secrets`.',
  ),
  TOOLGATE_PREVIOUS_SERVICE_KEY: Key.optional().describe('Likewise, for the previous master key.'),
  TOOLGATE_OPERATOR_KEY: Key.optional().describe('Opens the operator’s routes. Closed without it.'),
  TOOLGATE_HOST: z.string().default('127.0.0.1').describe('The address to listen on.'),
  TOOLGATE_PORT: Port.default(8080).describe('The gateway’s port.'),
  TOOLGATE_HEALTH_PORT: Port.optional().describe(
    'Serves `/healthz`, `/readyz` and `/metrics` for any service. Keep it private.',
  ),
  TOOLGATE_PUBLIC_URL: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('The base of every link. By default, the gateway’s own address.'),
  TOOLGATE_PROXY_HOPS: WholeNumber.min(0)
    .max(10)
    .default(0)
    .describe('Proxies before the gateway that add to `X-Forwarded-For`, for throttling sign-in.'),
  ...AdmissionEnvironment.shape,
  TOOLGATE_FRAME_ORIGINS: z
    .string()
    .regex(
      /^(\s*https?:\/\/[\w.-]+(:\d+)?\/?\s*(,|$))+$/,
      'Give origins such as https://app.example.com, with commas between them',
    )
    .optional()
    .describe(
      'Origins that may show the console in a frame, with commas between. None by default.',
    ),
  TOOLGATE_STREAM_REPLICAS: WholeNumber.min(1)
    .max(5)
    .default(1)
    .describe('Copies of each stream, when it is first made.'),
  TOOLGATE_RECORD_PARTITIONS: WholeNumber.min(1)
    .max(16)
    .default(1)
    .describe('Writers that share the workspaces. Each needs an audit replica to itself.'),
  TOOLGATE_STREAMS: z
    .enum(['make', 'await'])
    .default('make')
    .describe('`await` is for a service whose NATS user may not make the streams.'),
  TOOLGATE_DRAIN_SECONDS: z.coerce
    .number()
    .min(0)
    .max(600)
    .default(60)
    .describe('How long a stopping connector waits for the calls that it has sent.'),
  ...SessionEnvironment.shape,
  TOOLGATE_DATA_DIR: z
    .string()
    .default('.toolgate')
    .describe('Where a connector that runs by itself keeps profiles. `start` takes `--data-dir`.'),
  TOOLGATE_META_GRAPH_URL: z
    .url({ protocol: /^https?$/ })
    .default('https://graph.facebook.com/v26.0')
    .describe('Meta’s Graph API, with its version, for Check my Meta app.'),
  TOOLGATE_REPORT_URL: z
    .url({ protocol: /^(https?|mailto)$/ })
    .max(2000)
    .optional()
    .describe('An issue form or `mailto:` address. Whoever sends a write-up gets it filled in.'),
  LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .default('info')
    .describe('Logs are JSON lines on standard error. `debug` has a line for every call.'),
});

export interface Settings {
  natsUrl: string;
  /** The text of the credentials file. */
  natsCreds?: string;
  busClients?: BusClientSettings;
  mongodbUrl: string;
  /** The master key, or this one service's key that was derived from it. */
  masterKey?: string;
  previousMasterKey?: string;
  auditKey?: string;
  previousAuditKey?: string;
  operatorKey?: string;
  host: string;
  port: number;
  healthPort?: number;
  publicUrl: string;
  frameOrigins: string[];
  proxyHops: number;
  admission: AdmissionSettings;
  /** Unset where another process makes the streams. */
  streamReplicas?: number;
  recordPartitions: number;
  drainMs: number;
  sessions: SessionSettings;
  dataDir: string;
  /** The file that `toolgate start` is about to apply. */
  configFile?: string;
  metaGraphUrl: string;
  reportUrl?: string;
  logLevel: string;
  /**
   * Names this process in leases. Give a fixed name only where no two processes can have it at
   * once: a restart then takes over its leases without waiting for them to run out.
   */
  instance?: string;
  /**
   * This process runs every service, on a NATS and a MongoDB that start and end with it. The data
   * directory's lock then proves that there is no other replica.
   */
  isSelfContained?: boolean;
}

function addressOf(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

function readCreds(path: string | undefined): string | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path, 'utf8');
  } catch (error) {
    throw new StartError(`NATS_CREDS cannot be read: ${(error as Error).message}`);
  }
}

type NatsLogin = Partial<Record<'NATS_CREDS' | 'NATS_USER_JWT' | 'NATS_USER_SEED', string>>;

export function natsCredsOf(env: NatsLogin): string | undefined {
  const { NATS_USER_JWT: token, NATS_USER_SEED: seed } = env;
  if (!token && !seed) return readCreds(env.NATS_CREDS || undefined);
  if (!token || !seed) throw new StartError('Set both NATS_USER_JWT and NATS_USER_SEED.');
  const block = (label: string, text: string): string =>
    `-----BEGIN ${label}-----\n${text}\n------END ${label}------\n`;
  return block('NATS USER JWT', token) + block('USER NKEY SEED', seed);
}

export function readSettings(environment: Record<string, string | undefined>): Settings {
  const given = Object.entries(environment).filter(([, value]) => value !== '');
  const parsed = Environment.superRefine(requireBusClientPair).safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    const faults = parsed.error.issues.map(
      ({ path, message }) => `  ${path.join('.')}: ${message}`,
    );
    throw new StartError(['The environment needs correcting:', ...faults].join('\n'));
  }
  const env = parsed.data;
  const publicUrl = env.TOOLGATE_PUBLIC_URL ?? addressOf(env.TOOLGATE_HOST, env.TOOLGATE_PORT);
  return {
    natsUrl: env.NATS_URL,
    natsCreds: natsCredsOf(env),
    busClients: busClientSettings(env),
    mongodbUrl: env.MONGODB_URL,
    masterKey: env.TOOLGATE_SERVICE_KEY ?? env.TOOLGATE_MASTER_KEY,
    previousMasterKey: env.TOOLGATE_PREVIOUS_SERVICE_KEY ?? env.TOOLGATE_PREVIOUS_MASTER_KEY,
    auditKey: env.TOOLGATE_AUDIT_KEY,
    previousAuditKey: env.TOOLGATE_PREVIOUS_AUDIT_KEY,
    operatorKey: env.TOOLGATE_OPERATOR_KEY,
    host: env.TOOLGATE_HOST,
    port: env.TOOLGATE_PORT,
    healthPort: env.TOOLGATE_HEALTH_PORT,
    publicUrl: publicUrl.replace(/\/+$/, ''),
    admission: admissionSettings(env),
    proxyHops: env.TOOLGATE_PROXY_HOPS,
    frameOrigins: env.TOOLGATE_FRAME_ORIGINS?.match(/[^\s,]+/g) ?? [],
    streamReplicas: env.TOOLGATE_STREAMS === 'make' ? env.TOOLGATE_STREAM_REPLICAS : undefined,
    recordPartitions: env.TOOLGATE_RECORD_PARTITIONS,
    drainMs: env.TOOLGATE_DRAIN_SECONDS * 1000,
    sessions: sessionSettings(env),
    dataDir: resolve(env.TOOLGATE_DATA_DIR),
    metaGraphUrl: env.TOOLGATE_META_GRAPH_URL.replace(/\/+$/, ''),
    reportUrl: env.TOOLGATE_REPORT_URL,
    logLevel: env.LOG_LEVEL,
  };
}
