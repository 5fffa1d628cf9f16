import { parseExact } from '@toolgate/contracts/json';
import { readText } from '../read-text';
import { fromText, isScalar, type Shape } from '../schema-shape';
import { UsageError } from '../usage-error';

/** `@path` reads a file and `-` standard input, which keeps a secret out of the shell's history. */
export async function resolveText(typed: string): Promise<string> {
  if (typed.startsWith('@@')) return typed.slice(1);
  if (typed !== '-' && !typed.startsWith('@')) return typed;
  if (typed === '-' && process.stdin.destroyed) {
    throw new UsageError('Only one value can come from standard input. Use @file for the others.');
  }
  return (await readText(typed.replace(/^@/, ''))).replace(/\r?\n$/, '');
}

function parseJson(text: string, name: string): unknown {
  try {
    return parseExact(text);
  } catch {
    // The parser's message would quote the text, which may hold a secret.
    throw new UsageError(`${name} is not valid JSON. Put it in single quotes, or use @file.`);
  }
}

/** The value of the flag or argument called `name`, as its schema expects it. */
export async function readValue(typed: string, shape: Shape, name: string): Promise<unknown> {
  if (typed === 'null' && shape.nullable) return null;
  const text = await resolveText(typed);
  if (isScalar(shape) || shape.takesText) return fromText(text, shape);
  if (shape.kind === 'list' && isScalar(shape.item) && !text.trimStart().startsWith('[')) {
    const items = text.split(/[,\n]/).map((item) => item.trim());
    return items.filter(Boolean).map((item) => fromText(item, shape.item));
  }
  return parseJson(text, name);
}
