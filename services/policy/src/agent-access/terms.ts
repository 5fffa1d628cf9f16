import { problem, type Problem } from '@toolgate/contracts/errors';
import type { Terms } from '@toolgate/contracts/policy';
import { callIsPermitted, CHECKS_WITHOUT_ARGUMENTS } from '../decision/call-checks';
import { decideAhead, reasonsToWait } from '../decision/decide';
import { autonomyFor } from '../decision/earned';
import { describeRule } from '../decision/rule-outcomes';
import { emptyCall, type KnownSituation, type Situation } from '../decision/situation';
import { forSomeCalls, savesWith } from '../decision/this-call';
import type { GovernedTool } from '../rulebook/governed-tool';

function natureOf(tool: GovernedTool): Terms {
  const { permission, risks, emailKind } = tool;
  const nature = { permission, risks, email_kind: emailKind, saves_with: savesWith(tool) };
  return { ...nature, waits: [], may_wait: [], may_be_refused: [] };
}

function obstacleTo(situation: KnownSituation, now: number): Problem | undefined {
  for (const check of CHECKS_WITHOUT_ARGUMENTS) {
    const objection = check.objection(situation, emptyCall(now), {});
    if (objection === undefined) continue;
    const { code, why, next_step } = objection;
    return problem(code, { why, next_step });
  }
  return undefined;
}

/** Why a call is refused, in a situation that gives no access. */
export function refusalIn(situation: Situation, now: number): Problem | undefined {
  const verdict = decideAhead(situation, now);
  return verdict.verdict === 'refuse' ? verdict.error : undefined;
}

export function termsOfLacked(tool: GovernedTool, situation: Situation, now: number): Terms {
  return { ...natureOf(tool), lacked: refusalIn(situation, now) };
}

/**
 * The terms of a tool that the agent has. If it may use the tool for several people, `tightened`
 * holds the situations of those who have a mode of their own, and what rests on one person is only
 * a maybe.
 */
export function termsOf(
  situation: KnownSituation,
  tightened: KnownSituation[] | undefined,
  now: number,
): Terms {
  const { rules } = situation.tool;
  const common = tightened ? { ...situation, personalMode: undefined } : situation;
  const waits = reasonsToWait(common);
  const treated = forSomeCalls(common);
  const forbidden = treated && callIsPermitted.objection(treated, emptyCall(now), {});
  const sometimes = [
    ...(treated && !forbidden ? reasonsToWait(treated) : [])
      .filter((why) => !waits.includes(why))
      .map((why) => `${treated?.whyTreated} ${why}`),
    ...rules
      .filter(({ mode }) => mode === 'needs_approval')
      .flatMap((asking) => reasonsToWait(common, { asking })),
    ...(tightened ?? []).flatMap((each) => reasonsToWait(each)),
  ];
  const obstacle = obstacleTo(situation, now);
  const isOnePersons =
    tightened !== undefined &&
    obstacle?.code === 'sign_in_needed' &&
    situation.tool.connection.sign_in === 'each_member';
  return {
    ...natureOf(situation.tool),
    refused_now: isOnePersons ? undefined : obstacle,
    saving_refused: forbidden && true,
    earned: autonomyFor(treated ?? situation) && true,
    waits,
    may_wait: [...new Set(sometimes)].filter((why) => !waits.includes(why)),
    may_be_refused: rules.filter(({ mode }) => mode === 'blocked').map(describeRule),
  };
}
