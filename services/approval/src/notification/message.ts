import { approvalUrl } from '@toolgate/contracts/approval';
import type { Noted } from '@toolgate/contracts/calls';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Person } from '@toolgate/contracts/workspace';
import type { Proposal } from '../proposal/proposal';

const MAX_NAMES = 10;

/** What people are told, in a form that suits every channel. It never holds arguments. */
export interface Message {
  type: 'approval.requested' | 'notice.raised' | 'channel.tested';
  at: number;
  title: string;
  paragraphs: string[];
  url?: string;
  /** The same content, for webhook receivers. */
  data: JsonObject;
}

export interface OutgoingMessage {
  /** The same for each attempt, so that a receiver can tell a repeat. */
  id: string;
  message: Message;
  email?: string;
}

function namesOf(people: Person[]): string {
  const names = people.slice(0, MAX_NAMES).map(({ id, name }) => name ?? id);
  const more = people.length - names.length;
  return [...names, ...(more > 0 ? [`${more} more`] : [])].join(', ') || 'nobody at present';
}

export function proposalMessage(proposal: Proposal, people: Person[], publicUrl: string): Message {
  const { _id, workspace, call, summary, why } = proposal;
  const url = approvalUrl(publicUrl, _id);
  const expiry = new Date(proposal.expires_at);
  return {
    type: 'approval.requested',
    at: proposal.created_at,
    title: `Approval needed: ${call.agent} wants to use ${call.tool}`,
    paragraphs: [
      summary,
      `Why it waits: ${why}`,
      `Who can answer: ${namesOf(people)}. It lapses on ${expiry.toUTCString()}.`,
    ],
    url,
    data: {
      workspace,
      approval_id: _id,
      call_id: call.id,
      agent: call.agent,
      person: call.person,
      tool: call.tool,
      summary,
      why,
      answerers: people.map(({ id }) => id),
      expires_at: expiry.toISOString(),
      url,
    },
  };
}

export function noticeMessage(
  { workspace, at, action, target }: Noted,
  { title, text }: NonNullable<Noted['notice']>,
): Message {
  const data = { workspace, action, target, title, text };
  return { type: 'notice.raised', at, title, paragraphs: [text], data };
}

export function testMessage(workspace: string, channel: string, at: number): Message {
  return {
    type: 'channel.tested',
    at,
    title: 'A test message from Toolgate',
    paragraphs: [`The channel ${channel} of the workspace ${workspace} works.`],
    data: { workspace, channel },
  };
}
