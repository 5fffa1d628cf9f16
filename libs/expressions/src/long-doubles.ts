// cel-js has no way to let a class stand for one of its own types, so these reach into it.
// That is why package.json names its exact version.

import type { Environment, ParseResult } from '@marcbachmann/cel-js';
import { nodesOf } from './cost';
import { LongNumber } from './numbers';

type CelType = object;
type Checker = Record<'doubleType' | 'dynType', CelType>;

interface InnerNode {
  meta: { check: (checker: Checker, ...rest: unknown[]) => CelType };
  checkedType: CelType;
  candidates: { registry: { objectTypesByConstructor: Map<unknown, { type: CelType }> } };
}

/** Makes `type`, `string` and lists take a `LongNumber` for a double. */
export function countLongNumbersAsDoubles(language: Environment): void {
  const sum = language.parse('0.5 + 0.5');
  sum.check();
  const { checkedType, candidates } = sum.ast as unknown as InnerNode;
  candidates.registry.objectTypesByConstructor.set(LongNumber, { type: checkedType });
}

/**
 * A loop or a list that was checked to hold doubles would take only JavaScript's own numbers. So an
 * expression that has passed the usual check is checked again, with each double left open as `dyn`.
 */
export function parseForLongNumbers(language: Environment, source: string): ParseResult {
  const parsed = language.parse(source);
  for (const { meta } of nodesOf(parsed.ast) as unknown as InnerNode[]) {
    const { check } = meta;
    meta.check = (checker, ...rest) => {
      const type = check(checker, ...rest);
      return type === checker.doubleType ? checker.dynType : type;
    };
  }
  const { error } = parsed.check();
  if (error) throw error;
  return parsed;
}
