import { pathParameters } from '@toolgate/client';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import type { Command } from 'commander';
import { showReply } from '../output/reply';
import type { SchemaFault } from '../schema-faults';
import { fieldsOf, fromJsonSchema } from '../schema-shape';
import { isPlainlyValid } from '../table/plainly-valid';
import type { FindFaults, OperationRow } from '../table/table';
import { UsageError } from '../usage-error';
import { connect, type SharedFlags } from './connect';
import { writeDownload } from './download';
import { flagsFor, type Flag } from './flags';
import { saveOptionsFor, toRunOptions, type SaveFlags } from './save-options';
import { readValue } from './values';

async function readFlags(command: Command, flags: Flag[]): Promise<JsonObject> {
  const input: JsonObject = {};
  for (const { path, shape, option } of flags) {
    const typed = command.getOptionValue(option.attributeName()) as string | true | undefined;
    if (typed === undefined) continue;
    const value = await readValue(String(typed), shape, `--${option.name()}`);
    const [name, key] = path;
    const whole = input[name];
    if (key === undefined) input[name] = value;
    else if (whole === undefined || isJsonObject(whole)) input[name] = { ...whole, [key]: value };
    else throw new UsageError(`--${option.name()} does not go with the value given for ${name}.`);
  }
  return input;
}

/** Names each fault by its flag, before any credential is asked for or sent. */
function refuseFaults(faults: SchemaFault[], flags: Flag[]): void {
  if (faults.length === 0) return;
  const lines = faults.map(({ path, message }) => {
    const flag = flags.findLast((each) => each.path.every((step, index) => step === path[index]));
    const inside = path.slice(flag?.path.length).join('.');
    const place = flag ? `--${flag.option.name()} ${inside}`.trimEnd() : `<${inside}>`;
    return `  ${place}: ${message}.`;
  });
  throw new UsageError(['The command needs correcting:', ...lines].join('\n'));
}

/** Makes `command` run the operation: path parameters are its arguments, other fields its flags. */
export function defineOperation(
  command: Command,
  operation: OperationRow,
  findFaults: FindFaults,
): void {
  const { route } = operation;
  const shape = fromJsonSchema(operation.input);
  const parameters = pathParameters(route);
  const flags = flagsFor(shape, parameters);

  command.description(operation.summary).summary(operation.summary);
  command.addHelpText('after', `\nFor: ${route.access.join(', ')}`);
  for (const name of parameters) {
    command.argument(`<${name}>`, fieldsOf(shape).get(name)?.description);
  }
  for (const { option } of flags) command.addOption(option);
  for (const option of saveOptionsFor(operation)) command.addOption(option);

  command.action(async () => {
    const named = parameters.map((name, index) => [name, command.args[index]]);
    const input = { ...(await readFlags(command, flags)), ...Object.fromEntries(named) };
    if (!isPlainlyValid(operation, input)) refuseFaults(findFaults(operation.name, input), flags);
    const shared = command.optsWithGlobals<SharedFlags & SaveFlags>();
    const client = await connect(route.access, shared);
    if (operation.isDownload) return writeDownload(client, operation.name, input);
    const { value, version } = await client.runVersioned(
      operation.name,
      input,
      toRunOptions(shared),
    );
    const reply = value as JsonObject;
    showReply(operation.replyForm, shared.etag ? { ...reply, etag: version } : reply, shared);
  });
}

function subcommand(parent: Command, name: string): Command {
  return parent.commands.find((command) => command.name() === name) ?? parent.command(name);
}

/** `agents.keys.create` becomes `agents keys create`. */
export function addOperation(program: Command, row: OperationRow, findFaults: FindFaults): void {
  defineOperation(row.name.split('.').reduce(subcommand, program), row, findFaults);
}
