import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { median, report, whole } from '../../shared/figures';
import { built, nodeFlags } from '../../shared/targets/node-process';
import { OWNER_TOKEN } from '../../shared/targets/toolgate';
import { elapsedMs, repeat } from '../../shared/timing';

const TARGET_MS = 60;
const ROUNDS = 21;

function timeNode(args: string[]): Promise<number> {
  return elapsedMs(() => promisify(execFile)(process.execPath, args));
}

/** The command and an empty Node program take turns. */
export async function measureCommand(url: string): Promise<void> {
  const words = ['approvals', 'list', '--url', url, '--token', OWNER_TOKEN];
  const rounds = await repeat(ROUNDS, async () => ({
    empty: await timeNode(['-e', '0']),
    command: await timeNode([...nodeFlags(), built('toolgate.js'), ...words]),
  }));
  const emptyMs = median(rounds.map(({ empty }) => empty));
  const commandMs = median(rounds.map(({ command }) => command));
  report(
    `toolgate approvals list; target ${TARGET_MS} ms more`,
    `${whole(commandMs)} ms, against ${whole(emptyMs)} ms for node -e 0`,
    commandMs - emptyMs > TARGET_MS,
  );
}
