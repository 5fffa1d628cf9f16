import { existsSync } from 'node:fs';
import { mkdir, open, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { envFileOf } from '@toolgate/contracts/config';
import { variablesFor } from '../config/env-file';
import { readText } from '../read-text';
import { print } from '../terminal';
import { UsageError } from '../usage-error';
import { ConfigText } from './config-text';
import { planImport, type ImportPlan } from './plan';
import { parseServerFile } from './server-file';

export interface ImportFlags {
  config: string;
  allTools?: true;
}

const NEW_CONFIG = {
  yaml: `workspace: { id: main }
people:
  - { id: owner, role: owner }
agents:
  - { id: assistant, acts_for: [owner] }
`,
  json: `{
  "workspace": { "id": "main" },
  "people": [{ "id": "owner", "role": "owner" }],
  "agents": [{ "id": "assistant", "acts_for": ["owner"] }],
  "connections": []
}
`,
};

async function addToEnvFile(path: string, { envLines, unset }: ImportPlan): Promise<void> {
  const lines = [...envLines, ...[...unset].map((name) => `# ${name}=''`)];
  if (lines.length === 0) return;
  const file = await open(path, 'a', 0o600);
  try {
    await file.chmod(0o600);
    const gap = (await file.stat()).size > 0 ? '\n' : '';
    await file.appendFile(`${gap}${lines.join('\n')}\n`);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** A crash leaves the old text or the new, never a part. */
async function saveConfig(path: string, text: string): Promise<void> {
  if (!existsSync(path)) return writeFile(path, text, { flag: 'wx' });
  const target = await realpath(path);
  const draft = `${target}.${process.pid}.draft`;
  await writeFile(draft, text, { mode: (await stat(target)).mode, flag: 'wx', flush: true });
  await rename(draft, target);
}

function nextSteps(plan: ImportPlan, source: string, { config, allTools }: ImportFlags): string[] {
  const envFile = envFileOf(config);
  const steps = [
    plan.unset.size > 0 &&
      `Set ${[...plan.unset].join(', ')} in ${envFile}, or in the environment.`,
    !allTools &&
      `List the tools that agents may use under "tools" in ${config}. "*": {} allows all.`,
    `Run: toolgate start --config ${config}`,
    `Point your client at Toolgate’s /mcp, and take these servers out of ${source}.`,
    plan.envLines.length > 0 &&
      `${source} was not changed, so it still holds the secrets. Keep ${envFile} out of version control.`,
  ];
  return steps.filter(Boolean).map((step, index) => `  ${index + 1}. ${step}`);
}

/** Adds the servers of an MCP client's file to the configuration, and their secrets to its env file. */
export async function importServers(source: string, flags: ImportFlags): Promise<void> {
  const { config: path, allTools = false } = flags;
  const file = parseServerFile(await readText(source), source);
  const blank = NEW_CONFIG[path.endsWith('.json') ? 'json' : 'yaml'];
  const config = new ConfigText(existsSync(path) ? await readText(path) : blank, path);
  const envFile = envFileOf(path);
  const variables = await variablesFor(path);
  const plan = planImport(file, { source, has: (id) => config.has(id), variables, allTools });
  if (plan.connections.length === 0) {
    return print([...plan.report, 'Nothing was changed.'].join('\n'));
  }

  const text = config.with(plan.connections);
  try {
    for (const folder of plan.folders) {
      await mkdir(resolve(dirname(path), folder), { recursive: true });
    }
    await addToEnvFile(envFile, plan);
    await saveConfig(path, text);
  } catch (error) {
    throw new UsageError(`Cannot save the import: ${(error as Error).message}.`);
  }
  const secrets = plan.envLines.length > 0 ? `, and their secrets to ${envFile}` : '';
  const summary = `Wrote the connections to ${path}${secrets}.`;
  print([...plan.report, '', summary, '', 'Next:', ...nextSteps(plan, source, flags)].join('\n'));
}
