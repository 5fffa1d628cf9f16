import { asJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { isJsonType, type Location, type ParameterPlan, type Spelling } from './plan';
import { follow, listOr, textOr } from './references';

/** The first is the default. */
const STYLES: Record<Location, string[]> = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  header: ['simple'],
  cookie: ['form'],
};

/** No argument may set these: they carry credentials, frame the message, or reroute it. */
const RESERVED_HEADERS = [
  /^(authorization|cookie|(x-)?(api-?key|(auth|access|api)-token))$/,
  /^(connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|host|via|proxy-.*)$/,
  /^(accept|accept-encoding|content-(type|length|encoding))$/,
  /^(forwarded|x-(forwarded|original|rewrite)-.*|x-real-ip|x-(http-)?method(-override)?)$/,
];
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** Many frameworks let this query parameter replace the HTTP method. */
export const METHOD_OVERRIDE = '_method';

/** What no argument may set, by `keyOf`. */
export type Withheld = ReadonlySet<string>;

export interface Parameter {
  plan: ParameterPlan;
  schema: unknown;
  description?: string;
  isRequired: boolean;
}

/** Some servers read `_` in a header's name as `-`. */
function keyOf(location: unknown, name: unknown): string {
  const text = String(name);
  const isHeader = location === 'header';
  return `${String(location)} ${isHeader ? text.toLowerCase().replaceAll('_', '-') : text}`;
}

export function withheldIn(document: JsonObject, ownHeaders: string[]): Withheld {
  const schemes = Object.values(asJsonObject(asJsonObject(document.components).securitySchemes));
  const keys = schemes
    .map((each) => follow(document, each))
    .filter(({ type }) => type === 'apiKey');
  return new Set([
    ...keys.map((key) => keyOf(key.in, key.name)),
    ...ownHeaders.map((name) => keyOf('header', name)),
  ]);
}

function isOffered(parameter: JsonObject, withheld: Withheld): boolean {
  const key = keyOf(parameter.in, parameter.name);
  if (withheld.has(key) || key === keyOf('query', METHOD_OVERRIDE)) return false;
  if (parameter.in === 'cookie') return !withheld.has(keyOf('header', 'cookie'));
  const header = /^header (.*)$/s.exec(key)?.[1];
  return header === undefined || !RESERVED_HEADERS.some((reserved) => reserved.test(header));
}

export function spellingOf(source: JsonObject, location: Location): Spelling {
  const style = textOr(source.style) ?? (STYLES[location][0] as string);
  if (!STYLES[location].includes(style)) {
    throw new Error(`"${style}" is no style for a ${location} parameter.`);
  }
  return {
    style,
    explode: typeof source.explode === 'boolean' ? source.explode : style === 'form',
  };
}

function toParameter(source: JsonObject, argument: string): Parameter {
  const name = textOr(source.name);
  const location = source.in as Location;
  if (name === undefined || !Object.hasOwn(STYLES, location)) {
    throw new Error('A parameter needs a "name", and an "in" of path, query, header or cookie.');
  }
  if (location === 'header' && !HEADER_NAME.test(name)) {
    throw new Error(`"${name}" cannot be the name of a header.`);
  }
  const [mediaType = '', content] = Object.entries(asJsonObject(source.content))[0] ?? [];
  const spelling = isJsonType(mediaType)
    ? { style: 'json', explode: false }
    : spellingOf(source, location);
  const whereabouts = argument !== name && `The ${location} parameter "${name}".`;
  return {
    plan: { argument, name, in: location, ...spelling },
    schema: source.schema ?? asJsonObject(content).schema,
    description: [whereabouts, textOr(source.description)].filter(Boolean).join(' ') || undefined,
    isRequired: location === 'path' || source.required === true,
  };
}

/** Later lists refine earlier ones. Parameters that share a name become `<location>_<name>`. */
export function parametersOf(
  document: JsonObject,
  operation: { path: string; lists: unknown[]; hasBody: boolean },
  withheld: Withheld,
): Parameter[] {
  const inPath = [...operation.path.matchAll(/\{([^{}]+)\}/g)].map(([, name]) => name);
  const implied = inPath.map((name): JsonObject => ({ name, in: 'path' }));
  const declared = operation.lists.flatMap(listOr).map((each) => follow(document, each));
  const byKey = new Map([...implied, ...declared].map((each) => [keyOf(each.in, each.name), each]));
  const offered = [...byKey.values()].filter((each) =>
    each.in === 'path' ? inPath.includes(each.name as string) : isOffered(each, withheld),
  );

  const uses = new Map<string, number>(operation.hasBody ? [['body', 1]] : []);
  for (const { name } of offered) uses.set(String(name), (uses.get(String(name)) ?? 0) + 1);
  return offered.map((source) => {
    let argument = String(source.name);
    if (uses.get(argument) !== 1) {
      while (uses.has(argument)) argument = `${String(source.in)}_${argument}`;
      uses.set(argument, 1);
    }
    return toParameter(source, argument);
  });
}
