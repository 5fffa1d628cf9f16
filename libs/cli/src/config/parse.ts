import { faultsOfApps } from '@toolgate/catalogue';
import {
  checkConfig,
  Config,
  type ConfigFault,
  type ConfigInput,
} from '@toolgate/contracts/config';
import type { z } from 'zod';
import { faultsIn, plainWords } from '../schema-faults';
import { shapeOf } from '../shape-of';
import { ConfigError, Faults } from './faults';
import { Source, SyntaxFaults } from './syntax';
import { ValueReader } from './value-reader';
import type { Variables } from './variables';

interface Reading {
  /** The name that a message gives the text. */
  file: string;
  variables: Variables;
  faults?: Faults;
  /** Finds what the schema cannot see. */
  check?: (values: unknown) => ConfigFault[];
}

/** Throws a `ConfigError` with every fault. */
export function parseDocument<Value>(
  text: string,
  schema: z.ZodType<Value>,
  { file, variables, faults = new Faults(), check }: Reading,
): Value {
  let values: unknown;
  try {
    // YAML counts a lone CR as a line break, and its parser does not.
    const source = new Source(text.replace(/\r\n?/g, '\n'));
    values = new ValueReader(source, variables, faults).read(source.root, shapeOf(schema), []);
  } catch (error) {
    throw error instanceof SyntaxFaults ? new ConfigError(file, error.faults) : error;
  }

  const parsed = schema.safeParse(values, { error: plainWords });
  const broken = [...faultsIn(parsed.error?.issues ?? []), ...(check?.(values) ?? [])];
  for (const { path, message } of broken) faults.add(path, message);
  const found = faults.inLineOrder();
  if (found.length > 0 || !parsed.success) throw new ConfigError(file, found);
  return parsed.data;
}

/** Finds the faults that only a service can see. */
export type ConfigCheck = (config: ConfigInput) => ConfigFault[];

export function parseConfig(
  text: string,
  variables: Variables,
  file: string,
  checks: ConfigCheck[] = [],
): Config {
  const check = (values: unknown): ConfigFault[] =>
    [checkConfig, faultsOfApps, ...checks].flatMap((each) => each(values as ConfigInput));
  return parseDocument(text, Config, { file, variables, check });
}
