import { AuditMark } from '@toolgate/contracts/audit';
import { InvalidArgumentError, type Command } from 'commander';
import type { BackupFlags, RestoreFlags } from './backup/place';
import type { VerifyFlags } from './verify-export';

function publicKey(text: string): string {
  if (/^[0-9a-f]{64}$/i.test(text)) return text.toLowerCase();
  throw new InvalidArgumentError('Use the 64 hex digits that `toolgate audit key` prints.');
}

function mark(text: string): string {
  if (AuditMark.safeParse(text).success) return text;
  throw new InvalidArgumentError('Use a mark that `toolgate audit checkpoint` printed.');
}

export function addAuditCommands(program: Command): void {
  const dataDir = ['--data-dir <folder>', 'Where the data is kept', '.toolgate'] as const;
  program
    .command('backup <file>')
    .description('Write a snapshot of the database, whether or not Toolgate is running')
    .option(...dataDir)
    .option('--overwrite', 'Replace the file if it exists')
    .action(async (file: string, flags: BackupFlags) =>
      (await import('./backup/backup')).backup(file, flags),
    );
  program
    .command('restore <file>')
    .description('Put a backup in place of the database, while Toolgate is stopped')
    .option(...dataDir)
    .option('--overwrite', 'Replace the data that is there. What it revoked or erased stays so')
    .option('--keep-keys', 'Keep the backup’s keys, even if no newer data tells which were revoked')
    .action(async (file: string, flags: RestoreFlags) =>
      (await import('./backup/restore')).restore(file, flags),
    );
}

/** It joins the `audit` commands, though it needs no running Toolgate. */
export function addVerifyExport(program: Command): Command {
  const audit = program.commands.find((command) => command.name() === 'audit') as Command;
  audit
    .summary(`${audit.summary()}, verify-export`)
    .command('verify-export <file>')
    .description('Check an export of the audit log, offline')
    .requiredOption('--public-key <hex>', 'From `toolgate audit key`', publicKey)
    .option('--expect <mark>', 'A mark that you kept, which the log must still hold', mark)
    .action(async (file: string, _flags: unknown, command: Command) =>
      (await import('./verify-export')).verifyFile(file, command.optsWithGlobals<VerifyFlags>()),
    );
  return program;
}
