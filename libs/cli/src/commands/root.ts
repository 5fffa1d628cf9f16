import { ToolgateError } from '@toolgate/contracts/errors';
import { stringifyExact } from '@toolgate/contracts/json';
import { Command } from 'commander';
import { describeProblem } from '../output/cards';
import { print, tell } from '../terminal';
import { UsageError } from '../usage-error';
import { sharedOptions, type SharedFlags } from './connect';

/** The commands that `addFirst` adds do not show the shared options in their help. */
export function createRoot(addFirst?: (program: Command) => void): Command {
  const program = new Command('toolgate')
    .description('A gateway between AI agents and a company’s outside tools')
    .helpCommand(false);
  addFirst?.(program);

  program.configureHelp({ showGlobalOptions: true });
  for (const option of sharedOptions()) program.addOption(option);
  return program;
}

/** Explains a failure that was to be expected, and says whether it was one. */
function reportFailure(error: unknown, program: Command): boolean {
  if (error instanceof UsageError) tell(error.message);
  else if (!(error instanceof ToolgateError)) return false;
  else if (program.opts<SharedFlags>().json) print(stringifyExact({ error: error.problem }, 2));
  else tell(describeProblem(error.problem));
  return true;
}

export async function runAndExit(program: Command): Promise<never> {
  try {
    await program.parseAsync();
  } catch (error) {
    if (!reportFailure(error, program)) console.error(error);
    process.exitCode = 1;
  }

  // An abandoned download must not keep the process alive, and a pipe must get all of its output.
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((resolve) => stream.on('error', resolve).write('', resolve));
  }
  process.exit();
}
