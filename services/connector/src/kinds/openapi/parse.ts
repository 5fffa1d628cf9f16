import { MAX_OPENAPI_BYTES } from '@toolgate/contracts/connector';
import {
  ExactNumber,
  isJsonObject,
  parseExact,
  readYamlNumber,
  type JsonObject,
} from '@toolgate/contracts/json';
import { typoAdviceNear } from '@toolgate/wording';
// Not `yaml`, which the configuration needs for its positions and to report every fault at once.
// That one misreads the loose indentation that vendors' documents may have, even with its errors
// ignored. Over the largest document it takes more than 1 GiB, and blocks for longer than a lease.
import { CORE_SCHEMA, load, Type, types, YAMLException } from 'js-yaml';

declare module 'js-yaml' {
  /** Public since 4.1.0, as the library's changelog says, but missing from its declarations. */
  export const types: Record<'float', Type>;
}

const MAX_DEPTH = 100;

const EXACT_INTEGER = new Type('tag:yaml.org,2002:int', {
  kind: 'scalar',
  resolve: (text: string) => /^[-+]?\d+$/.test(text),
  construct: (text: string) =>
    Number.isSafeInteger(Number(text)) ? Number(text) : new ExactNumber(String(BigInt(text))),
});
const EXACT_DECIMAL = new Type('tag:yaml.org,2002:float', {
  kind: 'scalar',
  resolve: (text: string) => types.float.resolve(text),
  construct: (text: string) => readYamlNumber(text) ?? types.float.construct(text),
});
const MERGE_KEY = new Type('tag:yaml.org,2002:merge', {
  kind: 'scalar',
  resolve: (text: string) => text === '<<',
});

/** Dates stay text, as OpenAPI asks. */
const YAML_SCHEMA = CORE_SCHEMA.extend({ implicit: [EXACT_INTEGER, EXACT_DECIMAL, MERGE_KEY] });

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('The OpenAPI document is not UTF-8 text. Save it as UTF-8.');
  }
}

function parseText(text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    // YAML takes in JSON, so its parser also says where faulty JSON goes wrong.
    return parseYaml(text);
  }
}

function parseYaml(text: string): unknown {
  try {
    return load(text, { schema: YAML_SCHEMA });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const place = error.mark ? ` at line ${error.mark.line + 1}` : '';
    const advice = error.mark && typoAdviceNear(text.split('\n'), error.mark.line + 1);
    const why = `The OpenAPI document is not valid YAML or JSON${place}: ${advice ?? error.reason}.`;
    throw new Error(why, { cause: error });
  }
}

/** YAML's aliases can make a small text stand for an endless tree. */
function assertBounded(document: unknown): void {
  let size = 0;
  function visit(value: unknown, depth: number): void {
    size += typeof value === 'string' ? value.length + 1 : 1;
    if (depth > MAX_DEPTH) {
      throw new Error(`The OpenAPI document is nested more than ${MAX_DEPTH} levels deep.`);
    }
    if (size > MAX_OPENAPI_BYTES) {
      throw new Error('The OpenAPI document is larger than 32 MiB with its aliases written out.');
    }
    if (typeof value !== 'object' || value === null) return;
    for (const key in value) {
      size += key.length;
      visit((value as JsonObject)[key], depth + 1);
    }
  }
  visit(document, 0);
}

export function parseDocument(bytes: Uint8Array): JsonObject {
  const document = parseText(decode(bytes));
  if (document === undefined) throw new Error('The OpenAPI document is empty.');
  if (isJsonObject(document) && document.swagger !== undefined) {
    throw new Error('This is a Swagger 2.0 document. Convert it to OpenAPI 3.0 or 3.1.');
  }
  assertBounded(document);
  // Unquoted in YAML, `3.0` is the number 3.
  if (!isJsonObject(document) || !/^3(\.[01](\.|$)|$)/.test(String(document.openapi).trim())) {
    throw new Error('This is no OpenAPI 3.0 or 3.1 document: its "openapi" field must say which.');
  }
  return document;
}
