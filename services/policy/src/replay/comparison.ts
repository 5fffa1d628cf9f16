import type { PastCalls } from '@toolgate/contracts/audit';
import type { Tool } from '@toolgate/contracts/connector';
import type { VerdictName } from '@toolgate/contracts/policy';
import { personOfCall } from '@toolgate/contracts/workspace';
import { perRecord } from '@toolgate/service';
import { hasAccess } from '../decision/access';
import { decide } from '../decision/decide';
import { emptyCall, readArguments, type Attempt, type Situation } from '../decision/situation';
import { forSomeCalls } from '../decision/this-call';
import type { GovernedTool } from '../rulebook/governed-tool';
import type { WorkspaceRules } from '../rulebook/workspace-rules';

/** A verdict under today's settings, and under the proposed ones. */
export interface Shift {
  from: VerdictName;
  to: VerdictName;
  code?: string;
}

const ANY_ARGUMENTS = JSON.stringify({ inputSchema: { type: 'object' } });

const takingAnything = perRecord((tool: Tool): Tool => ({
  ...tool,
  definition_json: ANY_ARGUMENTS,
}));
const unconditional = perRecord((governed: GovernedTool): GovernedTool => ({
  ...governed,
  tool: takingAnything(governed.tool),
  rules: [],
}));

/** The same situation, with nothing in it that could object to a call's arguments. */
function whateverTheArguments(situation: Situation): Situation {
  return { ...situation, tool: situation.tool && unconditional(situation.tool) };
}

/** The same again, for the calls whose arguments make a read a change. */
function whenSaving(situation: Situation): Situation {
  return whateverTheArguments((hasAccess(situation) && forSomeCalls(situation)) || situation);
}

/** The rules, with all that they can read besides the arguments. */
function rulesIn({ tool, agent, person }: Situation): string {
  return tool?.rules.length ? JSON.stringify([tool.rules, agent?.level, person?.role]) : '';
}

function shiftBetween(before: Situation, after: Situation, attempt: Attempt): Shift {
  const [from, to] = [decide(before, attempt), decide(after, attempt)];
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
    return shiftBetween(this.before, this.after, {
      ...readArguments(argumentsJson),
      now: this.now,
      key_origin: 'no_key',
    });
  }

  private sharedShift(refusal: string | undefined): Shift | undefined {
    const { before, after, now } = this;
    const attempt = emptyCall(now);
    const plain = shiftBetween(whateverTheArguments(before), whateverTheArguments(after), attempt);
    if (plain.from === 'refuse' && plain.to === 'refuse') return plain;

    const saving = shiftBetween(whenSaving(before), whenSaving(after), attempt);
    const isAlike = saving.from === plain.from && saving.to === plain.to;
    const isUnchanged = saving.from === saving.to && plain.from === plain.to;
    if (!isAlike && !isUnchanged) return undefined;

    const open = [before, after].filter(hasAccess);
    const allowing = open.filter(({ tool }) => tool.policy.allow_personal_data).length;
    if (refusal === 'personal_data' && allowing === 0) return { from: 'refuse', to: 'refuse' };
    if (allowing !== 0 && allowing !== open.length) return undefined;
    if (plain.from === plain.to && rulesIn(before) === rulesIn(after)) return plain;
    // A call that was not refused has shown that its arguments fit.
    const isFreeOfRules = open.every(({ tool }) => tool.rules.length === 0);
    return isFreeOfRules && refusal === undefined ? plain : undefined;
  }
}

/** A call that named nobody is for its agent's only person, if these rules give it one. */
function situationIn(
  rules: WorkspaceRules,
  { agent, person, tool }: Pick<PastCalls, 'agent' | 'person' | 'tool'>,
): Situation {
  return rules.situationOf({ agent, person: personOfCall(rules.agentNamed(agent), person) }, tool);
}
