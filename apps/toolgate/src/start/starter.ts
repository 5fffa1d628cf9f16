import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { DEFAULT_URL, tell, UsageError } from '@toolgate/cli';
import { CONFIG_SCHEMA_PATH } from '@toolgate/contracts/config';
import { whyNoSandbox } from './sandbox';

export const STARTER_FILE = 'toolgate.yaml';
export const SANDBOX = 'sandbox';
export const SAMPLE_FILE = 'welcome.txt';

const SAMPLE = 'Hello from the sandbox. Agents reach this folder only through Toolgate.\n';

const COMMAND = `command: mcp-server-filesystem, args: [./${SANDBOX}]`;
const CONFINED = `mcp: { ${COMMAND} }`;
const UNCONFINED = `# No sandbox could run on this machine. \`toolgate doctor\` says how to get one.
    mcp: { ${COMMAND}, sandbox: false }`;

const starterWith = (
  mcp: string,
): string => `# yaml-language-server: $schema=${DEFAULT_URL}${CONFIG_SCHEMA_PATH}
# Toolgate's configuration: see docs/configuration.md. Restart to apply a change.
# It holds no secrets. Keys and tokens are made on the first start, and shown once.
workspace:
  id: starter
  name: Starter workspace

people:
  - { id: owner, name: Owner, role: owner }

agents:
  # A new agent: its reads run at once, and each change waits for the owner.
  - { id: newcomer, level: 1, acts_for: [owner] }
  # A proven agent: from level 4, a change without a risk runs at once.
  - { id: veteran, level: 4, acts_for: [owner] }

connections:
  - id: files
    name: Sandbox files
    ${mcp}
    # Nothing leaves this machine, so personal data may pass and the limits are roomy.
    allow_personal_data: true
    limits: { per_minute: 6000, per_day: 1000000 }
    tools: # The whitelist. No other tool of this server reaches an agent.
      list_allowed_directories: {}
      list_directory: {}
      search_files: {}
      get_file_info: {}
      read_text_file: {}
      create_directory: { permission: write, risks: [] }
      write_file: { permission: write, risks: [] }
      edit_file: { permission: write, risks: [] }
      move_file: { permission: write, risks: [destructive] } # A risk waits at every level.
`;

/** Writes the starter file and its sandbox, unless the file is there. Says whether it did. */
export async function writeStarter(folder: string, dataDir: string): Promise<boolean> {
  if (existsSync(join(folder, STARTER_FILE))) return false;
  const sandbox = resolve(folder, SANDBOX);
  if ((resolve(dataDir) + sep).startsWith(sandbox + sep)) {
    throw new UsageError(`Agents can read ${sandbox}. Choose a data directory outside it.`);
  }
  // A folder of that name may hold anything, and the starter would hand it to agents.
  if (existsSync(sandbox) && !existsSync(join(sandbox, SAMPLE_FILE))) {
    throw new UsageError(
      `The starter workspace would open your folder ${sandbox} to agents. ` +
        'Move that folder, start from another one, or give your own file with --config.',
    );
  }

  const lack = await whyNoSandbox();
  if (lack) tell(`The starter’s file server runs unconfined, since ${lack}`);
  const starter = starterWith(lack ? UNCONFINED : CONFINED);
  try {
    const isNew = (await mkdir(sandbox, { recursive: true })) !== undefined;
    if (isNew) await writeFile(join(sandbox, SAMPLE_FILE), SAMPLE, { flag: 'wx' });
    await writeFile(join(folder, STARTER_FILE), starter, { flag: 'wx' });
    return true;
  } catch (error) {
    throw new UsageError(
      `Cannot write the starter workspace (${(error as Error).message}). ` +
        'Start from a folder that you can write to, or give your own file with --config.',
    );
  }
}
