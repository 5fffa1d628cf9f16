import { z } from 'zod';
import { AnyObject } from '../../primitives/names';
import type { ServiceName } from '../../primitives/services';
import { Tool } from '../../connector/records/connection';
import { ADMINS, operationsOf, OWNERS, type Operation } from '../../operation/operation';

const policyOperation = operationsOf('policy');
const workspaceOperation = operationsOf('workspace');

export const exportConfig = workspaceOperation({
  name: 'config.export',
  summary: 'Get the live settings as a configuration, with a variable in place of each secret',
  route: { method: 'GET', path: '/v1/config', access: OWNERS },
  output: z.object({
    config: AnyObject,
    variables: z.array(z.string()).describe('To be set before it is applied.'),
    faults: z.array(z.string()).describe('To be corrected first, such as a name that is gone.'),
  }),
  timeoutMs: 60_000,
});

const Exporting = z.strictObject({
  delimiter: z
    .string()
    .describe('New for each export, so that no stored text can pose as a secret.'),
});

function partOf(service: ServiceName): Operation<typeof Exporting, typeof AnyObject> {
  return {
    name: `config.export-${service}`,
    summary: 'Get this service’s sections of the configuration, each secret as `withheld`',
    service,
    input: Exporting,
    output: AnyObject,
    timeoutMs: 30_000,
  };
}

export const exportPart = {
  policy: partOf('policy'),
  connector: partOf('connector'),
  trigger: partOf('trigger'),
};

/** Stands for a secret in an exported part, until the whole export gives it a variable's name. */
export function withheld(delimiter: string, ...place: (string | number)[]): string {
  return `${delimiter}${place.join(' ')}${delimiter}`;
}

/** How an import and an export spell the variable that they put in a secret's place. */
export function toVariableName(words: string): string {
  const name = words.toUpperCase().replaceAll(/[^A-Z0-9]+/g, '_');
  return name
    .replace(/^(?=\d)/, '_')
    .slice(0, 150)
    .replace(/_$/, '');
}

export const ToolDefinitions = z.strictObject({ tools: z.array(Tool) });

export const exportToolDefinitions = policyOperation({
  name: 'config.tools',
  summary: 'Get the shared connections’ tool definitions, as `toolgate test` needs them',
  route: { method: 'GET', path: '/v1/config/tools', access: ADMINS },
  output: ToolDefinitions,
  timeoutMs: 30_000,
});
