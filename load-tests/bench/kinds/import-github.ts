import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readConfig } from '@toolgate/cli';
import { applyConfig } from '@toolgate/contracts/config';
import { listTools } from '@toolgate/contracts/policy';
import { waitFor } from '@toolgate/testing';
import { built } from '../../shared/targets/node-process';
import { BASE_CONFIG, type Toolgate } from '../../shared/targets/toolgate';

const TARGET_SECONDS = 10;
const DOCUMENT = built('../node_modules/@octokit/openapi/generated/api.github.com.json');

/** From reading the configuration until an agent has listed every tool. Nothing goes to GitHub. */
export async function measureImport(
  { operator, agent, residentMegabytes }: Toolgate,
  folder: string,
): Promise<void> {
  const file = join(folder, 'with-github.json');
  const connections = [{ id: 'gh', openapi: { document: DOCUMENT }, tools: { '*': {} } }];
  await writeFile(file, JSON.stringify({ ...BASE_CONFIG, connections }), { mode: 0o600 });
  const memory = [residentMegabytes()];
  const sampling = setInterval(() => memory.push(residentMegabytes()), 100);

  const startedAt = performance.now();
  await operator.run(applyConfig, { config: await readConfig(file) });
  const tools = await waitFor(
    async () => (await agent.run(listTools, {})).items.length || undefined,
  );
  const seconds = (performance.now() - startedAt) / 1000;
  clearInterval(sampling);

  const [before, peak] = [memory[0] ?? 0, Math.max(...memory)].map(Math.round);
  console.log(`${tools} tools in ${seconds.toFixed(1)} s; ${before} MB before, ${peak} MB at most`);
  if (seconds >= TARGET_SECONDS) throw new Error(`The target is under ${TARGET_SECONDS} s.`);
}
