import { strict as assert } from 'node:assert';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describeReply, indent, print } from '@toolgate/cli';
import { ToolgateClient } from '@toolgate/client';
import { approve, listApprovals } from '@toolgate/contracts/approval';
import { listActivity, verifyAudit } from '@toolgate/contracts/audit';
import type { Call, CallStatus } from '@toolgate/contracts/calls';
import type { JsonObject } from '@toolgate/contracts/json';
import { MAX_WAIT_SECONDS } from '@toolgate/contracts/primitives';
import type { Issued } from '@toolgate/contracts/workspace';
import { SAMPLE_FILE } from '../start/starter';

export interface Stage {
  url: string;
  issued: Issued[];
  sandbox: string;
}

const NOTE = { path: 'note.txt', content: 'Written once, after a person said yes.' };

const step = (title: string): void => print(`\n${title}`);
const show = (text: string): void => print(indent(text.trimEnd(), '   '));

function secretOf({ issued }: Stage, id: string): string {
  return issued.find(({ holder }) => holder.id === id)?.secret ?? assert.fail(`No key for ${id}`);
}

async function connectAgent(stage: Stage, id: string): Promise<Client> {
  const client = new Client({ name: 'toolgate-demo', version: '1.0.0' });
  const requestInit = { headers: { Authorization: `Bearer ${secretOf(stage, id)}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${stage.url}/mcp`), { requestInit }),
  );
  return client;
}

/** Shows what the agent is told. The demo fails if the call does not go as the story says. */
async function act(agent: Client, name: string, args: JsonObject, want: CallStatus): Promise<Call> {
  show(`→ ${name} ${JSON.stringify(args)}`);
  const { content, _meta } = await agent.callTool({ name, arguments: args });
  for (const part of content) {
    if (part.type === 'text') show(indent(part.text.trimEnd(), '← '));
  }
  const call = _meta?.['toolgate/call'] as Call;
  assert.equal(call.status, want);
  return call;
}

async function playNewcomer(stage: Stage, owner: ToolgateClient): Promise<void> {
  step('1. A new agent connects with the official MCP client, and sees the whitelist.');
  const agent = await connectAgent(stage, 'newcomer');
  const { tools } = await agent.listTools();
  show(tools.map(({ name }) => name).join('\n'));

  step('2. Its read runs at once.');
  await act(agent, 'files__read_text_file', { path: SAMPLE_FILE }, 'succeeded');

  step('3. Its write waits for a person.');
  const write = await act(agent, 'files__write_file', NOTE, 'awaiting_approval');
  const notePath = join(stage.sandbox, NOTE.path);
  assert(!existsSync(notePath));
  show(`${NOTE.path} does not exist yet.`);

  step('4. The owner sees exactly what would happen, and approves.');
  const queue = await owner.run(listApprovals, { status: 'pending' });
  show(describeReply(listApprovals, queue));
  const answer = await owner.run(approve, { id: write.approval?.id ?? '' });
  show(`Now ${answer.status} by ${answer.answered_by}.`);

  step('5. Toolgate checks the call again and runs it. The agent collects the outcome.');
  await act(agent, 'core_call_wait', { call_id: write.id, seconds: MAX_WAIT_SECONDS }, 'succeeded');
  show(`${NOTE.path} holds: ${readFileSync(notePath, 'utf8')}`);
  await agent.close();
}

async function playVeteran(stage: Stage): Promise<void> {
  step('6. A proven agent’s plain write runs at once.');
  const agent = await connectAgent(stage, 'veteran');
  await act(agent, 'files__write_file', { path: 'plan.txt', content: 'No wait.' }, 'succeeded');

  step('7. A tool that is not on the whitelist is refused, whatever the agent’s level.');
  await act(agent, 'files__directory_tree', { path: '.' }, 'refused');
  await agent.close();
}

export async function playStory(stage: Stage): Promise<void> {
  const owner = new ToolgateClient({ url: stage.url, token: secretOf(stage, 'owner') });
  await playNewcomer(stage, owner);
  await playVeteran(stage);

  step('8. All of it is on record.');
  show(describeReply(listActivity, await owner.run(listActivity, {})));
  const { valid, entries } = await owner.run(verifyAudit, {});
  assert(valid);
  show(`The audit log’s hash chain holds through all ${entries} entries.`);
}
