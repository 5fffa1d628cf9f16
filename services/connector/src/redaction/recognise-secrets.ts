import { unescape } from 'node:querystring';
import { namesIn } from '../vault/references';
import { isShort } from './short-secrets';

export type NamedValue = [name: string, value: string];

const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie|bearer|(^|[_-])pat($|[_-])/i;

/** A short value needs a plainer name, since `PROJECT_KEY=OPS` and `AUTH=true` hold no secret. */
const PASSWORD_NAME =
  /(password|passwd|[_-]pwd|pass|secret|token|(api|access|secret).?key|authorization)$/i;
const SCHEME = /^(bearer|basic|token)$/i;

/** What these name may look random, and is no secret. In a URL's path, a name is the part before. */
const PLAIN_NAME =
  /(^|[_-])(id|tenant|org|organi[sz]ation|account|workspace|project|team|dir|path|file|commit|sha|version)s?$/i;

const URLS = /[a-z][a-z\d+]{0,20}:\/\/\S+/gi;
const URL_PARTS = /:\/\/(?:([^/:@]*)(?::([^/]*))?@)?[^/?#]*([^?#]*)\??([^#]*)/;

const TOKEN = /^[\w+/=.~-]{20,}$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const LONG_HEX = /[\da-f]{24}/i;
const FILE_PATH = /^([.~]{1,2}\/|\/([a-z\d._-]+|[A-Z][a-z]+)\/)/;
const HOST_OR_FILE = /^[a-z\d._/-]+\.[a-z]{2,6}$/;
const UNBROKEN_RUN = /[a-z\d]{10}/i;
const WORDS = /[A-Z]?[a-z]{3,}|[A-Z]{4,}/g;
const CHANGES_OF_KIND = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** A name is mostly words that can be spoken, and seldom changes between letters and digits. */
function readsAsName(text: string): boolean {
  const length = count(text, /[a-z\d]/gi);
  const spoken = (text.match(WORDS) ?? []).filter(
    (word) => count(word, /[aeiouy]/gi) >= word.length / 5,
  );
  return spoken.join('').length >= length * 0.6 && count(text, CHANGES_OF_KIND) < length / 4;
}

function looksRandom(text: string): boolean {
  if (!TOKEN.test(text) || FILE_PATH.test(text) || HOST_OR_FILE.test(text)) return false;
  if (!/[a-z]/i.test(text)) return false;
  return UUID.test(text) || LONG_HEX.test(text) || (UNBROKEN_RUN.test(text) && !readsAsName(text));
}

function randomPieces([name, value]: NamedValue): string[] {
  const isPlain = PLAIN_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1_$2'));
  return isPlain ? [] : value.split(/[\s,;:"']+/).filter(looksRandom);
}

function namedPieces([name, value]: NamedValue): string[] {
  if (namesIn(value).length > 0) return [];
  const long = [value, ...value.split(/\s+/)].filter((piece) => !isShort(piece));
  const [first = '', ...rest] = value.split(/\s+/);
  const credential = SCHEME.test(first) && rest.length > 0 ? rest.join(' ') : value;
  return [
    ...(SECRET_NAME.test(name) ? long : []),
    ...(PASSWORD_NAME.test(name) ? [credential] : []),
  ];
}

function secretsInUrl(url: string): string[] {
  const [, user = '', password = '', path = '', query = ''] = URL_PARTS.exec(url) ?? [];
  const parts = path.split('/').map((part) => unescape(part));
  return [
    ...(password === '' ? randomPieces(['', unescape(user)]) : [password, unescape(password)]),
    ...parts.flatMap((part, index) => randomPieces([parts[index - 1] ?? '', part])),
    ...secretsAmong([...new URLSearchParams(query)]),
  ];
}

/**
 * The credentials among headers, variables, arguments and addresses: known by their names, by their
 * place in a URL, or by looking random. Other values stay in results.
 */
export function secretsAmong(namedValues: NamedValue[]): string[] {
  return namedValues.flatMap(([name, value]) => [
    ...namedPieces([name, value]),
    ...(value.match(URLS) ?? []).filter((url) => namesIn(url).length === 0).flatMap(secretsInUrl),
    ...randomPieces([name, value.replace(URLS, ' ')]),
  ]);
}
