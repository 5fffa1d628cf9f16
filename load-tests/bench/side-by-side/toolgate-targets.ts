import { whole } from '../../shared/figures';
import { bus } from '../../shared/generator/bus';
import { legacyMcp, modernMcp, rest } from '../../shared/generator/dialects';
import { drive } from '../../shared/generator/drive';
import {
  confirmRecorded,
  startEchoToolgate,
  startSeparateEchoToolgate,
  VETERAN_KEY,
} from '../../shared/targets/echo-toolgate';
import type { TelemetrySink } from '../../shared/targets/telemetry-sink';
import { confirmAuditLog, type Reached } from '../../shared/targets/toolgate';
import type { Target } from './target';

const DOORS = {
  mcp: { label: 'Toolgate, MCP 2025-11-25', dialect: legacyMcp },
  'mcp-modern': { label: 'Toolgate, MCP 2026-07-28', dialect: modernMcp },
  rest: { label: 'Toolgate, REST', dialect: rest },
  bus: { label: 'Toolgate, NATS', dialect: bus },
};

export type DoorName = keyof typeof DOORS;
export const DOOR_NAMES = Object.keys(DOORS) as DoorName[];

interface Setup {
  doors: DoorName[];
  /** Of the echo server over HTTP, which the first door then reaches too. */
  httpOrigin?: string;
  /** Each service runs in its own process. */
  separate?: boolean;
}

interface Running extends Reached {
  telemetry: TelemetrySink;
  startSeconds?: number;
  /** Of the largest Node process. */
  residentMegabytes(): number;
}

export interface ToolgateUnderLoad {
  targets: Target[];
  residentMegabytes(): number;
  /** Checks the audit log, and tells what was seen besides speed. */
  findings(): Promise<string>;
}

const CONNECTION_IDS = { stdio: 'bench', http: 'remote' };

async function start(folder: string, { httpOrigin, separate }: Setup): Promise<Running> {
  const urls = httpOrigin ? { [CONNECTION_IDS.http]: `${httpOrigin}/mcp` } : {};
  if (separate) {
    const { services, ...toolgate } = await startSeparateEchoToolgate(folder, urls);
    const residentMegabytes = (): number =>
      Math.max(...services.map((service) => service.residentMegabytes()));
    return { ...toolgate, residentMegabytes };
  }
  // The first start creates the data directory, so that the one which is timed is a warm one.
  await (await startEchoToolgate(folder, urls)).stop();
  return startEchoToolgate(folder, urls);
}

export async function toolgateTargets(folder: string, setup: Setup): Promise<ToolgateUnderLoad> {
  const { doors, httpOrigin, separate } = setup;
  const toolgate = await start(folder, setup);
  const headers = { Authorization: `Bearer ${VETERAN_KEY}` };
  let calls = 0;
  let mostMegabytes = 0;
  let longestLagMs = 0;

  const targetFor = (name: DoorName, upstream: Target['upstream']): Target => ({
    label: DOORS[name].label,
    isProxy: false,
    upstream,
    async measure(workload, length) {
      const tool = `${CONNECTION_IDS[upstream]}__${workload.tool}`;
      const door = { port: toolgate.port, headers, tool };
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
      ...(toolgate.startSeconds ? [`Warm start: ${toolgate.startSeconds.toFixed(1)} s`] : []),
      `${separate ? 'Largest Node' : 'Node'} process: at most ${whole(mostMegabytes)} MB resident at the end of a run`,
    ].join('\n');
  }

  const targets = doors.map((name) => targetFor(name, 'stdio'));
  if (httpOrigin) targets.push(targetFor(doors[0] as DoorName, 'http'));
  return { targets, residentMegabytes: toolgate.residentMegabytes, findings };
}
