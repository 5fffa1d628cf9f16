import { InvalidArgumentError, type Command } from 'commander';
import { listOf, positiveInteger } from '../../shared/options';
import { compare, type Plan } from './compare';
import { fanOut } from './fan-out';
import { startWithMany } from './many-connections';
import { watchMemory } from './memory';
import { RIVAL_NAMES } from './rivals';
import { DOOR_NAMES } from './toolgate-targets';
import { WORKLOAD_NAMES } from './workloads';

const TARGET_NAMES: string[] = [...DOOR_NAMES, ...RIVAL_NAMES];
const CHOICES = `toolgate (every door), ${TARGET_NAMES.join(', ')}`;

function targetList(text: string): string[] {
  const names = text.split(',').flatMap((name) => (name === 'toolgate' ? DOOR_NAMES : name));
  if (names.every((name) => TARGET_NAMES.includes(name))) return names;
  throw new InvalidArgumentError(`Choose from ${CHOICES}.`);
}

type Options = Plan & { many?: true; subscribers?: number; memory?: true; calls: number };

export function defineSideBySide(command: Command): Command {
  return command
    .description('Compares Toolgate with two MCP proxies and nginx, in front of one echo server.')
    .option('--targets <list>', CHOICES, targetList, TARGET_NAMES)
    .option('--workloads <list>', 'what to send', listOf(WORKLOAD_NAMES), WORKLOAD_NAMES)
    .option('--seconds <n>', 'length of one run', positiveInteger, 2)
    .option('--rounds <n>', 'runs of each target', positiveInteger, 5)
    .option('--warm-up-calls <n>', 'unmeasured calls to each target', positiveInteger, 40_000)
    .option('--http-upstream', 'add remote to --workloads')
    .option('--separate-processes', 'run each service in its own process')
    .option('--many', 'time a start with 200 connections, half of them down, instead')
    .option('--subscribers <n>', 'time a proposal reaching this many instead', positiveInteger)
    .option('--memory', "show Toolgate's memory across many calls instead")
    .option('--calls <n>', 'how many, for --memory', positiveInteger, 200_000);
}

export async function sideBySide(folder: string, options: Options): Promise<void> {
  if (options.many) return startWithMany(folder);
  if (options.subscribers) return fanOut(folder, options.subscribers);
  if (!options.memory) return compare(folder, options);
  const doors = DOOR_NAMES.filter((name) => options.targets.includes(name));
  if (doors.length === 0) throw new Error('--memory measures Toolgate. Name it in --targets.');
  return watchMemory(folder, doors, options.calls, options.separateProcesses);
}
