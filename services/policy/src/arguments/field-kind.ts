import type { JsonObject } from '@toolgate/contracts/json';
import { PHONE_WORDS, type FieldKind } from './phone-number';

const MAX_KEY_LENGTH = 64;

/** On a key in snake_case: `phone`, `billing_phone_2`, `tel_home`, but not `phone_number_id`. */
const PHONE_KEY = new RegExp(
  `(?:${PHONE_WORDS}|(?:contact|to|from|caller)_?number)(?:_?(?:home|work|office|mobile|business|primary|main|e164|c))?_*\\d?$`,
);
const IDENTIFIER_KEY =
  /(?:^|_)(?:(?:[gu]u)?id|sku|isbn|ref|reference|version|(?:order|invoice|account|tracking|serial|part)(?:_?(?:number|no))?)s?$/;

/** Members that carry what their parent is named for: `phone: { home: … }`. */
const PART_KEY =
  /^_?(?:(?:national_|local_|full_|raw_|formatted_)?(?:number|value)s?|raw|formatted|digits|e164|national|international|home|work|office|primary|main|to|from|eq|in|\d{1,2})$/;

/** Members that say what the one beside them is: `{ propertyName: 'phone', value: … }`. */
const NAMING_KEYS = ['type', 'kind', 'name', 'key', 'field', 'property', 'propertyName', 'system'];

type KeyMeaning = FieldKind | 'part';

const MAX_REMEMBERED = 2000;
const remembered = new Map<string, KeyMeaning>();

function readKey(key: string): KeyMeaning {
  const words = key.replace(/(?<=[a-z])(?=[A-Z])|[ .()[\]$-]+/g, '_').toLowerCase();
  if (PHONE_KEY.test(words)) return 'phone';
  if (PART_KEY.test(words)) return 'part';
  return IDENTIFIER_KEY.test(words) ? 'identifier' : 'any';
}

/** The same few keys come with every call, and reading one costs more than scanning its value. */
function meaningOf(key: string): KeyMeaning {
  if (key.length > MAX_KEY_LENGTH) return 'any';
  let meaning = remembered.get(key);
  if (meaning === undefined) {
    meaning = readKey(key);
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(key, meaning);
  }
  return meaning;
}

export function kindOfField(key: string, parent: FieldKind): FieldKind {
  const meaning = meaningOf(key);
  return meaning === 'part' ? parent : meaning;
}

export function saysPhone(object: JsonObject): boolean {
  if (!('value' in object || 'values' in object || 'number' in object)) return false;
  return NAMING_KEYS.some((key) => {
    const name = object[key];
    return typeof name === 'string' && readKey(name.slice(-MAX_KEY_LENGTH)) === 'phone';
  });
}
