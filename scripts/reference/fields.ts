import { fieldsOf, type Shape } from '@toolgate/cli';
import { code, table } from './markdown';

function numberRange(minimum = -Infinity, maximum = Infinity): string {
  if (maximum < Number.MAX_SAFE_INTEGER) return `number, ${minimum} to ${maximum}`;
  return minimum > Number.MIN_SAFE_INTEGER ? `number from ${minimum}` : 'number';
}

function typeOf(shape: Shape): string {
  switch (shape.kind) {
    case 'number':
      return numberRange(shape.minimum, shape.maximum);
    case 'choice':
      return shape.options.map(code).join(', ');
    case 'list':
      return `list of ${typeOf(shape.item)}`;
    case 'map':
      return shape.value.kind === 'any' ? 'object' : `map of ${typeOf(shape.value)}`;
    case 'union':
      return shape.variants.map(({ fields }) => `{${[...fields.keys()].join(', ')}}`).join(' or ');
    default:
      return shape.takesBoolean ? `${shape.kind} or boolean` : shape.kind;
  }
}

function defaultOf({ required, default: value }: Shape): string {
  if (required) return 'required';
  const json = JSON.stringify(value);
  return json === undefined || json === '{}' ? '' : code(json);
}

function rowsInside(path: string, shape: Shape, depth: number): string[][] {
  if (shape.kind === 'list') return rowsInside(`${path}[]`, shape.item, depth);
  if (shape.kind === 'map') return rowsInside(`${path}.<name>`, shape.value, depth);
  if (depth === 0) return [];
  return [...fieldsOf(shape)].flatMap(([name, field]) => {
    const fieldPath = path ? `${path}.${name}` : name;
    const type = typeOf(field) + (field.nullable ? ', or `null`' : '');
    const row = [code(fieldPath), type, defaultOf(field), field.description ?? ''];
    return [row, ...rowsInside(fieldPath, field, depth - 1)];
  });
}

/** A row for each field of the shape, and for their fields down to `depth`. */
export function fieldTable(shape: Shape, { path = '', depth = Infinity } = {}): string {
  return table(['Name', 'Type', 'Default', 'Notes'], rowsInside(path, shape, depth));
}
