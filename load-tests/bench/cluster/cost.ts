import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { rest, type Dialect } from '../../shared/generator/dialects';
import { drive, type Load } from '../../shared/generator/drive';
import { keyOf, nthTool } from '../../shared/targets/tool-names';
import type { Workspace } from '../../shared/targets/workspace';
import type { Fleet, Member } from './fleet';

export interface Cost {
  callsPerSecond: number;
  /** Microseconds of CPU for a call, over what each process uses when idle. */
  members: (Member & { micros: number })[];
}

export interface Effort {
  connections: number;
  seconds: number;
  warmUpCalls: number;
}

/** Linux counts a process's time in hundredths of a second. */
const MICROS_PER_TICK = 10_000;
const IDLE_MS = 3000;

function cpuMicros({ pid }: Member): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? [];
  const [user, system] = fields.slice(11, 13).map(Number) as [number, number];
  return (user + system) * MICROS_PER_TICK;
}

async function cpuDuring(
  members: Member[],
  work: () => Promise<unknown>,
): Promise<{ ms: number; micros: number[] }> {
  const [before, startedAt] = [members.map(cpuMicros), performance.now()];
  await work();
  const micros = members.map((member, index) => cpuMicros(member) - (before[index] as number));
  return { ms: performance.now() - startedAt, micros };
}

/** REST, with the next agent and tool for each call. */
function inTurn(url: string, kind: 'read' | 'write', { secret, size }: Workspace): Dialect {
  const port = Number(new URL(url).port);
  const dialectFor = (id: number): Dialect => {
    const headers = { Authorization: `Bearer ${keyOf(secret, id % size.agents)}` };
    return rest({ port, headers, tool: nthTool(kind, id, size.tools) });
  };
  return { ...dialectFor(0), request: (id, text) => dialectFor(id).request(id, text) };
}

/** Sends calls to every gateway at once, and reads what they cost each process. */
export async function costOf(
  kind: 'read' | 'write',
  fleet: Fleet,
  workspace: Workspace,
  effort: Effort,
): Promise<Cost> {
  const { gatewayUrls, members } = fleet;
  const connections = Math.ceil(effort.connections / gatewayUrls.length);
  let [calls, callsPerSecond] = [0, 0];

  async function send(length: Omit<Load, 'connections'>): Promise<void> {
    const before = await workspace.settled();
    const runs = await Promise.all(
      gatewayUrls.map((url) => drive(inTurn(url, kind, workspace), { connections, ...length })),
    );
    calls = runs.reduce((sum, run) => sum + run.calls, 0);
    callsPerSecond = runs.reduce((sum, run) => sum + run.callsPerSecond, 0);
    const after = await workspace.settled();
    const [seen, recorded] = [after.seen - before.seen, after.recorded - before.recorded];
    if (seen !== calls || recorded !== calls) {
      throw new Error(
        `${calls} calls were answered, ${seen} seen upstream, ${recorded} on record.`,
      );
    }
  }

  await send({ calls: Math.ceil(effort.warmUpCalls / gatewayUrls.length) });
  const idle = await cpuDuring(members, () => sleep(IDLE_MS));
  const busy = await cpuDuring(members, () => send({ seconds: effort.seconds }));
  const extraMicros = (index: number): number =>
    (busy.micros[index] as number) - ((idle.micros[index] as number) * busy.ms) / idle.ms;
  return {
    callsPerSecond,
    members: members.map((member, index) => ({
      ...member,
      micros: Math.max(0, extraMicros(index)) / calls,
    })),
  };
}
