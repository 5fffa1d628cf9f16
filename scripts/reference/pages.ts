import { fieldsOf, shapeOf } from '@toolgate/cli';
import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { Config } from '@toolgate/contracts/config';
import { ERRORS } from '@toolgate/contracts/errors';
import { Environment } from '@toolgate/service';
import type { Command } from 'commander';
// eslint-disable-next-line @nx/enforce-module-boundaries -- The page describes the command itself.
import { toolgateProgram } from '../../apps/toolgate/src/program';
import { fieldTable } from './fields';
import { code, page, table } from './markdown';

function configuration(): string {
  const sections = [...fieldsOf(shapeOf(Config))].flatMap(([path, section]) => [
    `## ${code(path)}`,
    section.description ?? '',
    fieldTable(section, { path }),
  ]);
  const lead = 'Every key. [Configuration](../configuration.md) says how the file is read.';
  return page('Configuration keys', [lead, ...sections]);
}

function environment(): string {
  return page('Environment variables', [
    'Each service reads these. `toolgate start` needs none of them: it starts the servers that ' +
      'are not named, and keeps a master key in its data directory.',
    fieldTable(shapeOf(Environment)),
  ]);
}

function errors(): string {
  const rows = Object.entries(ERRORS).map(([name, { status, why, next_step }]) => {
    return [code(name), String(status), why, next_step];
  });
  return page('Errors', [
    'Every refusal or failure carries `error: {code, why, next_step}`. Branch on `code`: the ' +
      'texts are often more specific than those below.',
    table(['Code', 'HTTP', 'Why', 'Next step'], rows),
  ]);
}

function api(): string {
  const sections = PUBLIC_OPERATIONS.flatMap(({ route, summary, input }) => [
    `## ${code(`${route.method} ${route.path}`)}`,
    `${summary}. For: ${route.access.join(', ')}.`,
    fieldTable(shapeOf(input), { depth: 2 }),
  ]);
  return page('REST API', [
    'Send `Authorization: Bearer <key or token>`. A field that is not in the path goes in the ' +
      'query of GET and DELETE, and in the JSON body otherwise. In a PATCH, `null` resets a ' +
      'field. `GET /openapi.json` describes the replies too.',
    ...sections,
  ]);
}

function optionTable({ options }: Command): string {
  const rows = options.map(({ flags, description, defaultValue, envVar }) => {
    const notes = [
      description,
      defaultValue && `Default: ${defaultValue}`,
      envVar && `Or set ${envVar}`,
    ];
    return [code(flags), notes.filter(Boolean).join('. ')];
  });
  return table(['Flag', 'Notes'], rows);
}

function commandSections(command: Command, parent: string): string[] {
  const name = `${parent} ${command.name()}`;
  if (command.commands.length > 0) {
    return command.commands.flatMap((child) => commandSections(child, name));
  }
  const usage = `${name} ${command.usage().replace('[options]', '').trim()}`.trimEnd();
  return [`## ${code(usage)}`, `${command.description()}.`, optionTable(command)];
}

function cli(): string {
  const program = toolgateProgram();
  return page('Commands', [
    '[The command line](../administration.md#the-command-line) explains credentials, values and exit codes. Each command ' +
      'that talks to a running Toolgate takes these flags:',
    optionTable(program),
    ...program.commands.flatMap((command) => commandSections(command, program.name())),
  ]);
}

export const PAGES = { configuration, environment, errors, api, cli };
