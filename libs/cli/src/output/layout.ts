import { isJsonObject, stringifyExact, valueAt, type JsonObject } from '@toolgate/contracts/json';
import { oneLine } from '../terminal';

const MAX_CELL_LENGTH = 70;
const MAX_DECIMALS = 6;

/** Fields that hold an agent's or a tool's own JSON, which is shown exactly. */
const EXACT = ['arguments', 'edited_arguments', 'result', 'definition', 'before', 'after'];

export const indent = (text: string, margin = '  '): string =>
  text
    .split('\n')
    .map((line) => margin + line)
    .join('\n');

function inline(value: unknown): string {
  if (value === undefined || value === null) return '-';
  if (typeof value === 'string') return oneLine(value);
  if (Array.isArray(value)) return value.map(inline).join(', ') || 'none';
  return oneLine(stringifyExact(value));
}

function cell(value: unknown): string {
  const isFraction = typeof value === 'number' && !Number.isInteger(value);
  const text = inline(isFraction ? Number(value.toFixed(MAX_DECIMALS)) : value);
  return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH - 1)}…` : text;
}

/** A column may be a path, such as `error.code`. One that no item fills is left out. */
export function table(items: JsonObject[], columns = items.flatMap(Object.keys)): string {
  const filled = [...new Set(columns)]
    .filter((column) => items.some((item) => valueAt(item, column) !== undefined))
    .map((column) => {
      const cells = [column.toUpperCase(), ...items.map((item) => cell(valueAt(item, column)))];
      const width = cells.reduce((widest, { length }) => Math.max(widest, length), 0);
      return cells.map((text) => text.padEnd(width));
    });
  const row = (_: unknown, index: number): string => filled.map((cells) => cells[index]).join('  ');
  return Array.from({ length: items.length + 1 }, row)
    .map((line) => line.trimEnd())
    .join('\n');
}

/** The lines of a value that needs more than one. */
function block(name: string, value: unknown): string | undefined {
  if (EXACT.includes(name)) return stringifyExact(value, 2);
  if (isJsonObject(value)) return card(value) || undefined;
  if (!Array.isArray(value) || !value.some(isJsonObject)) return undefined;
  return value.map((item) => `- ${indent(card(item)).trimStart()}`).join('\n');
}

/** One field on each line, with nothing cut short. */
export function card(fields: JsonObject): string {
  const present = Object.entries(fields).filter(([, value]) => value !== undefined);
  const width = present.reduce((widest, [name]) => Math.max(widest, name.length), 0);
  const lines = present.map(([name, value]) => {
    const lines = block(name, value);
    const label = `${oneLine(name)}:`;
    return lines ? `${label}\n${indent(lines)}` : `${label.padEnd(width + 1)} ${inline(value)}`;
  });
  return lines.join('\n');
}
