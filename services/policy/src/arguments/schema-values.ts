// The keywords that look at a value. Ajv's own round numbers, and compare every pair of items.

import {
  ExactNumber,
  holdsExactNumber,
  isJsonObject,
  type JsonObject,
} from '@toolgate/contracts/json';
import {
  compareNumbers,
  fractionOf,
  isNumeric,
  isWholeDecimal,
  sizeOf,
  spend,
  type Numeric,
} from '@toolgate/expressions';
import { _, type Ajv, type CodeKeywordDefinition } from 'ajv';

export type Test = (value: unknown) => boolean;

interface Keyword extends Pick<CodeKeywordDefinition, 'type' | 'before'> {
  /** Throws if the schema's value does not suit the keyword. */
  compile(expected: unknown): Test;
}

const STEPS_TO_COMPARE = 50;

/** The objects and lists that were copied for Ajv, by their copies. */
const originals = new WeakMap<object, object>();

function copyWithStandIns(value: unknown): unknown {
  if (value instanceof ExactNumber) return isWholeDecimal(value.digits) ? 1 : 0.5;
  if (typeof value !== 'object' || value === null) return value;
  const copy = Array.isArray(value)
    ? value.map(copyWithStandIns)
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyWithStandIns(item)]));
  originals.set(copy, value);
  return copy;
}

/** Ajv judges only a long number's type, so it gets a short one of that type in its place. */
export function withStandIns(args: JsonObject): unknown {
  return holdsExactNumber(args) ? copyWithStandIns(args) : args;
}

function originalOf(value: unknown, parent: object, key: string): unknown {
  if (typeof value === 'number') return originals.get(parent)?.[key as keyof object] ?? value;
  return (typeof value === 'object' && value !== null && originals.get(value)) || value;
}

/** The same text for equal values, however their numbers are written and their keys are ordered. */
function identityOf(value: unknown): string {
  if (Number.isSafeInteger(value)) return `${value}/1`;
  if (isNumeric(value)) {
    const { numerator, denominator } = fractionOf(value);
    return `${numerator}/${denominator}`;
  }
  if (Array.isArray(value)) return `[${value.map(identityOf).join()}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => JSON.stringify(key) + identityOf(value[key])).join()}}`;
}

function oneOf(choices: unknown): Test {
  if (!Array.isArray(choices) || choices.length === 0) throw new Error('An enum lists nothing.');
  const texts = new Set(choices.filter((choice) => typeof choice === 'string'));
  const others = new Set(choices.filter((choice) => !texts.has(choice)).map(identityOf));
  return (value) => {
    if (typeof value === 'string') return texts.has(value);
    if (others.size === 0) return false;
    spend(sizeOf(value) * STEPS_TO_COMPARE);
    return others.has(identityOf(value));
  };
}

function allDiffer(items: unknown[]): boolean {
  spend(sizeOf(items) * STEPS_TO_COMPARE);
  return new Set(items.map(identityOf)).size === items.length;
}

function ofNumbers(holds: (value: Numeric, limit: Numeric) => boolean): Keyword {
  return {
    type: 'number',
    compile(limit) {
      if (!isNumeric(limit)) throw new Error('A bound is not a number.');
      return (value) => holds(value as Numeric, limit);
    },
  };
}

function isMultiple(value: Numeric, unit: Numeric): boolean {
  return fractionOf(value).remainder(fractionOf(unit)).numerator === 0n;
}

const KEYWORDS: Record<string, Keyword> = {
  maximum: ofNumbers((value, limit) => compareNumbers(value, limit) <= 0),
  minimum: ofNumbers((value, limit) => compareNumbers(value, limit) >= 0),
  exclusiveMaximum: ofNumbers((value, limit) => compareNumbers(value, limit) < 0),
  exclusiveMinimum: ofNumbers((value, limit) => compareNumbers(value, limit) > 0),
  multipleOf: ofNumbers(isMultiple),
  const: { before: 'not', compile: (expected) => oneOf([expected]) },
  enum: { before: 'not', compile: oneOf },
  uniqueItems: {
    type: 'array',
    compile: (wanted) => (items) => !wanted || allDiffer(items as unknown[]),
  },
};

/** `const`, `enum` or a bound by itself, for a value that holds no long number. */
export function exactTestOf(keyword: string, expected: unknown): Test {
  const { type, compile } = KEYWORDS[keyword] as Keyword;
  const test = compile(expected);
  return type === 'number' ? (value) => typeof value !== 'number' || test(value) : test;
}

/** Their errors have the schema's value in `params.expected`. */
export function useExactKeywords(ajv: Pick<Ajv, 'removeKeyword'>): void {
  for (const [keyword, { compile, ...placing }] of Object.entries(KEYWORDS)) {
    ajv.removeKeyword(keyword).addKeyword({
      keyword,
      ...placing,
      error: { message: keyword, params: ({ schemaCode }) => _`{expected: ${schemaCode}}` },
      code(context) {
        const test = compile(context.schema);
        const ref = (value: unknown, parent: object, key: string): boolean =>
          test(originalOf(value, parent, key));
        const { gen, data, it } = context;
        const passes = gen.scopeValue('func', { ref });
        context.pass(_`${passes}(${data}, ${it.parentData}, ${it.parentDataProperty})`);
      },
    });
  }
}
