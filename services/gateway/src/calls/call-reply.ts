import type { CallItem } from '@toolgate/bus';
import { approvalUrl } from '@toolgate/contracts/approval';
import { statusOfRefusal, type Call, type CallHeader } from '@toolgate/contracts/calls';
import { stringifyExact } from '@toolgate/contracts/json';
import type { ServiceContext } from '@toolgate/service';
import { SESSION_NOTICE } from '@toolgate/wording';

/** A call, with its result as the text that the tool's server sent. */
export interface CallReply {
  call: Omit<Call, 'result'>;
  resultJson?: string;
}

/** What a caller is told, given the event that the gateway waited for, or none in time. */
export async function replyTo(
  { id, tool }: CallHeader,
  answer: CallItem | undefined,
  { bus, settings }: ServiceContext,
): Promise<CallReply> {
  const event = answer?.event;
  if (event?.type === 'finished') {
    const { status, source, cost, error } = event;
    const session_notice = event.session_restarted && SESSION_NOTICE;
    const call = { id, tool, status, session_notice, source, cost, error };
    if (typeof answer?.body !== 'object') return { call, resultJson: answer?.body };
    // If a large result cannot be fetched, the caller can still get it from the activity log.
    const resultJson = await bus.bodies.read(answer.body).catch(() => undefined);
    if (resultJson !== undefined) return { call, resultJson };
  }
  if (event?.type === 'decided' && event.decision.verdict === 'refuse') {
    const { error } = event.decision;
    return { call: { id, tool, status: statusOfRefusal(error), error } };
  }
  if (event?.type === 'proposed') {
    const approval = {
      ...event.approval,
      url: approvalUrl(settings.publicUrl, event.approval.id),
      expires_at: new Date(event.approval.expires_at).toISOString(),
    };
    return { call: { id, tool, status: 'awaiting_approval', approval, cost: event.cost } };
  }
  return { call: { id, tool, status: 'running' } };
}

export function toJsonParts({ call, resultJson }: CallReply): string[] {
  const json = stringifyExact(call);
  return resultJson === undefined ? [json] : [`${json.slice(0, -1)},"result":`, resultJson, '}'];
}

export function toJson(reply: CallReply): string {
  return toJsonParts(reply).join('');
}

/**
 * Writes a reply, and takes the result out of it. The promises that carried the reply are old by
 * now, and even as garbage would keep a large result until a full collection.
 */
export function writeOnce<Written>(
  reply: CallReply,
  write: (reply: CallReply) => Written,
): Written {
  const written = write(reply);
  reply.resultJson = undefined;
  return written;
}
