import type { JsonObject } from '@toolgate/contracts/json';
import type { JsonSchema } from '../schema-shape';
import type { OperationRow } from './table';

const NOTES = ['description', 'default'];

/** Whether the value keeps one keyword of a JSON Schema. An unknown keyword is not kept. */
function keeps(value: unknown, keyword: string, rule: unknown): boolean {
  switch (keyword) {
    case 'type':
      return rule === 'integer' ? Number.isSafeInteger(value) : typeof value === rule;
    case 'enum':
      return (rule as unknown[]).includes(value);
    case 'pattern':
      return new RegExp(rule as string).test(String(value));
    case 'minLength':
      return [...String(value)].length >= Number(rule);
    case 'maxLength':
      return String(value).length <= Number(rule);
    case 'minimum':
      return Number(value) >= Number(rule);
    case 'maximum':
      return Number(value) <= Number(rule);
    default:
      return NOTES.includes(keyword);
  }
}

/**
 * Whether the input is sure to pass its operation's schema, which takes longer to load than the
 * rest of a command. If this cannot tell, the schema must.
 */
export function isPlainlyValid(row: OperationRow, input: JsonObject): boolean {
  const { plainFields } = row;
  const { properties = {}, required = [] } = row.input;
  if (plainFields === undefined || required.some((name) => !(name in input))) return false;
  return Object.entries(input).every(([name, value]) => {
    if (!plainFields.includes(name)) return false;
    const rules = Object.entries(properties[name] as JsonSchema);
    return rules.every(([keyword, rule]) => keeps(value, keyword, rule));
  });
}
