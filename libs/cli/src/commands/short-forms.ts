import { dirname, resolve } from 'node:path';
import { approve, decline } from '@toolgate/contracts/approval';
import { hasEnded } from '@toolgate/contracts/calls';
import { applyConfig } from '@toolgate/contracts/config';
import { createCall, getCall } from '@toolgate/contracts/gateway';
import type { JsonObject } from '@toolgate/contracts/json';
import { ANY_AGENT, OPERATORS, type PublicOperation } from '@toolgate/contracts/operation';
import { MAX_WAIT_SECONDS } from '@toolgate/contracts/primitives';
import type { Command } from 'commander';
import { readConfig } from '../config/read';
import type { ImportFlags } from '../import/import';
import { showReply } from '../output/reply';
import { ANYTHING } from '../schema-shape';
import { tell } from '../terminal';
import { connect, type SharedFlags } from './connect';
import { defineOperation } from './operation';
import { readValue } from './values';

interface CallFlags extends SharedFlags {
  wait?: true;
  onBehalfOf?: string;
  idempotencyKey?: string;
}

async function callTool(tool: string, json: string, flags: CallFlags): Promise<void> {
  const args = (await readValue(json, ANYTHING, 'The tool’s input')) as JsonObject;
  const client = await connect(ANY_AGENT, flags);
  let call = await client.call(tool, args, flags);
  if (flags.wait && !hasEnded(call.status)) {
    const approval = call.approval ? ` It needs the approval ${call.approval.id}.` : '';
    tell(`Waiting for ${call.id}.${approval}`);
  }
  while (flags.wait && !hasEnded(call.status)) {
    call = await client.run(getCall, { id: call.id, wait: MAX_WAIT_SECONDS });
  }
  showReply(createCall, call, flags);
}

async function applyFile(file: string, flags: SharedFlags & { directory?: string }): Promise<void> {
  const config = await readConfig(file);
  const directory = flags.directory ?? dirname(resolve(file));
  const client = await connect(OPERATORS, flags);
  showReply(
    applyConfig,
    await client.run(applyConfig, { config, directory, file: resolve(file) }),
    flags,
  );
}

export function addShortForms(program: Command): void {
  const call = program
    .command('call')
    .description('Call a tool as an agent')
    .argument('<tool>', 'Such as files__read_text_file')
    .argument('[json]', 'Its arguments', '{}')
    .option('--wait', 'Stay until the call ends, through any approval')
    .option('--on-behalf-of <person>', 'Needed when the agent acts for several people')
    .option('--idempotency-key <text>', 'The same key gives the same call back')
    .action((tool, json): Promise<void> => callTool(tool, json, call.optsWithGlobals()));

  defineOperation(program.command('approve'), approve as PublicOperation);
  defineOperation(program.command('decline'), decline as PublicOperation);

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
