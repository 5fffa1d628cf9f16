import { approvalUrl } from '@toolgate/contracts/approval';
import { Activity } from '@toolgate/contracts/audit';
import type { Call } from '@toolgate/contracts/calls';
import { problem } from '@toolgate/contracts/errors';
import { parseExact, pick, type JsonObject } from '@toolgate/contracts/json';
import { SESSION_NOTICE } from '@toolgate/wording';
import type { BodyStore } from './body-store';
import { callIdOf, type CallRecord } from './call-record';

function timeOf(instant: number | undefined): string | undefined {
  return instant === undefined ? undefined : new Date(instant).toISOString();
}

export async function readObject(
  bodies: BodyStore,
  place: string | undefined,
): Promise<JsonObject | undefined> {
  const json = await bodies.read(place);
  return json === undefined ? undefined : (parseExact(json) as JsonObject);
}

export const ACTIVITY_FIELDS = Activity.keyof().options;

/** Holds nothing of the arguments or the result, so not an error's text either. */
export function toActivity(record: CallRecord): Activity {
  const view = {
    ...record,
    id: callIdOf(record),
    error: record.error && { code: record.error.code },
    approval_id: record.approval?.id,
    answered_by: record.answer?.by,
    received_at: new Date(record.received_at).toISOString(),
    decided_at: timeOf(record.decided_at),
    answered_at: timeOf(record.answer?.at),
    sent_at: timeOf(record.sent_at),
    ended_at: timeOf(record.ended_at),
    duration_ms: record.ended_at && record.ended_at - record.received_at,
  };
  return pick(view, ACTIVITY_FIELDS);
}

export async function toCall(
  record: CallRecord,
  bodies: BodyStore,
  publicUrl: string,
): Promise<Call> {
  const { tool, status, approval, answer, connection, badge, error } = record;
  const result = await readObject(bodies, record.result);
  return {
    id: callIdOf(record),
    tool,
    status,
    approval: approval && {
      id: approval.id,
      url: approvalUrl(publicUrl, approval.id),
      expires_at: new Date(approval.expires_at).toISOString(),
      why: approval.why,
      answered_by: answer?.by,
      reason: answer?.reason,
      edited_arguments: await readObject(bodies, record.edited_arguments),
    },
    result,
    result_erased: record.result !== undefined && result === undefined ? true : undefined,
    session_notice: record.session_restarted && SESSION_NOTICE,
    source: connection && badge ? { connection, badge } : undefined,
    cost: record.cost,
    error: error && problem(error.code, error),
  };
}

/** An error's text, a reason, and the rule that made it wait can each tell what the call held. */
export async function toWithheldCall(
  record: CallRecord,
  bodies: BodyStore,
  publicUrl: string,
): Promise<Call> {
  const { approval, answer, error } = record;
  const bare: CallRecord = {
    ...record,
    result: undefined,
    edited_arguments: undefined,
    approval: approval && { ...approval, why: 'It needs a person’s approval.' },
    answer: answer && { by: answer.by, at: answer.at },
    error: error && problem(error.code),
  };
  return { ...(await toCall(bare, bodies, publicUrl)), withheld: true };
}
