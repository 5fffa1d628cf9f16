import { dirname, resolve } from 'node:path';
import { applyConfig } from '@toolgate/contracts/config';
import { OPERATORS } from '@toolgate/contracts/operation';
import type { Command } from 'commander';
import { readConfig } from '../config/read';
import type { ImportFlags } from '../import/import';
import { showReply } from '../output/reply';
import { replyFormOf } from '../output/reply-form';
import { connect, type SharedFlags } from './connect';

async function applyFile(file: string, flags: SharedFlags & { directory?: string }): Promise<void> {
  const config = await readConfig(file);
  const directory = flags.directory ?? dirname(resolve(file));
  const client = await connect(OPERATORS, flags);
  showReply(
    replyFormOf(applyConfig),
    await client.run(applyConfig, { config, directory, file: resolve(file) }),
    flags,
  );
}

export function addConfigCommands(program: Command): void {
  const apply = program
    .command('apply')
    .description('Apply a configuration file to a running Toolgate, as its operator')
    .argument('<file>', 'YAML or JSON')
    .option('--directory <path>', 'Where its commands run, if not in the file’s folder')
    .action((file): Promise<void> => applyFile(file, apply.optsWithGlobals()));

  program
    .command('import')
    .description('Add the MCP servers of a Claude, Cursor or VS Code file to the configuration')
    .argument('<file>', 'Such as claude_desktop_config.json or .vscode/mcp.json')
    .option('--config <file>', 'The configuration, which is written if missing', 'toolgate.yaml')
    .option('--all-tools', 'Put every tool of these servers on the whitelist')
    .action(async (file: string, flags: ImportFlags) =>
      (await import('../import/import')).importServers(file, flags),
    );
}
