import { writeFile } from 'node:fs/promises';
import {
  CONFIG_SCHEMA_PATH,
  exportConfig,
  exportToolDefinitions,
} from '@toolgate/contracts/config';
import { ExactNumber, stringifyExact } from '@toolgate/contracts/json';
import { OWNERS } from '@toolgate/contracts/operation';
import { stringify, type ScalarTag } from 'yaml';
import { connect, DEFAULT_URL, type SharedFlags } from '../commands/connect';
import { tell, visible } from '../terminal';
import { UsageError } from '../usage-error';

const EXACT_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof ExactNumber,
  stringify: ({ value }) => (value as ExactNumber).digits,
  resolve: Number,
};

function toYaml(config: unknown): string {
  const options = { customTags: [EXACT_NUMBER], aliasDuplicateObjects: false, lineWidth: 0 };
  return stringify(config, options);
}

export async function exportSettings(flags: SharedFlags & { tools?: string }): Promise<void> {
  const client = await connect(OWNERS, flags);
  const { config, variables, faults } = await client.run(exportConfig, {});
  if (flags.tools !== undefined) {
    const text = `${stringifyExact(await client.run(exportToolDefinitions, {}), 2)}\n`;
    await writeFile(flags.tools, text).catch((error: Error) => {
      throw new UsageError(`Cannot write ${flags.tools} (${error.message}).`);
    });
  }
  const schema = new URL(CONFIG_SCHEMA_PATH, flags.url || DEFAULT_URL);
  const yaml = (): string => `# yaml-language-server: $schema=${schema}\n${toYaml(config)}`;
  const text = flags.json ? `${stringifyExact(config, 2)}\n` : yaml();
  process.stdout.write(process.stdout.isTTY ? visible(text) : text);
  if (variables.length > 0) tell(`Set these before you apply it: ${variables.join(', ')}`);
  for (const fault of faults) tell(`Correct this before you apply it: ${fault}`);
}
