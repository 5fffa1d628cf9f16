import { asJsonObject, isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { choosesFile, saysToSave } from './saving-words';

/** An argument with which a call tells its tool to save a file. */
export interface SavingArgument {
  /** The keys that lead to it. Lists on the way have none. */
  path: string[];
  /** Set if only these of its values do. */
  choices?: string[];
}

const MAX_DEPTH = 4;
const MAX_SUBSCHEMAS = 5000;
const MAX_TOOL_DESCRIPTION_LENGTH = 4000;
const BRANCHES = ['anyOf', 'oneOf', 'allOf', 'items', 'prefixItems', 'then', 'else'];

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

function referredTo(reference: unknown, root: JsonObject): unknown {
  if (typeof reference !== 'string' || !reference.startsWith('#')) return undefined;
  const steps = reference.split('/').slice(1);
  return steps.reduce<unknown>((part, step) => Object(part)[step], root);
}

/** A schema, and all that apply to the same value or to its items. */
function formsOf(schema: unknown, root: JsonObject): JsonObject[] {
  const forms = new Set(isJsonObject(schema) ? [schema] : []);
  for (const form of forms) {
    const further = [referredTo(form.$ref, root), ...BRANCHES.flatMap((key) => form[key])];
    for (const each of further) if (isJsonObject(each)) forms.add(each);
  }
  return [...forms];
}

/** Some servers describe their arguments only in the tool's own text, as `path: Where to …`. */
function lineAbout(key: string, toolDescription: string): string {
  const lines = toolDescription.slice(0, MAX_TOOL_DESCRIPTION_LENGTH).split('\n');
  for (const line of lines) {
    const [, name, rest] = /^\W{0,16}(\w+)\W?(?: \([^)]*\))?(?::| -)(.*)/.exec(line) ?? [];
    if (name === key) return textOf(rest).trim();
  }
  return '';
}

function asSaving(path: string[], forms: JsonObject[], text: string): SavingArgument | undefined {
  // `output: { path }` reads as `output path`.
  const name = path.slice(-2).join(' ');
  const listed = forms
    .flatMap((form) => form.enum ?? (typeof form.const === 'string' ? form.const : []))
    .map(textOf);
  const choices = listed.filter((choice) => choosesFile(name, text, choice));
  if (choices.length > 0) return { path, choices };
  return listed.length === 0 && saysToSave(name, text) ? { path } : undefined;
}

/** Recognises them by their names and descriptions. */
export function findSavingArguments(root: JsonObject, toolDescription: string): SavingArgument[] {
  const found: SavingArgument[] = [];
  // Nearest first, so that a huge schema cannot crowd out the arguments at its top.
  const fields = [{ path: [] as string[], schema: root as unknown }];
  let subschemas = 0;
  for (const { path, schema } of fields) {
    const forms = formsOf(schema, root);
    if ((subschemas += forms.length) > MAX_SUBSCHEMAS) break;
    const key = path.at(-1);
    if (key !== undefined) {
      const described = forms.map((form) => textOf(form.description)).find((text) => text !== '');
      const saving = asSaving(path, forms, described ?? lineAbout(key, toolDescription));
      if (saving) found.push(saving);
    }
    if (path.length === MAX_DEPTH) continue;
    for (const [name, field] of forms.flatMap((form) =>
      Object.entries(asJsonObject(form.properties)),
    )) {
      if (fields.length < MAX_SUBSCHEMAS) fields.push({ path: [...path, name], schema: field });
    }
  }
  return found;
}

function isGivenIn(value: unknown, argument: SavingArgument, depth: number): boolean {
  if (Array.isArray(value)) return value.some((item) => isGivenIn(item, argument, depth));
  const wanted = argument.path[depth]?.toLowerCase();
  if (wanted === undefined) {
    if (argument.choices) return argument.choices.includes(textOf(value));
    return Boolean(value);
  }
  // Servers that are written in Go or C# take a key in any case.
  return Object.entries(asJsonObject(value)).some(
    ([key, member]) => key.toLowerCase() === wanted && isGivenIn(member, argument, depth + 1),
  );
}

/** `null`, `false`, zero and empty text ask for no file. */
export function isGiven(argument: SavingArgument, args: JsonObject): boolean {
  return isGivenIn(args, argument, 0);
}
