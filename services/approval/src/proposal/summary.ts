import type { CallHeader, Wait } from '@toolgate/contracts/calls';
import type { Permission, Risk } from '@toolgate/contracts/primitives';
import { formatMicros } from '@toolgate/wording';

const EFFECTS: Record<Permission, string> = {
  read: 'read data',
  write: 'change data',
  delete: 'delete data',
  spending: 'spend money',
};

const DANGERS: Record<Risk, string> = {
  destructive: 'destroy or overwrite something',
  money: 'move money or change a budget',
  publishes: 'make something public',
  pauses: 'pause something that is running',
  sends: 'send a message',
  social_post: 'post on social media',
};

const LIST = new Intl.ListFormat('en-GB');

export interface Names {
  agent?: string;
  person?: string;
}

/** It travels in notifications, so it holds no arguments and nothing that the server says. */
export function summarize(call: CallHeader, decision: Wait, names: Names): string {
  const { target, risks, quoted_micros: quoted } = decision;
  const price = quoted === undefined ? '' : ` It costs at most ${formatMicros(quoted)}.`;
  const forWhom =
    call.person === undefined ? 'working unattended' : `acting for ${names.person ?? call.person}`;
  const action =
    `The agent ${names.agent ?? call.agent}, ${forWhom}, wants to ${EFFECTS[target.permission]} ` +
    `in ${target.connection} with the tool ${call.tool}.${price}`;
  if (risks.length === 0) return action;
  return `${action} This can ${LIST.format(risks.map((risk) => DANGERS[risk]))}.`;
}
