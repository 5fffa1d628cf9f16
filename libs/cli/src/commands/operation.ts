import { pathParameters } from '@toolgate/client';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import type { PublicOperation } from '@toolgate/contracts/operation';
import type { Command } from 'commander';
import { showReply } from '../output/reply';
import { faultsIn, plainWords } from '../schema-faults';
import { fieldsOf, shapeOf } from '../schema-shape';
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
function checkInput({ input: schema }: PublicOperation, input: JsonObject, flags: Flag[]): void {
  const { error } = schema.safeParse(input, { error: plainWords });
  if (!error) return;
  const lines = faultsIn(error.issues).map(({ path, message }) => {
    const flag = flags.findLast((each) => each.path.every((step, index) => step === path[index]));
    const inside = path.slice(flag?.path.length).join('.');
    const place = flag ? `--${flag.option.name()} ${inside}`.trimEnd() : `<${inside}>`;
    return `  ${place}: ${message}.`;
  });
  throw new UsageError(['The command needs correcting:', ...lines].join('\n'));
}

/** Makes `command` run the operation: path parameters are its arguments, other fields its flags. */
export function defineOperation(command: Command, operation: PublicOperation): void {
  const { route } = operation;
  const shape = shapeOf(operation.input);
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
    checkInput(operation, input, flags);
    const shared = command.optsWithGlobals<SharedFlags & SaveFlags>();
    const client = await connect(route.access, shared);
    if (operation.download) return writeDownload(client, operation, input);
    const { value, version } = await client.runVersioned(operation, input, toRunOptions(shared));
    const reply = value as JsonObject;
    showReply(operation, shared.etag ? { ...reply, etag: version } : reply, shared);
  });
}
