import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ToolgateClient } from '@toolgate/client';
import type { ConfigInput } from '@toolgate/contracts/config';
import { freePort, newSecret } from '@toolgate/servers';
import { built, startNode, type NodeProcess } from './node-process';

export interface Deployment {
  url: string;
  operatorKey: string;
}

/** A gateway, and clients for it. */
export interface Reached extends Deployment {
  port: number;
  operator: ToolgateClient;
  /** The owner and the agent of `BASE_CONFIG`. */
  owner: ToolgateClient;
  agent: ToolgateClient;
}

export interface Toolgate extends Reached, NodeProcess {
  /** From launching the process to its first 200 on /readyz. */
  startSeconds: number;
}

export const OPERATOR_KEY = newSecret();
export const OWNER_TOKEN = newSecret();
export const AGENT_KEY = newSecret();

export const WORKSPACE = 'bench';
export const RAISED_LIMITS = { per_minute: 100_000_000, per_day: 2_000_000_000 };

export const BASE_CONFIG = {
  workspace: { id: WORKSPACE },
  people: [{ id: 'owner', email: 'owner@example.com', role: 'owner', token: OWNER_TOKEN }],
  agents: [{ id: 'caller', level: 1, key: AGENT_KEY }],
} satisfies ConfigInput;

export const isReadyAt = (port: number) => async (): Promise<boolean> =>
  (await fetch(`http://127.0.0.1:${port}/readyz`)).ok;

export function reachedAt(port: number): Reached {
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    port,
    operatorKey: OPERATOR_KEY,
    operator: new ToolgateClient({ url, token: OPERATOR_KEY }),
    owner: new ToolgateClient({ url, token: OWNER_TOKEN }),
    agent: new ToolgateClient({ url, token: AGENT_KEY }),
  };
}

/** Runs `toolgate start` with its files in `folder`. It starts any server that `settings` leaves out. */
export async function startToolgate(
  folder: string,
  config: ConfigInput,
  settings: Record<string, string> = {},
): Promise<Toolgate> {
  const configPath = join(folder, 'toolgate.json');
  await writeFile(configPath, JSON.stringify(config), { mode: 0o600 });
  const port = await freePort();
  const flags = ['--config', configPath, '--data-dir', join(folder, 'data'), '--port', `${port}`];
  const env = { TOOLGATE_OPERATOR_KEY: OPERATOR_KEY, ...settings };

  const launchedAt = performance.now();
  const node = await startNode([built('toolgate.js'), 'start', ...flags], isReadyAt(port), env);
  return { ...node, ...reachedAt(port), startSeconds: (performance.now() - launchedAt) / 1000 };
}

/** Gives the number of entries, once the audit log's chain is found whole. */
export async function confirmAuditLog(owner: ToolgateClient): Promise<number> {
  const log = await owner.run('audit.verify', {});
  if (!log.valid) throw new Error(`The audit log is broken: ${JSON.stringify(log)}`);
  return log.entries;
}
