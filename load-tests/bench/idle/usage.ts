// What processes use, as Linux counts it.
import { readdirSync, readFileSync } from 'node:fs';

export interface Usage {
  residentBytes: number;
  cpuMs: number;
  writtenBytes: number;
}

/** The unit of CPU time in /proc, on every kernel. */
const TICK_MS = 10;

const read = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');

function figureIn(text: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(text)?.[1]);
}

export const commandLineOf = (pid: number): string[] => read(pid, 'cmdline').split('\0');

export function childrenOf(pid: number): number[] {
  const lists = readdirSync(`/proc/${pid}/task`).map((task) => read(pid, `task/${task}/children`));
  return lists.join(' ').split(' ').filter(Boolean).map(Number);
}

export function withDescendants(pid: number): number[] {
  return [pid, ...childrenOf(pid).flatMap(withDescendants)];
}

export function usageOf(pids: number[]): Usage {
  const usage = { residentBytes: 0, cpuMs: 0, writtenBytes: 0 };
  for (const pid of pids) {
    // The fields are counted from after the name, which may hold spaces.
    const [user, system] = read(pid, 'stat')
      .replace(/^.*\) /, '')
      .split(' ')
      .slice(11);
    usage.cpuMs += (Number(user) + Number(system)) * TICK_MS;
    usage.residentBytes += figureIn(read(pid, 'status'), 'VmRSS') * 1024;
    usage.writtenBytes += figureIn(read(pid, 'io'), 'write_bytes');
  }
  return usage;
}
