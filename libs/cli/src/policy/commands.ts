import { DEFAULT_REPLAY_DAYS } from '@toolgate/contracts/policy';
import { InvalidArgumentError, type Command } from 'commander';

function readDays(typed: string): number {
  if (/^[1-9]\d*$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError('Give a whole number of days.');
}

export function addPolicyCommands(program: Command): void {
  const plan = program
    .command('plan')
    .description('See which past calls a configuration would have decided otherwise')
    .argument('[file]', 'YAML or JSON. Its secrets need not be set', 'toolgate.yaml')
    .option('--days <number>', `How far back to look, ${DEFAULT_REPLAY_DAYS} by default`, readDays)
    .action(async (file: string): Promise<void> =>
      (await import('./plan')).plan(file, plan.optsWithGlobals()),
    );

  const exporting = program
    .command('export')
    .description('Print the live settings as a configuration, with no secret in it')
    .option('--tools <file>', 'Also write the tools’ definitions there, for toolgate test')
    .action(async (): Promise<void> =>
      (await import('./export')).exportSettings(exporting.optsWithGlobals()),
    );
}

/** On demand, since most commands read no YAML. */
export async function loadPolicyReaders(): Promise<
  typeof import('./expectations') & typeof import('./read-proposed')
> {
  return { ...(await import('./expectations')), ...(await import('./read-proposed')) };
}
