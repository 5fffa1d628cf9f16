import { holdsExactNumber, mapExactNumbers, type JsonObject, type Rule } from '@toolgate/contracts';
import { isWholeDecimal } from '@toolgate/expressions';
import { compileRule } from '../arguments/rule';
import { perRecord } from '@toolgate/service';
import type { Attempt, KnownSituation } from './situation';

export interface RuleOutcomes {
  blocking?: Rule;
  asking?: Rule;
  /** A rule that could not be evaluated. */
  failing?: Rule;
}

const NO_RULES: RuleOutcomes = {};

const compiled = perRecord((rule: Rule) => compileRule(rule.when));

/**
 * Most servers round a number that has more decimals than a double, so that 99.999999999999999999
 * is 100 to them. A rule applies if it does to either reading. Long whole numbers are ids, and stay.
 */
function readingsOf(args: JsonObject): JsonObject[] {
  if (!holdsExactNumber(args)) return [args];
  const rounded = mapExactNumbers(args, (number) =>
    isWholeDecimal(number.digits) ? number : Number(number.digits),
  );
  return [args, rounded as JsonObject];
}

export function evaluateRules(
  { tool, agent, person }: KnownSituation,
  { args }: Attempt,
): RuleOutcomes {
  if (tool.rules.length === 0) return NO_RULES;
  const readings = readingsOf(args);
  const caller = {
    agent: { id: agent.id, level: agent.level },
    person: person ? { id: person.id, role: person.role } : null,
  };
  const outcomes: RuleOutcomes = {};
  for (const rule of tool.rules) {
    try {
      const applies = readings.some((each) => compiled(rule)({ args: each, ...caller }));
      if (applies) outcomes[rule.mode === 'blocked' ? 'blocking' : 'asking'] ??= rule;
    } catch {
      outcomes.failing ??= rule;
    }
  }
  return outcomes;
}

export function describeRule({ when, why }: Rule): string {
  return why ?? when;
}
