import { isJsonObject, parseExact, stringifyExact } from '@toolgate/contracts';
import { inJson, spellingsOf } from '../spellings';

/** A shorter value, such as `true` or `Bearer`, would be found in ordinary results. */
const MIN_LENGTH = 8;

const HIDDEN = '[hidden]';

export interface SecretRemover {
  isEmpty: boolean;
  fromText: (text: string) => string;
  /** Clean text comes back as it is. */
  fromJson: (json: string) => string;
}

export function secretRemover(secrets: string[]): SecretRemover {
  const longEnough = secrets.filter((secret) => secret.length >= MIN_LENGTH);
  const spellings = [...new Set(longEnough.flatMap(spellingsOf))].sort(
    (left, right) => right.length - left.length,
  );
  const needles = [...new Set([...spellings, ...spellings.map(inJson)])];
  const fromText = (text: string): string =>
    spellings.reduce((clean, spelling) => clean.replaceAll(spelling, HIDDEN), text);

  function hide(value: unknown): unknown {
    if (typeof value === 'string') return fromText(value);
    if (Array.isArray(value)) return value.map(hide);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [fromText(key), hide(item)]),
    );
  }

  const fromJson = (json: string): string =>
    needles.some((needle) => json.includes(needle)) ? stringifyExact(hide(parseExact(json))) : json;
  return { isEmpty: spellings.length === 0, fromText, fromJson };
}
