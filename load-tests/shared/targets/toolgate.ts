import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, waitFor } from '@toolgate/testing';
import type { Door } from '../generator/dialects';
import { built, ECHO_SERVER, startNode, type NodeProcess } from './node-process';
import { startTelemetrySink, type TelemetrySink } from './telemetry-sink';

export interface Toolgate extends NodeProcess {
  url: string;
  door: Door;
  telemetry: TelemetrySink;
  /** From launching the process to its first 200 on /readyz. */
  startSeconds: number;
  /** Waits until the activity list holds exactly this many calls, all of which succeeded. */
  confirmRecorded(calls: number): Promise<void>;
  /** Gives the number of entries, once the audit log's chain is found whole. */
  confirmAuditLog(): Promise<number>;
}

export const AGENT_KEY = randomBytes(24).toString('hex');
/** Of an agent whose plain changes run unattended. */
export const VETERAN_KEY = randomBytes(24).toString('hex');
export const OWNER_TOKEN = randomBytes(24).toString('hex');

const RECORD_TIMEOUT_MS = 120_000;

// Every check is on, the scan for personal data included. The limits are only raised.
const CONFIGURATION = {
  workspace: { id: 'bench', name: 'Benchmark' },
  people: [
    { id: 'owner', name: 'Owner', email: 'owner@example.com', role: 'owner', token: OWNER_TOKEN },
  ],
  agents: [
    { id: 'caller', level: 1, key: AGENT_KEY },
    { id: 'veteran', level: 4, key: VETERAN_KEY },
  ],
  connections: [
    {
      id: 'bench',
      mcp: { command: ECHO_SERVER[0], args: ECHO_SERVER.slice(1) },
      limits: { per_minute: 100_000_000, per_day: 2_000_000_000 },
      allow_personal_data: false,
      tools: { echo: {}, save: {} },
    },
  ],
};

export async function readAsOwner<Body>(url: string): Promise<Body> {
  const response = await fetch(url, { headers: { Authorization: `Bearer ${OWNER_TOKEN}` } });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Body;
}

async function confirmRecorded(url: string, calls: number): Promise<void> {
  type Summary = { total: number; by_status: { succeeded?: number } };
  const check = async (): Promise<true> => {
    const summary = await readAsOwner<Summary>(`${url}/v1/activity/summary`);
    if (summary.total === calls && summary.by_status.succeeded === calls) return true;
    throw new Error(`${calls} calls succeeded, but the record says ${JSON.stringify(summary)}`);
  };
  await waitFor(check, { timeoutMs: RECORD_TIMEOUT_MS });
}

async function confirmAuditLog(url: string): Promise<number> {
  const log = await readAsOwner<{ valid: boolean; entries: number }>(`${url}/v1/audit/verify`);
  if (!log.valid) throw new Error(`The audit log is broken: ${JSON.stringify(log)}`);
  return log.entries;
}

/** Starts `toolgate` with its files in `folder`, in front of the echo server and of `urls`, by id. */
export async function startToolgate(
  folder: string,
  urls: Record<string, string> = {},
  settings: Record<string, string> = {},
): Promise<Toolgate> {
  const configPath = join(folder, 'toolgate.json');
  const [local] = CONFIGURATION.connections;
  const remote = Object.entries(urls).map(([id, url]) => ({ ...local, id, mcp: { url } }));
  const connections = [local, ...remote];
  await writeFile(configPath, JSON.stringify({ ...CONFIGURATION, connections }, null, 2), {
    mode: 0o600,
  });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const flags = ['--config', configPath, '--data-dir', join(folder, 'data'), '--port', `${port}`];

  const telemetry = await startTelemetrySink();

  const launchedAt = performance.now();
  const node = await startNode(
    [built('toolgate.js'), 'start', ...flags],
    async () => (await fetch(`${url}/readyz`)).ok,
    { ...telemetry.env, ...settings },
  );
  return {
    ...node,
    url,
    telemetry,
    door: { port, tool: 'bench__echo', headers: { Authorization: `Bearer ${AGENT_KEY}` } },
    startSeconds: (performance.now() - launchedAt) / 1000,
    confirmRecorded: (calls) => confirmRecorded(url, calls),
    confirmAuditLog: () => confirmAuditLog(url),
  };
}
