import {
  MAX_NESTING,
  MAX_REQUEST_BYTES,
  MAX_WAIT_SECONDS,
  REPRESENT_LEVEL,
} from '@toolgate/contracts/primitives';
import { formatMicros, RISK_WORDS } from '@toolgate/wording';
import { blocks, bullets, counted, section } from '../text/markdown';
import { describeLimits } from '../text/phrases';
import { whetherItWaits } from '../tools/summary';
import type { View } from '../view/view';
import type { Page } from './page';

const UNITS = Object.entries({ day: 86_400, hour: 3600, minute: 60 });

function duration(seconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => seconds % each === 0) ?? ['second', 1];
  return counted(seconds / size, unit);
}

function levels({ agent, tools }: View): string {
  const countOf = (waits: string): number =>
    tools.filter(({ terms }) => whetherItWaits(terms) === waits).length;
  return blocks(
    'Each tool needs one permission: Read, Write, Delete or Spending. Levels run from 1 to 5, and ' +
      `you are at level ${agent.level}. Below level ${REPRESENT_LEVEL} (Represent), changes wait for a person.`,
    `At any level, a tool waits if it has a risk: it ${Object.values(RISK_WORDS).join('; ')}. The ` +
      'workspace, your person or a rule can ask for approval too.',
    `Of your tools, ${countOf('never')} never wait, ${countOf('sometimes')} may wait and ` +
      `${countOf('always')} always wait. \`core_tool_describe\` says which, and why.`,
    tools.some(({ terms }) => terms.earned) &&
      'A tool marked "earned" does not wait for your level, because of your track record with it. ' +
        'That ends if its definition changes, a person flags a call, several calls fail, or you ' +
        'use it much more often or with new arguments. Its calls then wait again.',
  );
}

function approvals({ people, workspace: { approvals: settings } }: View): string {
  const [who, seconds] =
    people.length > 0
      ? ['Your person answers', settings.lapse_seconds]
      : ['An owner or admin answers', settings.unattended_lapse_seconds];
  return bullets([
    'A call that waits becomes a proposal, and nothing has run. Pass its link on.',
    `${who}, unless the tool names its approvers. You can neither answer nor skip an approval.`,
    'Once it is approved, Toolgate checks it again and runs it once. Do not call again: ' +
      '`core_call_wait` gives the outcome.',
    `After ${duration(seconds)} without an answer it lapses, which counts as declined.`,
    '`core_call_withdraw` takes back one that is no longer needed.',
  ]);
}

function quotes({ maxCallMicros }: View): string {
  if (maxCallMicros === undefined) {
    return 'You have no paid tool. `core_quote` still says whether a call would run, wait or be refused.';
  }
  return (
    'Ask `core_quote` before each paid call, and tell your person the price. A call that could ' +
    `cost more than ${formatMicros(maxCallMicros)} is refused, as is one that the credits or a ` +
    'budget do not cover. `core_runs_list` shows what you have already paid for.'
  );
}

function email({ workspace: { email: settings } }: View): string {
  return bullets([
    settings.hold && 'Every e-mail waits for a person, at any level.',
    settings.paused_kinds.length > 0
      ? `These kinds are paused, and refused: ${settings.paused_kinds.join(', ')}. Do not send them another way.`
      : 'No kind of e-mail is paused.',
  ]);
}

function hardLimits({ agent, workspace }: View): string {
  const own = describeLimits(agent.limits);
  return bullets([
    own && `You may make ${own}, across all apps.`,
    'Each app has rate limits, which its page gives. A refusal says when to try again.',
    `You may have ${counted(workspace.approvals.max_pending_per_agent, 'proposal')} open at a time.`,
    `A request may be ${MAX_REQUEST_BYTES / 2 ** 20} MiB, nested ${MAX_NESTING} levels deep.`,
    `One wait for a call lasts at most ${MAX_WAIT_SECONDS} seconds. You may wait again.`,
  ]);
}

export const LIMITS: Page = {
  id: 'limits-and-approvals',
  title: 'Limits and Approvals',
  about: 'Levels, quotes, approvals, paused e-mail and hard limits.',
  write: (view) =>
    blocks(
      section('Levels', levels(view)),
      section('Quotes', quotes(view)),
      section('Approvals', approvals(view)),
      section(
        'What is saved turned off',
        bullets([
          'A write-up stays a draft until a person sends it.',
          'A workflow that you draft stays off until a person switches it on.',
          'A tool that a server adds or changes stays off until an owner has reviewed it.',
        ]),
      ),
      section('E-mail', email(view)),
      section('Hard limits', hardLimits(view)),
    ),
};
