import { z } from 'zod';
import type { ServiceName } from '../../primitives/services';
import { operationsOf, OPERATORS, type Operation } from '../../operation/operation';
import { Issued } from '../../workspace/operations/workspaces';
import { PasswordLink } from '../../workspace/records/sign-in';
import { Config } from '../config';

const triggerOperation = operationsOf('trigger');
const workspaceOperation = operationsOf('workspace');

const Application = z.strictObject({
  config: Config,
  directory: z.string().optional().describe('Where commands run, on the connector’s machine.'),
  file: z
    .string()
    .startsWith('/')
    .optional()
    .describe('The configuration’s own path. It and its env file are hidden from commands.'),
});

const Applied = z.object({ changes: z.int() });

export const applyConfig = workspaceOperation({
  name: 'config.apply',
  summary: 'Apply a configuration, changing only what differs from the last one applied',
  route: { method: 'POST', path: '/v1/config', access: OPERATORS },
  input: Application,
  output: Applied.extend({
    issued: z.array(Issued).describe('Keys and tokens that were made.'),
    links: z.array(PasswordLink).optional().describe('For owners who are new in the file.'),
  }),
  timeoutMs: 300_000,
});

function partOf(service: ServiceName): Operation<typeof Application, typeof Applied> {
  return {
    name: `config.apply-${service}`,
    summary: 'Apply this service’s part of a configuration',
    service,
    input: Application,
    output: Applied,
    timeoutMs: 120_000,
  };
}

export const checkAutomation = triggerOperation({
  name: 'config.check-automation',
  summary: 'Find the faults in a configuration’s workflows and triggers, and change nothing',
  input: Application,
  output: z.array(
    z.object({ path: z.array(z.union([z.string(), z.number()])), message: z.string() }),
  ),
  timeoutMs: 120_000,
});

/** In the order of applying: limits and the whitelist stand before a connection opens. */
export const applyPart = {
  policy: partOf('policy'),
  approval: partOf('approval'),
  billing: partOf('billing'),
  connector: partOf('connector'),
  trigger: partOf('trigger'),
};
