import { unescape } from 'node:querystring';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { rejected, type HttpRequest } from '../../adapter';
import { METHOD_OVERRIDE } from './parameters';
import type { Location, ParameterPlan, Plan } from './plan';
import { encodeBody } from './request-body';
import { escapeForUrl, joinPairs, toInline, toPairs, type Pair } from './styles';

const MAX_DECODINGS = 3;
const MAX_URL_CHARACTERS = 16_384;
const DOT_SEGMENT = /(^|[/\\])\.{1,2}($|[/\\;?#])/;

type Given = ParameterPlan & { value: unknown };

/** Proxies and frameworks decode a path, some more than once, before they resolve `..` in it. */
function mayLeave(segment: string): boolean {
  let text = segment;
  for (let round = 0; round < MAX_DECODINGS; round += 1) text = unescape(text);
  return /^[/\\]*$/.test(text) || DOT_SEGMENT.test(text);
}

function fillSegment(template: string, given: Given[]): string {
  const used: string[] = [];
  const segment = template.replace(/\{([^{}]+)\}/g, (_, name: string) => {
    const parameter = given.find((each) => each.name === name);
    const text = parameter && toInline(name, parameter.value, parameter, escapeForUrl);
    if (!text) {
      throw rejected(`"${parameter?.argument ?? name}" is part of the path. Give a value.`);
    }
    used.push(`"${parameter.argument}"`);
    return text;
  });
  if (used.length === 0 || !mayLeave(segment)) return segment;
  throw rejected(`${used.join(' or ')} would lead to another path. Leave out "." and "..".`);
}

/** An object's keys become names of their own, which must not pass for other parameters. */
function pairsOf(given: Given[], plan: Plan): Pair[] {
  return given.flatMap((parameter) => {
    const pairs = toPairs(parameter.name, parameter.value, parameter);
    if (!isJsonObject(parameter.value)) return pairs;
    const others = plan.parameters.filter((each) => each.argument !== parameter.argument);
    const names = others.filter((each) => each.in === parameter.in).map(({ name }) => name);
    const taken = [...names, ...plan.withheld, METHOD_OVERRIDE].map((name) => name.toLowerCase());
    const clash = pairs.find(([key]) => taken.includes(unescape(key).toLowerCase()));
    if (clash) throw rejected(`"${parameter.argument}" cannot hold the key "${clash[0]}".`);
    return pairs;
  });
}

function headerOf(parameter: Given): Pair {
  const value = toInline(parameter.name, parameter.value, parameter, (text) => text);
  if (/^[\t\x20-\x7e]*$/.test(value)) return [parameter.name, value];
  throw rejected(`"${parameter.argument}" is a header, so it must be one line of ASCII.`);
}

function pathOf(plan: Plan, givenIn: (location: Location) => Given[]): string {
  const [template = '', fixedQuery = ''] = plan.path.split('?');
  const inPath = givenIn('path');
  const path = template.split('/').map((segment) => fillSegment(segment, inPath));
  const query = [fillSegment(fixedQuery, inPath), joinPairs(pairsOf(givenIn('query'), plan), '&')];
  return [path.join('/'), query.filter(Boolean).join('&')].filter(Boolean).join('?');
}

/** Throws a `CallFailure` for arguments that cannot be sent safely. */
export async function toRequest(plan: Plan, args: JsonObject, base: string): Promise<HttpRequest> {
  const givenIn = (location: Location): Given[] =>
    plan.parameters
      .filter((each) => each.in === location && Object.hasOwn(args, each.argument))
      .map((each) => ({ ...each, value: args[each.argument] }))
      .filter(({ value }) => value !== null);

  const path = base.replace(/\/+$/, '') + pathOf(plan, givenIn);
  if (path.length > MAX_URL_CHARACTERS) {
    throw rejected('These arguments make an address of over 16,384 characters.');
  }
  const cookie = joinPairs(pairsOf(givenIn('cookie'), plan), '; ');
  const content =
    plan.body && args.body !== undefined ? await encodeBody(plan.body, args.body) : undefined;
  const headers = {
    'user-agent': 'toolgate',
    ...Object.fromEntries(givenIn('header').map(headerOf)),
    ...(cookie && { cookie }),
    ...(content && { 'content-type': content.type }),
    accept: plan.accept ?? '*/*',
    'accept-encoding': 'identity',
  };
  return { method: plan.method, path, headers, body: content?.body };
}
