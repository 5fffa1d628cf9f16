import { existsSync } from 'node:fs';
import { envFileOf } from '@toolgate/contracts/config';
import { parse } from 'dotenv';
import { readText } from '../read-text';
import type { Variables } from './variables';

/** The environment, over what the env file beside a configuration holds. */
export async function variablesFor(config: string): Promise<Variables> {
  const path = envFileOf(config);
  return { ...(existsSync(path) && parse(await readText(path))), ...process.env };
}

/** The format has no escapes, so a value needs a kind of quote that it does not hold. */
export function toEnvLine(name: string, value: string): string | undefined {
  // A backslash would take the closing quote for a part of the value.
  const quotes = value.endsWith('\\')
    ? []
    : ["'", '`', '"'].filter((each) => !value.includes(each));
  const ways = /^['"`]/.test(value) ? quotes : [...quotes, ''];
  return ways
    .map((quote) => `${name}=${quote}${value}${quote}`)
    .find((line) => parse(line)[name] === value);
}
