import { bus } from '../../shared/generator/bus';
import { legacyMcp, modernMcp, rest } from '../../shared/generator/dialects';
import { drive, type Load, type Measurement } from '../../shared/generator/drive';
import { whole } from '../../shared/figures';
import {
  confirmRecorded,
  startEchoToolgate,
  VETERAN_KEY,
} from '../../shared/targets/echo-toolgate';
import { startHttpUpstream } from '../../shared/targets/http-upstream';
import { PROXY_NAMES, startProxy, type ProxyName } from '../../shared/targets/proxies';
import { confirmAuditLog } from '../../shared/targets/toolgate';
import type { Workload } from './workloads';

export interface Target {
  label: string;
  isProxy: boolean;
  measure(workload: Workload, length: Pick<Load, 'seconds' | 'calls'>): Promise<Measurement>;
}

export interface ToolgateUnderLoad {
  targets: Target[];
  residentMegabytes(): number;
  /** Checks the audit log, and tells what was seen besides speed. */
  findings(): Promise<string>;
}

const DOORS = {
  mcp: { label: 'Toolgate, MCP 2025-11-25', dialect: legacyMcp },
  'mcp-modern': { label: 'Toolgate, MCP 2026-07-28', dialect: modernMcp },
  rest: { label: 'Toolgate, REST', dialect: rest },
  bus: { label: 'Toolgate, NATS', dialect: bus },
};

export type DoorName = keyof typeof DOORS;
export const DOOR_NAMES = Object.keys(DOORS) as DoorName[];
export const TARGET_NAMES: string[] = [...DOOR_NAMES, ...PROXY_NAMES];

export async function proxyTarget(name: ProxyName): Promise<Target> {
  const door = await startProxy(name);
  return {
    label: name,
    isProxy: true,
    measure: (workload, length) =>
      drive(legacyMcp({ ...door, tool: workload.tool }), { ...workload, ...length }),
  };
}

export async function toolgateTargets(
  folder: string,
  doors: DoorName[],
  httpUpstream = false,
): Promise<ToolgateUnderLoad> {
  const urls = httpUpstream ? { remote: `${await startHttpUpstream()}/mcp` } : undefined;
  // The first start creates the data directory, so that the one which is timed is a warm one.
  await (await startEchoToolgate(folder, urls)).stop();
  const toolgate = await startEchoToolgate(folder, urls);
  const headers = { Authorization: `Bearer ${VETERAN_KEY}` };
  let calls = 0;
  let mostMegabytes = 0;
  let longestLagMs = 0;

  const targetFor = (name: DoorName, connection = 'bench', suffix = ''): Target => ({
    label: DOORS[name].label + suffix,
    isProxy: false,
    async measure(workload, length) {
      const door = { port: toolgate.port, headers, tool: `${connection}__${workload.tool}` };
      const measurement = await drive(await DOORS[name].dialect(door), { ...workload, ...length });
      const endedAt = performance.now();
      mostMegabytes = Math.max(mostMegabytes, toolgate.residentMegabytes());
      calls += measurement.calls;
      // Waiting here also keeps Toolgate's unfinished writes out of the next target's turn.
      await confirmRecorded(toolgate, calls);
      longestLagMs = Math.max(longestLagMs, performance.now() - endedAt);
      return measurement;
    },
  });

  async function findings(): Promise<string> {
    const entries = await confirmAuditLog(toolgate.owner);
    return [
      `Record: all ${whole(calls)} calls, confirmed at most ${whole(longestLagMs)} ms after a run`,
      `Audit log: valid, ${whole(entries)} entries`,
      `Telemetry: ${toolgate.telemetry.received()}`,
      `Warm start: ${toolgate.startSeconds.toFixed(1)} s`,
      `Node process: at most ${whole(mostMegabytes)} MB resident at the end of a run`,
    ].join('\n');
  }

  const targets = doors.map((name) => targetFor(name));
  if (httpUpstream) targets.push(targetFor(doors[0] as DoorName, 'remote', ', HTTP upstream'));
  return { targets, residentMegabytes: toolgate.residentMegabytes, findings };
}
