import type { OperationName } from '@toolgate/client';
import { hasEnded } from '@toolgate/contracts/calls';
import type { JsonObject } from '@toolgate/contracts/json';
import { MAX_WAIT_SECONDS } from '@toolgate/contracts/primitives';
import type { Command } from 'commander';
import { showReply } from '../output/reply';
import { ANYTHING } from '../schema-shape';
import type { FindFaults, OperationRow } from '../table/table';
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
  const client = await connect(['agent'], flags);
  let call = await client.call(tool, args, flags);
  if (flags.wait && !hasEnded(call.status)) {
    const approval = call.approval ? ` It needs the approval ${call.approval.id}.` : '';
    tell(`Waiting for ${call.id}.${approval}`);
  }
  while (flags.wait && !hasEnded(call.status)) {
    call = await client.run('calls.get', { id: call.id, wait: MAX_WAIT_SECONDS });
  }
  showReply({ card: 'call' }, call, flags);
}

export function addShortForms(
  program: Command,
  rows: OperationRow[],
  findFaults: FindFaults,
): void {
  const call = program
    .command('call')
    .description('Call a tool as an agent')
    .argument('<tool>', 'Such as files__read_text_file')
    .argument('[json]', 'Its arguments', '{}')
    .option('--wait', 'Stay until the call ends, through any approval')
    .option('--on-behalf-of <person>', 'Needed when the agent acts for several people')
    .option('--idempotency-key <text>', 'The same key gives the same call back')
    .action((tool, json): Promise<void> => callTool(tool, json, call.optsWithGlobals()));

  for (const verdict of ['approve', 'decline'] as const) {
    const name: OperationName = `approvals.${verdict}`;
    const row = rows.find((each) => each.name === name) as OperationRow;
    defineOperation(program.command(verdict), row, findFaults);
  }
}
