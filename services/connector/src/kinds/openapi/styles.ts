import { isJsonObject, stringifyExact } from '@toolgate/contracts/json';
import type { Spelling } from './plan';

export type Pair = [name: string, value: string];
type Escape = (text: string) => string;

const DELIMITERS: Record<string, string> = { spaceDelimited: '%20', pipeDelimited: '%7C' };

/** Going through bytes mends a lone surrogate, which `encodeURIComponent` would throw on. */
export const escapeForUrl: Escape = (text) => encodeURIComponent(Buffer.from(text).toString());

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : stringifyExact(value);
}

function itemsOf(value: unknown, escape: Escape): string[] {
  const items = isJsonObject(value) ? Object.entries(value).flat() : [value].flat();
  return items.map((item) => escape(asText(item)));
}

function membersOf(object: object, escape: Escape): Pair[] {
  return Object.entries(object)
    .filter(([, member]) => member !== null)
    .map(([key, member]) => [escape(key), escape(asText(member))]);
}

/** The specification stops at one level. APIs that go deeper, such as Stripe's, go on alike. */
function deepPairs(name: string, value: unknown): Pair[] {
  if (!isJsonObject(value) && !Array.isArray(value)) {
    return [[escapeForUrl(name), value === null ? '' : escapeForUrl(asText(value))]];
  }
  return Object.entries(value).flatMap(([key, member]) => deepPairs(`${name}[${key}]`, member));
}

/** A value of a query, cookie or form, as escaped names and values. */
export function toPairs(name: string, value: unknown, { style, explode }: Spelling): Pair[] {
  const key = escapeForUrl(name);
  if (style === 'json') return [[key, escapeForUrl(stringifyExact(value))]];
  if (style === 'deepObject') return deepPairs(name, value);
  if (explode && isJsonObject(value)) return membersOf(value, escapeForUrl);
  const items = itemsOf(value, escapeForUrl);
  return explode ? items.map((item) => [key, item]) : [[key, items.join(DELIMITERS[style] ?? ',')]];
}

export function joinPairs(pairs: Pair[], separator: string): string {
  return pairs.map((pair) => pair.join('=')).join(separator);
}

/** A value of a path or header. */
export function toInline(name: string, value: unknown, spelling: Spelling, escape: Escape): string {
  const { style, explode } = spelling;
  if (style === 'json') return escape(stringifyExact(value));
  if (style === 'matrix') return `;${joinPairs(toPairs(name, value, spelling), ';')}`;
  const separator = style === 'label' && explode ? '.' : ',';
  const text =
    explode && isJsonObject(value)
      ? joinPairs(membersOf(value, escape), separator)
      : itemsOf(value, escape).join(separator);
  return style === 'label' ? `.${text}` : text;
}
