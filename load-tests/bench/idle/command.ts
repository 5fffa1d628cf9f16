import { execFile } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { promisify } from 'node:util';
import { median, report, whole } from '../../shared/figures';
import { built } from '../../shared/targets/node-process';
import { OWNER_TOKEN } from '../../shared/targets/toolgate';
import { elapsedMs, repeat } from '../../shared/timing';

const TARGET_MS = 60;
const ROUNDS = 21;

/** The command's first line looks for Node here. */
const env = { ...process.env, PATH: dirname(process.execPath) + delimiter + process.env.PATH };

function timeProgram(program: string, args: string[]): Promise<number> {
  return elapsedMs(() => promisify(execFile)(program, args, { env }));
}

/** The command and an empty Node program take turns. */
export async function measureCommand(url: string): Promise<void> {
  const words = ['approvals', 'list', '--url', url, '--token', OWNER_TOKEN];
  const rounds = await repeat(ROUNDS, async () => ({
    empty: await timeProgram(process.execPath, ['-e', '0']),
    command: await timeProgram(built('toolgate.js'), words),
  }));
  const emptyMs = median(rounds.map(({ empty }) => empty));
  const commandMs = median(rounds.map(({ command }) => command));
  report(
    `toolgate approvals list; target ${TARGET_MS} ms more`,
    `${whole(commandMs)} ms, against ${whole(emptyMs)} ms for node -e 0`,
    commandMs - emptyMs > TARGET_MS,
  );
}
