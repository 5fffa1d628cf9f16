import { InvalidArgumentError, Option } from 'commander';
import { fieldsOf, isScalar, type Shape } from '../schema-shape';
import { sharedOptions } from './connect';

/** A field of an operation's input, or a field of one of those, as an option. */
export interface Flag {
  path: [string] | [string, string];
  shape: Shape;
  option: Option;
}

const TAKEN = new Set(['help', ...sharedOptions().map((option) => option.name())]);

function nameOf(path: Flag['path']): string {
  const name = path.join('.').replaceAll('_', '-');
  return TAKEN.has(name) ? `set-${name}` : name;
}

function placeholder(shape: Shape): string {
  if (shape.kind === 'boolean') return '[true|false]';
  if (isScalar(shape) || shape.takesText) return shape.kind === 'number' ? '<number>' : '<text>';
  return shape.kind === 'list' && isScalar(shape.item) ? '<a,b,…>' : '<json>';
}

function helpFor(shape: Shape, isRequired: boolean): string {
  const item = shape.kind === 'list' ? shape.item : shape;
  const hasDefault = shape.default !== undefined && isScalar(shape);
  const notes = [
    shape.description,
    item.kind === 'choice' && `From: ${item.options.join(', ')}.`,
    hasDefault && `Default: ${String(shape.default)}.`,
    isRequired && 'Required.',
  ];
  return notes.filter(Boolean).join(' ');
}

/** The last of two values would silently win. */
function onlyOnce(value: string, previous: string | undefined): string {
  if (previous === undefined) return value;
  throw new InvalidArgumentError('Give it once. A list takes commas between its items.');
}

function toFlag(path: Flag['path'], shape: Shape, isRequired: boolean): Flag {
  const option = new Option(`--${nameOf(path)} ${placeholder(shape)}`, helpFor(shape, isRequired));
  return { path, shape, option: option.argParser(onlyOnce) };
}

/** An object's own flag, which takes JSON, comes before those of its fields, which refine it. */
export function flagsFor(input: Shape, except: string[]): Flag[] {
  const fields = [...fieldsOf(input)].filter(([name]) => !except.includes(name));
  return fields.flatMap(([name, field]) => {
    const inner = [...fieldsOf(field)];
    return [
      toFlag([name], field, Boolean(field.required) && inner.length === 0),
      ...inner.map(([key, shape]) =>
        toFlag([name, key], shape, Boolean(field.required && shape.required)),
      ),
    ];
  });
}
