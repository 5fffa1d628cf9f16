import type { Command } from 'commander';

export function addDeployCommands(program: Command): void {
  const deploy = program.command('deploy').description('Set up services that run apart');

  deploy
    .command('secrets')
    .description('Write each service’s own NATS user, MongoDB login and key')
    .option('--out <folder>', 'Where the files are kept', 'deploy/secrets')
    .action(async (flags) => (await import('./secrets')).writeSecrets(flags));

  deploy
    .command('database')
    .description('Make or update each service’s MongoDB user and role')
    .action(async () => (await import('./jobs')).prepareDatabase());

  deploy
    .command('apply')
    .description('Wait for the services, apply a configuration, and print new owners’ links')
    .argument('<file>', 'YAML or JSON')
    .option('--directory <path>', 'Where its commands run, if not in the file’s folder')
    .option('--new-link <owner>', 'Also make a new link for this owner, and revoke their token')
    .action(async (file, flags) => (await import('./jobs')).applyAndInvite(file, flags));

  program
    .command('doctor')
    .description('Check this machine and the Toolgate on it, or the one that NATS_URL names')
    .option('--data-dir <folder>', 'Where the data is kept', '.toolgate')
    .option('--port <number>', 'The gateway’s port', process.env.TOOLGATE_PORT || '8080')
    .action(async (flags) => (await import('../doctor/doctor')).doctor(flags));
}
