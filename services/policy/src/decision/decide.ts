import { problem, type Problem } from '@toolgate/contracts/errors';
import type { CheckOutcome } from '@toolgate/contracts/policy';
import { ACCESS_CHECKS } from './access';
import { CALL_CHECKS, CHECKS_WITHOUT_ARGUMENTS } from './call-checks';
import type { AccessCheck, CallCheck, Objection } from './check';
import { evaluateRules, type RuleOutcomes } from './rule-outcomes';
import { emptyCall, type Attempt, type KnownSituation, type Situation } from './situation';
import { forThisCall } from './this-call';
import { WAIT_CHECKS } from './waits';

/** Its situation has the call's own permission, which may not be the tool's. */
export type Verdict =
  | { verdict: 'refuse'; error: Problem }
  | { verdict: 'wait'; situation: KnownSituation; why: string }
  | { verdict: 'run'; situation: KnownSituation };

type Observer = (outcome: CheckOutcome) => void;

export const CHECK_NAMES = [ACCESS_CHECKS, CALL_CHECKS, WAIT_CHECKS].flatMap((checks) =>
  checks.map(({ name }) => name),
);

function refuse(
  check: AccessCheck | CallCheck,
  situation: KnownSituation,
  objection: Objection,
  observe?: Observer,
): Verdict {
  const { code, setting, ...details } = objection;
  const error = problem(code, details);
  observe?.({
    check: check.name,
    outcome: 'refuse',
    setting: setting ?? check.setting(situation),
    why: error.why,
  });
  return { verdict: 'refuse', error };
}

/**
 * The one decision, for every call from every door. The first check that objects refuses; failing
 * that, any reason to wait holds the call, unless a person has approved it.
 */
export function decide(situation: Situation, attempt: Attempt, observe?: Observer): Verdict {
  // The first access checks refuse any situation that is not a known one.
  const known = situation as KnownSituation;
  for (const check of ACCESS_CHECKS) {
    const objection = check.objection(known);
    if (objection) return refuse(check, known, objection, observe);
    observe?.({ check: check.name, outcome: 'pass', setting: check.setting(known) });
  }

  const rules = evaluateRules(known, attempt);
  const call = forThisCall(known, attempt.args);
  for (const check of CALL_CHECKS) {
    const objection = check.objection(call, attempt, rules);
    if (objection) return refuse(check, call, objection, observe);
    observe?.({ check: check.name, outcome: 'pass', setting: check.setting(call) });
  }
  if (attempt.approval) return { verdict: 'run', situation: call };

  const reasons: string[] = [];
  for (const check of WAIT_CHECKS) {
    const why = check.why(call, rules);
    if (why) reasons.push(why);
    const outcome = why ? 'wait' : 'pass';
    observe?.({ check: check.name, outcome, setting: check.setting(call), why });
  }
  if (reasons.length === 0) return { verdict: 'run', situation: call };
  if (call.whyTreated) reasons.unshift(call.whyTreated);
  return { verdict: 'wait', situation: call, why: reasons.join(' ') };
}

export function reasonsToWait(situation: KnownSituation, rules: RuleOutcomes = {}): string[] {
  return WAIT_CHECKS.flatMap((check) => check.why(situation, rules) ?? []);
}

/** The verdict on any call in this situation whose arguments no check or rule objects to. */
export function decideAhead(situation: Situation, now: number): Verdict {
  const known = situation as KnownSituation;
  const attempt = emptyCall(now);
  for (const check of [...ACCESS_CHECKS, ...CHECKS_WITHOUT_ARGUMENTS]) {
    const objection = check.objection(known, attempt, {});
    if (objection) return refuse(check, known, objection);
  }
  const why = reasonsToWait(known).join(' ');
  return why ? { verdict: 'wait', situation: known, why } : { verdict: 'run', situation: known };
}
