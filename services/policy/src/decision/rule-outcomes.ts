import type { Rule } from '@toolgate/contracts/policy';
import { holdsInEitherReading } from '@toolgate/expressions';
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

export function evaluateRules(
  { tool, agent, person }: KnownSituation,
  { args }: Attempt,
): RuleOutcomes {
  if (tool.rules.length === 0) return NO_RULES;
  const input = {
    args,
    agent: { id: agent.id, level: agent.level },
    person: person ? { id: person.id, role: person.role } : null,
  };
  const outcomes: RuleOutcomes = {};
  for (const rule of tool.rules) {
    try {
      const applies = holdsInEitherReading(() => compiled(rule)(input));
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
