import { answerersOf, isAmong } from '@toolgate/contracts/calls';
import type { Tool } from '@toolgate/contracts/connector';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { descriptionOf, digestArguments, perRecord } from '@toolgate/service';
import { findPersonalData } from '../arguments/personal-data';
import { compileArgumentCheck, type ArgumentCheck } from '../arguments/schema';
import { staysInside } from '../rulebook/internal-connections';
import { callCheck } from './check';
import { describeRule } from './rule-outcomes';
import { isSignedIn } from './sign-in';
import type { Attempt, KnownSituation, Situation } from './situation';

const ofConnection =
  (field: string) =>
  ({ tool }: KnownSituation): string =>
    `connections.${tool.connection.id}${field}`;

function secondsUntil(time: number, now: number): number {
  return Math.max(1, Math.ceil((time - now) / SECOND_MS));
}

/** A call can need another permission than its tool, which is all that the access checks saw. */
export const callIsPermitted = callCheck({
  name: 'call_permitted',
  codes: ['out_of_scope'],
  readsArguments: false,
  setting: ({ agent }) => `agents.${agent.id}.permissions`,
  objection({ agent, tool, whyTreated }) {
    if (!whyTreated || (agent.permissions?.includes(tool.permission) ?? true)) return undefined;
    return {
      code: 'out_of_scope',
      why: `${whyTreated} It needs the ${tool.permission} permission, which this agent was not given.`,
      next_step: 'Call it without the argument that makes it so, or ask for that permission.',
    };
  },
});

const noRuleBlocks = callCheck({
  name: 'no_rule_blocks',
  codes: ['blocked'],
  readsArguments: true,
  // A rule can also read the agent's level and the person's role.
  argumentSettings: ({ tool, agent, person }) =>
    tool.rules.length > 0 ? [tool.rules, agent.level, person?.role] : undefined,
  setting: ({ tool }) => tool.settingOf('rules'),
  objection: (_situation, _attempt, { blocking }) =>
    blocking && { code: 'blocked', why: `A rule blocks this call: ${describeRule(blocking)}` },
});

const connectionWorks = callCheck({
  name: 'connection_works',
  codes: ['connection_down', 'connection_paused'],
  readsArguments: false,
  setting: ofConnection(''),
  objection({ tool: { connection } }, { now }) {
    if (connection.status === 'failed') return { code: 'connection_down' };
    const pausedUntil = connection.paused_until ? Date.parse(connection.paused_until) : 0;
    if (pausedUntil <= now) return undefined;
    return { code: 'connection_paused', retry_after_seconds: secondsUntil(pausedUntil, now) };
  },
});

export const argumentCheckOf = perRecord((tool: Tool): ArgumentCheck => {
  try {
    return compileArgumentCheck(descriptionOf(tool).input_schema);
  } catch {
    return () => 'the server’s own schema is faulty, so no arguments can be checked against it';
  }
});

const argumentsFit = callCheck({
  name: 'arguments_fit',
  codes: ['invalid_arguments'],
  readsArguments: true,
  setting: ({ tool }) => `connections.${tool.connection.id}.tools.${tool.tool.upstream_name}`,
  objection({ tool }, { args }) {
    const fault = argumentCheckOf(tool.tool)(args);
    if (fault === undefined) return undefined;
    return { code: 'invalid_arguments', why: `The arguments do not fit the tool: ${fault}.` };
  },
});

/** It comes after the schema, which says more when wrong arguments are what broke the rule. */
const rulesEvaluate = callCheck({
  name: 'rules_evaluate',
  codes: ['blocked'],
  readsArguments: true,
  setting: ({ tool }) => tool.settingOf('rules'),
  objection: (_situation, _attempt, { failing }) =>
    failing && {
      code: 'blocked',
      why: `A rule cannot be evaluated for these arguments: ${failing.when}`,
      next_step: 'Give the arguments that the rule reads, or ask an owner or admin to correct it.',
    },
});

/** The fields with personal data that the tool's connection may not receive. */
export function forbiddenFields({ tool }: Pick<Situation, 'tool'>, attempt: Attempt): string[] {
  if (tool?.policy.allow_personal_data || staysInside(tool?.connection)) return [];
  return findPersonalData(attempt.args, attempt.argumentsJson);
}

const noPersonalData = callCheck({
  name: 'no_personal_data',
  codes: ['personal_data'],
  readsArguments: true,
  setting: ofConnection('.allow_personal_data'),
  objection(situation, attempt) {
    const fields = forbiddenFields(situation, attempt);
    if (fields.length === 0) return undefined;
    const why = `This connection may not receive e-mail addresses or phone numbers. Found in: ${fields.join(', ')}.`;
    return { code: 'personal_data', why, fields };
  },
});

const emailIsNotPaused = callCheck({
  name: 'email_not_paused',
  codes: ['email_paused'],
  readsArguments: false,
  setting: () => 'workspace.email.paused_kinds',
  objection({ workspace, tool: { emailKind } }) {
    if (!emailKind || !workspace.email.paused_kinds.includes(emailKind)) return undefined;
    return { code: 'email_paused', why: `E-mail of the kind "${emailKind}" is paused.` };
  },
});

const approvalHolds = callCheck({
  name: 'approval_holds',
  codes: ['approval_void'],
  readsArguments: true,
  setting: ({ tool }) => tool.settingOf('approvers'),
  objection({ tool, personId }, { approval, argumentsJson }) {
    if (approval === undefined) return undefined;
    const { approved, approver } = approval;
    const code = 'approval_void';
    if (approved.fingerprint !== tool.tool.fingerprint) {
      return { code, why: 'The tool’s definition changed after the call was proposed.' };
    }
    if (approved.revision !== tool.connection.revision) {
      const why = 'The connection’s address or credentials changed after the call was proposed.';
      return { code, why };
    }
    if (approval.isInherited) {
      return { code, why: 'The agent that proposed this call, or its person, was removed.' };
    }
    if (approved.arguments_digest !== digestArguments(argumentsJson)) {
      return { code, why: 'These are not the arguments that were approved.' };
    }
    const answerers = answerersOf({ person: personId, approvers: tool.approvers });
    if (approver && isAmong(answerers, { kind: 'person', ...approver })) return undefined;
    return { code, why: `${approved.by} may no longer approve this call.` };
  },
});

const withinLimits = callCheck({
  name: 'within_limits',
  codes: ['rate_limited'],
  readsArguments: false,
  setting: ofConnection('.limits'),
  objection: (_situation, { reachedLimit, now }) =>
    reachedLimit && {
      code: 'rate_limited',
      setting: reachedLimit.setting,
      why: reachedLimit.why,
      retry_after_seconds: secondsUntil(reachedLimit.until, now),
    },
});

export const CALL_CHECKS = [
  callIsPermitted,
  noRuleBlocks,
  connectionWorks,
  isSignedIn,
  argumentsFit,
  rulesEvaluate,
  noPersonalData,
  emailIsNotPaused,
  approvalHolds,
  withinLimits,
];

/** Their outcome can be told ahead of a call. */
export const CHECKS_WITHOUT_ARGUMENTS = CALL_CHECKS.filter((check) => !check.readsArguments);
