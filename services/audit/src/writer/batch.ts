import { traceIdOf, type JsonText } from '@toolgate/bus';
import {
  hasEnded,
  LoggedFields,
  statusOfRefusal,
  type ApprovalProof,
  type CallEvent,
  type CallHeader,
  type Decided,
  type Finished,
  type Joined,
  type Noted,
  type Proposed,
} from '@toolgate/contracts/calls';
import type { Problem } from '@toolgate/contracts/errors';
import { pick, type JsonObject } from '@toolgate/contracts/json';
import { addTo, SYSTEM, type Actor, type Cost } from '@toolgate/contracts/primitives';
import type { BodyPages } from '../calls/body-pages';
import { callIdOf, callRecordId, type CallRecord } from '../calls/call-record';
import { CallTally } from '../calls/daily-calls';
import { retentionOfResult } from '../calls/result-retention';
import type { Entry } from '../chain/chain';
import { CommitTotals } from './call-metrics';

const TOOLGATE: Actor = { kind: SYSTEM.kind, id: SYSTEM.id };

const LOGGED_FIELDS = LoggedFields.keyof().options;

function newRecord(_id: string, call: CallHeader): CallRecord {
  return {
    _id,
    workspace: call.workspace,
    ...pick(call, LOGGED_FIELDS),
    trace_id: traceIdOf(call.traceparent),
    status: 'running',
    received_at: call.received_at,
  };
}

/** A note that cannot be read must not stop the activity log, and with it every call. */
function changeIn(body: JsonText | undefined): JsonObject {
  try {
    return { ...JSON.parse(body?.toString() ?? '{}') };
  } catch {
    return {};
  }
}

/**
 * Works out what a run of events does to the activity log. Any event may come twice, or after its
 * call has ended: the first of each kind stands, and the rest change nothing.
 */
export class Batch {
  readonly changed = new Set<CallRecord>();
  readonly entries = new Map<string, Entry[]>();
  /** A call counts when it is proposed, or else when it ends. A retry that joins does neither. */
  readonly tally = new CallTally();
  readonly totals = new CommitTotals();
  readonly newNotes: { _id: string; workspace: string }[] = [];

  /** `records` and `noteIds` hold whatever is stored of the events that are to come. */
  constructor(
    private readonly records: Map<string, CallRecord>,
    private readonly noteIds: Set<string>,
    readonly bodies: BodyPages,
  ) {}

  take(event: CallEvent, body: JsonText | undefined): void {
    if (event.type === 'noted') return this.noted(event, body);
    if (event.type === 'reported') return;
    const record = this.recordOf(event);
    if (record && event.type === 'finished' && event.cost) this.charged(record, event.cost);
    if (record === undefined || hasEnded(record.status) || record.joined !== undefined) return;
    this.changed.add(record);
    switch (event.type) {
      case 'requested':
        return event.call.approved && this.approved(record, event.call.approved);
      case 'decided':
        this.quoted(record, event);
        return event.call.approved
          ? this.rechecked(record, event, body)
          : this.decided(record, event, body);
      case 'proposed':
        return this.proposed(record, event);
      case 'joined':
        return this.joined(record, event);
      case 'finished':
        return this.finished(record, event, body);
    }
  }

  private recordOf(event: Exclude<CallEvent, Noted>): CallRecord | undefined {
    const _id = callRecordId(event.call.workspace, event.call.id);
    let record = this.records.get(_id);
    if (record === undefined && (event.type === 'requested' || event.type === 'decided')) {
      record = newRecord(_id, event.call);
      this.records.set(_id, record);
    }
    return record;
  }

  /** Arguments are kept only from a verdict, which leaves out those that must not be. */
  private decided(record: CallRecord, event: Decided, body: JsonText | undefined): void {
    if (record.decision !== undefined) return;
    const { decision } = event;
    record.decision = decision.verdict;
    record.decided_at = event.at;
    this.totals.decided.push(record);
    record.person = event.call.person;
    record.arguments = this.keepArguments(record, body);
    if (decision.verdict === 'refuse') {
      record.connection = decision.connection;
      return this.refused(record, event.at, decision.error);
    }
    record.connection = decision.target.connection;
    record.permission = decision.target.permission;
    if (decision.verdict !== 'wait') return;
    record.approvers = decision.approvers;
    record.fingerprint = decision.target.fingerprint;
  }

  private quoted(record: CallRecord, { decision }: Decided): void {
    if (decision.verdict === 'refuse' || decision.quoted_micros === undefined) return;
    record.cost = { quoted_micros: decision.quoted_micros };
  }

  /** A charge may become known only after the call has ended. */
  private charged(record: CallRecord, cost: Cost): void {
    if (record.cost?.charged_micros !== undefined) return;
    record.cost = cost;
    this.totals.chargedMicros += cost.charged_micros ?? 0;
    this.changed.add(record);
  }

  private rechecked(record: CallRecord, event: Decided, body: JsonText | undefined): void {
    const { call, decision } = event;
    if (call.approved?.edited) record.edited_arguments ??= this.keepArguments(record, body);
    if (decision.verdict === 'refuse') this.refused(record, event.at, decision.error);
  }

  private refused(record: CallRecord, at: number, error: Problem): void {
    this.end(record, { at, status: statusOfRefusal(error), error });
  }

  private proposed(record: CallRecord, { approval, at }: Proposed): void {
    if (record.approval !== undefined) return;
    record.approval = approval;
    this.tally.add(record);
    if (record.answer === undefined) record.status = 'awaiting_approval';
    const { tool, person, arguments_digest } = record;
    const details = { approval_id: approval.id, tool, person, arguments_digest };
    this.chain(record, at, { kind: 'agent', id: record.agent }, 'approval.requested', details);
  }

  private approved(
    record: CallRecord,
    { by, at, reason, approval_id, edited }: ApprovalProof,
  ): void {
    if (record.answer !== undefined) return;
    record.answer = { by, at, reason };
    record.status = 'running';
    this.chain(record, at, { kind: 'person', id: by }, 'approval.approved', {
      approval_id,
      edited,
    });
  }

  private joined(record: CallRecord, { into, at }: Joined): void {
    record.joined = into;
    this.chain(record, at, { kind: 'agent', id: record.agent }, 'call.joined', { into });
    const first = this.records.get(callRecordId(record.workspace, into));
    if (first === undefined) return;
    first.retries = (first.retries ?? 0) + 1;
    this.changed.add(first);
  }

  private finished(record: CallRecord, event: Finished, body: JsonText | undefined): void {
    const { answer, approval_id, at, error } = event;
    if (answer) {
      record.answer = answer;
      this.chain(record, at, { kind: 'person', id: answer.by }, 'approval.declined', {
        approval_id,
      });
    } else if (error?.code === 'lapsed') {
      this.chain(record, at, TOOLGATE, 'approval.lapsed', { approval_id });
    }
    record.badge = event.source?.badge;
    record.sent_at = event.sent_at;
    record.session_restarted = event.session_restarted;
    const retention = retentionOfResult(record, at);
    const result =
      body === undefined ? undefined : this.bodies.add(record.workspace, retention, body);
    record.result = result?.place;
    this.end(record, event, result?.digest);
  }

  private end(
    record: CallRecord,
    { at, status, error }: Pick<Finished, 'at' | 'status' | 'error'>,
    resultDigest?: string,
  ): void {
    record.status = status;
    record.error = error;
    record.ended_at = at;
    this.totals.ended.push(record);
    if (record.approval === undefined) this.tally.add(record);
    this.chain(record, at, { kind: 'agent', id: record.agent }, `call.${status}`, {
      tool: record.tool,
      person: record.person,
      decision: record.decision,
      code: error?.code,
      charged_micros: record.cost?.charged_micros,
      arguments_digest: record.arguments_digest,
      result_digest: resultDigest,
    });
    record.arguments_digest = undefined;
  }

  private keepArguments(record: CallRecord, body: JsonText | undefined): string | undefined {
    if (body === undefined) return undefined;
    const { place, digest } = this.bodies.add(record.workspace, 'long', body);
    record.arguments_digest = digest;
    return place;
  }

  private noted(
    { id, workspace, at, actor, action, target }: Noted,
    body: JsonText | undefined,
  ): void {
    if (this.noteIds.has(id)) return;
    this.noteIds.add(id);
    this.newNotes.push({ _id: id, workspace });
    const { before, after } = changeIn(body);
    addTo(this.entries, workspace, { at, actor, action, target, before, after });
  }

  private chain(
    record: CallRecord,
    at: number,
    actor: Actor,
    action: string,
    details: JsonObject,
  ): void {
    addTo(this.entries, record.workspace, { at, actor, action, target: callIdOf(record), details });
  }
}
