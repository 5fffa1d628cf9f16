import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedServerPath, secretOf, startToolgate } from '@toolgate/testing';

let toolgate;
afterAll(() => toolgate?.stop());

test('`toolgate start` changes its own master key once the key file is renamed', async () => {
  const mcp = {
    command: process.execPath,
    args: [scriptedServerPath],
    env: { KEY: '{{secrets.key}}' },
  };
  toolgate = await startToolgate({
    env: { TOOLGATE_MASTER_KEY: '' },
    config: {
      workspace: { id: 'acme', name: 'Acme' },
      people: [{ id: 'owner', name: 'Owner', email: 'owner@example.com', role: 'owner' }],
      agents: [{ id: 'scout' }],
      secrets: [{ name: 'key', value: secretOf('a vendor'), hosts: ['node'] }],
      connections: [{ id: 'local', mcp, tools: { get_env: {} } }],
    },
  });
  const files = readdirSync(toolgate.directory, { recursive: true });
  const keyFile = join(
    toolgate.directory,
    files.find((name) => name.endsWith('master.key')),
  );

  renameSync(keyFile, `${keyFile}.previous`);
  await toolgate.restart();
  rmSync(`${keyFile}.previous`);
  await toolgate.restart();
  const call = await toolgate.as(secretOf('scout')).call('local__get_env');
  expect(call.result.structuredContent.KEY).toBe('[hidden]');
});
