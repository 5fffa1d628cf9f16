import { join } from 'node:path';
import type { ConfigInput } from '@toolgate/contracts/config';
import { newSecret } from '@toolgate/servers';
import { waitFor } from '@toolgate/testing';
import { ECHO_SERVER } from './node-process';
import type { ServiceProcess } from './separate-services';
import { startSeparateToolgate, startServers } from './system';
import { startTelemetrySink, type TelemetrySink } from './telemetry-sink';
import { BASE_CONFIG, RAISED_LIMITS, startToolgate, type Reached, type Toolgate } from './toolgate';

/** Of an agent whose plain changes run unattended. */
export const VETERAN_KEY = newSecret();

const RECORD_TIMEOUT_MS = 120_000;

// Every check is on, the scan for personal data included. The limits are only raised.
export const ECHO_CONNECTION = {
  id: 'bench',
  mcp: { command: ECHO_SERVER[0], args: ECHO_SERVER.slice(1) },
  limits: RAISED_LIMITS,
  allow_personal_data: false,
  tools: { echo: {}, save: {} },
};

function echoConfig(urls: Record<string, string>): ConfigInput {
  const remote = Object.entries(urls).map(([id, url]) => ({
    ...ECHO_CONNECTION,
    id,
    mcp: { url },
  }));
  return {
    ...BASE_CONFIG,
    agents: [...BASE_CONFIG.agents, { id: 'veteran', level: 4, key: VETERAN_KEY }],
    connections: [ECHO_CONNECTION, ...remote],
  };
}

/** A Toolgate with telemetry on, in front of the echo server and of `urls`, by id. */
export async function startEchoToolgate(
  folder: string,
  urls: Record<string, string> = {},
  settings: Record<string, string> = {},
): Promise<Toolgate & { telemetry: TelemetrySink }> {
  const telemetry = await startTelemetrySink();
  const env = { ...telemetry.env, ...settings };
  return { ...(await startToolgate(folder, echoConfig(urls), env)), telemetry };
}

/** The same, with each service in its own process. */
export async function startSeparateEchoToolgate(
  folder: string,
  urls: Record<string, string> = {},
): Promise<Reached & { services: ServiceProcess[]; telemetry: TelemetrySink }> {
  const telemetry = await startTelemetrySink();
  const settings = { ...(await startServers(join(folder, 'data'))), ...telemetry.env };
  return { ...(await startSeparateToolgate(settings, echoConfig(urls))), telemetry };
}

/** Waits until the activity log holds exactly this many calls, all of which succeeded. */
export async function confirmRecorded({ owner }: Reached, calls: number): Promise<void> {
  const check = async (): Promise<true> => {
    const summary = await owner.run('activity.summary', {});
    if (summary.total === calls && summary.by_status.succeeded === calls) return true;
    throw new Error(
      `${calls} calls succeeded, but the activity log says ${JSON.stringify(summary)}`,
    );
  };
  await waitFor(check, { timeoutMs: RECORD_TIMEOUT_MS });
}
