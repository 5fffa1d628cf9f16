import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ToolgateClient } from '@toolgate/client';
import { freePort } from '@toolgate/testing';
import { runAndCleanUp } from '../../shared/run-and-clean-up';
import { built, startNode } from '../../shared/targets/node-process';
import { measureImport } from './import-github';
import { measureCallers } from './many-callers';
import { measureSearch } from './search-documents';

const secret = (): string => randomBytes(24).toString('hex');

await runAndCleanUp(async (folder) => {
  const tokens = { operator: secret(), owner: secret(), agent: secret() };
  const config = {
    workspace: { id: 'bench' },
    people: [{ id: 'owner', role: 'owner' as const, token: tokens.owner }],
    agents: [{ id: 'caller', key: tokens.agent }],
  };
  const file = join(folder, 'toolgate.json');
  await writeFile(file, JSON.stringify(config), { mode: 0o600 });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  process.env.TOOLGATE_OPERATOR_KEY = tokens.operator;
  const flags = ['--config', file, '--data-dir', join(folder, 'data'), '--port', `${port}`];
  const node = await startNode(
    [built('toolgate.js'), 'start', ...flags],
    async () => (await fetch(`${url}/readyz`)).ok,
  );

  const [operator, owner, agent] = Object.values(tokens).map(
    (token) => new ToolgateClient({ url, token }),
  ) as [ToolgateClient, ToolgateClient, ToolgateClient];
  if (process.argv[2] === 'search') await measureSearch(owner, agent);
  else if (process.argv[2] === 'sessions') await measureCallers({ operator, agent, node }, config);
  else await measureImport({ operator, agent, node }, config, folder);
});
