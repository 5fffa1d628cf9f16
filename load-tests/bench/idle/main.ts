import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { ECHO_CONNECTION } from '../../shared/targets/echo-toolgate';
import { BASE_CONFIG, startToolgate } from '../../shared/targets/toolgate';
import { measureRest } from './at-rest';
import { measureCommand } from './command';

interface Options {
  parts: string[];
  settle: number;
  seconds: number;
}

export async function run(folder: string, { parts, settle, seconds }: Options): Promise<void> {
  const config = { ...BASE_CONFIG, connections: [ECHO_CONNECTION] };
  const { agent, pid, url } = await startToolgate(folder, config);
  const read = await agent.call('bench__echo', { text: 'hello' });
  const change = await agent.call('bench__save', { text: 'hello' });
  if (read.status !== 'succeeded' || change.status !== 'awaiting_approval') {
    throw new Error(`The first calls ended as ${read.status} and ${change.status}.`);
  }

  console.log('A Toolgate with one MCP server and one waiting proposal');
  if (parts.includes('command')) await measureCommand(url);
  if (parts.includes('rest')) {
    await sleep(settle * SECOND_MS);
    await measureRest(pid, join(folder, 'data'), seconds);
  }
}
