import type { PastCalls } from '@toolgate/contracts/audit';
import type { VerdictName } from '@toolgate/contracts/policy';
import { personOfCall } from '@toolgate/contracts/workspace';
import { hasAccess } from '../decision/access';
import { CALL_CHECKS } from '../decision/call-checks';
import { decide, decideAhead, type Verdict } from '../decision/decide';
import {
  emptyCall,
  readArguments,
  type KnownSituation,
  type Situation,
} from '../decision/situation';
import { forSomeCalls } from '../decision/this-call';
import type { WorkspaceRules } from '../rulebook/workspace-rules';

/** A verdict under today's settings, and under the proposed ones. */
export interface Shift {
  from: VerdictName;
  to: VerdictName;
  code?: string;
}

/** The situation of the calls whose arguments make a read a change. */
function whenSaving(situation: Situation): Situation {
  return (hasAccess(situation) && forSomeCalls(situation)) || situation;
}

function argumentSettingsIn(situation: KnownSituation): unknown[] {
  return CALL_CHECKS.map((check) => check.argumentSettings?.(situation));
}

function shiftBetween(from: Verdict, to: Verdict): Shift {
  const refusal = to.verdict === 'refuse' ? to : from;
  const code = refusal.verdict === 'refuse' ? refusal.error.code : undefined;
  return { from: from.verdict, to: to.verdict, code };
}

/** How a change bears on past calls that differ only in their arguments. */
export class Comparison {
  private readonly before: Situation;
  private readonly after: Situation;
  /** What holds for every one of them. Absent if it depends on the arguments. */
  readonly shared: Shift | undefined;

  constructor(
    rules: { before: WorkspaceRules; after: WorkspaceRules },
    calls: Pick<PastCalls, 'agent' | 'person' | 'tool' | 'refusal'>,
    private readonly now: number,
  ) {
    this.before = situationIn(rules.before, calls);
    this.after = situationIn(rules.after, calls);
    this.shared = this.sharedShift(calls.refusal);
  }

  of(argumentsJson: string): Shift {
    const attempt = { ...emptyCall(this.now), ...readArguments(argumentsJson) };
    return shiftBetween(decide(this.before, attempt), decide(this.after, attempt));
  }

  private sharedShift(refusal: string | undefined): Shift | undefined {
    const { before, after, now } = this;
    const plain = shiftBetween(decideAhead(before, now), decideAhead(after, now));
    if (plain.from === 'refuse' && plain.to === 'refuse') return plain;

    const saving = shiftBetween(
      decideAhead(whenSaving(before), now),
      decideAhead(whenSaving(after), now),
    );
    const isAlike = saving.from === plain.from && saving.to === plain.to;
    const isUnchanged = saving.from === saving.to && plain.from === plain.to;
    if (!isAlike && !isUnchanged) return undefined;

    const open = [before, after].filter(hasAccess);
    const allowing = open.filter(({ tool }) => tool.policy.allow_personal_data).length;
    if (refusal === 'personal_data' && allowing === 0) return { from: 'refuse', to: 'refuse' };
    if (allowing !== 0 && allowing !== open.length) return undefined;

    const settings = open.map(argumentSettingsIn);
    const areSame = JSON.stringify(settings[0]) === JSON.stringify(settings[1]);
    if (plain.from === plain.to && areSame) return plain;
    // A call that was not refused has shown that its arguments fit.
    const areUnset = settings.flat().every((setting) => setting === undefined);
    return areUnset && refusal === undefined ? plain : undefined;
  }
}

/** A call that named nobody is for its agent's only person, if these rules give it one. */
function situationIn(
  rules: WorkspaceRules,
  { agent, person, tool }: Pick<PastCalls, 'agent' | 'person' | 'tool'>,
): Situation {
  return rules.situationOf({ agent, person: personOfCall(rules.agentNamed(agent), person) }, tool);
}
