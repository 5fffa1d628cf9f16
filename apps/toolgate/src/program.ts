import { createProgram, createRoot } from '@toolgate/cli';
import { VERSION } from '@toolgate/contracts/primitives';
import { InvalidArgumentError, type Command } from 'commander';
import { addAuditCommands, addVerifyExport } from './audit-commands';
import { addDeployCommands } from './provision/commands';
import type { StartFlags } from './start/start';
import type { TestFlags } from './verdicts/test-verdicts';

const MAX_PORT = 65_535;

function portNumber(text: string): string {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return text;
  throw new InvalidArgumentError(`Use a number from 0 to ${MAX_PORT}.`);
}

function webAddress(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Use an address that starts with http:// or https://.');
}

/** The services take most of a second to load, so only the commands that run them do. */
function addLocalCommands(program: Command): void {
  program
    .command('start')
    .description('Run Toolgate, with its own NATS and MongoDB unless the environment names others')
    .option(
      '--config <file>',
      'YAML or JSON. By default toolgate.yaml, which is written if missing',
    )
    .option('--data-dir <folder>', 'Where the data is kept', '.toolgate')
    .option('--port <number>', '8080 by default. 0 picks a free one', portNumber)
    .option('--host <address>', 'The address to listen on, 127.0.0.1 by default')
    .option('--public-url <url>', 'The base of every link, for use behind a TLS proxy', webAddress)
    .option('--reissue-token [owner]', 'Print a new token for the owner, and revoke the old one')
    .action(async (flags: StartFlags) => (await import('./start/start')).start(flags));

  addAuditCommands(program);

  program
    .command('test')
    .description('Check a file of expected verdicts against a configuration. Needs no server')
    .argument('<file>', 'YAML or JSON')
    .option('--config <file>', 'Its secrets need not be set', 'toolgate.yaml')
    .option(
      '--tools <file>',
      'From toolgate export --tools. By default toolgate.tools.json, beside it',
    )
    .action(async (file: string, flags: TestFlags) =>
      (await import('./verdicts/test-verdicts')).testVerdicts(file, flags),
    );

  program
    .command('demo')
    .description('Play the story of a governed call against a temporary Toolgate')
    .action(async () => (await import('./demo/demo')).demo());

  addDeployCommands(program);
}

/**
 * `--version` counts only as the first argument. Commander would take it from anywhere on the
 * line, and so from the commands that have a `--version` of their own.
 */
export function toolgateProgram([firstArgument]: string[] = []): Command {
  // It runs for long, and would keep every other command in memory.
  if (firstArgument === 'start') return createRoot(addLocalCommands);
  const program = addVerifyExport(createProgram(addLocalCommands));
  if (firstArgument === '--version') return program.version(VERSION, '--version');
  return program.addHelpText('after', '\nRun toolgate --version to see which release this is.');
}
