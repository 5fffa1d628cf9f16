import type { ErrorCode, ProblemDetails } from '@toolgate/contracts/errors';
import type { RuleOutcomes } from './rule-outcomes';
import type { Attempt, KnownSituation } from './situation';

/** Why a check refuses a call. `setting` is given only if it is not the check's usual one. */
export interface Objection<Code extends ErrorCode = ErrorCode> extends ProblemDetails {
  code: Code;
  setting?: string;
}

interface Check {
  /** Shown in a dry run. */
  name: string;
  /** The setting that the check reads, as a path in the configuration. */
  setting(situation: KnownSituation): string;
}

/** Decides whether the agent has the tool at all. It also shapes the agent's list of tools. */
export interface AccessCheck<Code extends ErrorCode = ErrorCode> extends Check {
  /** Each code that it can refuse with. The table of decisions must have a row for each. */
  codes: Code[];
  objection(situation: KnownSituation): Objection<NoInfer<Code>> | undefined;
}

/** Looks at the call itself, or at what is true when it is made. */
export interface CallCheck<Code extends ErrorCode = ErrorCode> extends Check {
  codes: Code[];
  /** If so, it is skipped where they are not known yet: in the guide and in reviews. */
  readsArguments: boolean;
  /**
   * The settings that it holds the arguments against, or undefined while there are none. A replay
   * fetches past arguments only where these matter, and would otherwise miss a change of them.
   */
  argumentSettings?(situation: KnownSituation): unknown;
  objection(
    situation: KnownSituation,
    attempt: Attempt,
    rules: RuleOutcomes,
  ): Objection<NoInfer<Code>> | undefined;
}

/** Holds a call that nothing refuses until a person approves it. */
export interface WaitCheck extends Check {
  /** Why the call must wait, if it must. */
  why(situation: KnownSituation, rules: RuleOutcomes): string | undefined;
}

/** Has the compiler refuse an objection whose code is not among the check's `codes`. */
export function accessCheck<Code extends ErrorCode>(check: AccessCheck<Code>): AccessCheck {
  return check;
}

/** The same for a call check. */
export function callCheck<Code extends ErrorCode>(check: CallCheck<Code>): CallCheck {
  return check;
}
