import type { RuleOutcomes } from './rule-outcomes';
import type { Attempt, KnownSituation, Objection } from './situation';

/** A check that looks at the call itself, or at the moment. */
export interface CallCheck {
  name: string;
  setting(situation: KnownSituation): string;
  objection(
    situation: KnownSituation,
    attempt: Attempt,
    rules: RuleOutcomes,
  ): (Omit<Objection, 'setting'> & { setting?: string }) | undefined;
}
