import { isJsonObject, parseExact, stringifyExact } from '@toolgate/contracts/json';
import { isCredentialField, isShort, isSwitchOrBlank, patternOfShort } from './short-secrets';
import { inJson, spellingsOf } from './spellings';

const HIDDEN = '[hidden]';

export interface SecretRemover {
  isEmpty: boolean;
  fromText: (text: string) => string;
  /** Clean text comes back as it is. */
  fromJson: (json: string) => string;
}

export function secretRemover(secrets: string[]): SecretRemover {
  const given = [...new Set(secrets)].filter((secret) => !isSwitchOrBlank(secret));
  const short = given.filter(isShort);
  const longestFirst = [
    ...new Set(given.filter((secret) => !isShort(secret)).flatMap(spellingsOf)),
  ].sort((left, right) => right.length - left.length);
  const finders = [...longestFirst, ...short.map(patternOfShort)];
  const spellings = given.flatMap(spellingsOf);
  const needles = [...new Set([...spellings, ...spellings.map(inJson)])];
  const fromText = (text: string): string =>
    finders.reduce<string>((clean, finder) => clean.replaceAll(finder, HIDDEN), text);

  function hide(value: unknown, field = ''): unknown {
    const isScalar = typeof value === 'string' || typeof value === 'number';
    if (isScalar && short.includes(String(value)) && isCredentialField(field)) return HIDDEN;
    if (typeof value === 'string') return fromText(value);
    if (Array.isArray(value)) return value.map((item) => hide(item));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [fromText(key), hide(item, key)]),
    );
  }

  const fromJson = (json: string): string =>
    needles.some((needle) => json.includes(needle)) ? stringifyExact(hide(parseExact(json))) : json;
  return { isEmpty: given.length === 0, fromText, fromJson };
}
