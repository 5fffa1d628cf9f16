import type { OpenApiSetup } from '@toolgate/contracts/connector';
import { asJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { listOr } from './references';
import { documentUrl } from './source';

function firstServer(servers: unknown, chosen: Record<string, string>): string | undefined {
  const { url, variables } = asJsonObject(listOr(servers)[0]);
  if (typeof url !== 'string') return undefined;
  return url.trim().replace(/\{([^{}]+)\}/g, (_, name: string) => {
    const variable = asJsonObject(asJsonObject(variables)[name]);
    const value = chosen[name] ?? (variable.default as string | number | undefined);
    if (value === undefined) throw new Error(`Give "${name}" a value in "server_variables".`);
    const choices = listOr(variable.enum).map(String);
    if (choices.length > 0 && !choices.includes(String(value))) {
      throw new Error(`The server variable "${name}" must be one of ${choices.join(', ')}.`);
    }
    return String(value);
  });
}

function mainServer(document: JsonObject, setup: OpenApiSetup): URL {
  const source = documentUrl(setup);
  const url = URL.parse(firstServer(document.servers, setup.server_variables) ?? '/', source?.href);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error('The OpenAPI document names no server. Set "base_url".');
  }
  // Whoever serves the document must not get to choose where the credentials go.
  if (source && url.origin !== source.origin) {
    throw new Error(`The document’s server is ${url.origin}. Set "base_url" to send calls there.`);
  }
  return url;
}

/** Makes a function that gives a plan's `server` from an operation's own `servers`, if it has any. */
export function serverChooser(
  document: JsonObject,
  setup: OpenApiSetup,
): (servers: unknown) => string | undefined {
  const { base_url, server_variables } = setup;
  const main = base_url === undefined ? mainServer(document, setup) : new URL(base_url);
  const usual = base_url === undefined ? main.origin + main.pathname : undefined;
  const declared = asJsonObject(listOr(document.servers)[0]).url;

  return (servers) => {
    const { url } = asJsonObject(listOr(servers)[0]);
    if (url === undefined || url === declared) return usual;
    const own = new URL(firstServer(servers, server_variables) ?? '', main);
    if (own.origin === main.origin) return own.origin + own.pathname;
    throw new Error(`It is served by ${own.origin}, which needs a connection of its own.`);
  };
}
