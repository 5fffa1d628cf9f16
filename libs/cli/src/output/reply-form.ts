import { Approval, listApprovals } from '@toolgate/contracts/approval';
import { listActivity, listAudit, listConnectionActivity } from '@toolgate/contracts/audit';
import { Call } from '@toolgate/contracts/calls';
import { GuidePage, listWriteUps, SelfCheck } from '@toolgate/contracts/guide-generator';
import type { Operation } from '@toolgate/contracts/operation';
import {
  Explanation,
  listApps,
  listConnectionTools,
  listSuggestions,
  listTools,
  listTrackRecords,
  Replay,
  TrackRecord,
} from '@toolgate/contracts/policy';
import { listAgents } from '@toolgate/contracts/workspace';
import { describeAs, type CardName, type ReplyForm } from './reply';

/** For lists with too many fields to show them all. */
const COLUMNS = new Map<Operation, string>([
  [listAgents, 'id level enabled acts_for team scoped name'],
  [listTools, 'name permission risks description'],
  [listConnectionTools, 'upstream_name state permission risks mode agents approvers locked'],
  [listApps, 'id name badge state calls.today calls.last_7_days next_action.text'],
  [listConnectionActivity, 'received_at tool status details.id details.agent'],
  [listActivity, 'id received_at agent person tool status error.code duration_ms'],
  [listWriteUps, 'id status kind agent title'],
  [listAudit, 'sequence at actor.kind actor.id action target'],
]);

/** For lists whose items must be read whole. */
const ITEM_CARDS = new Map<Operation, CardName>([
  [listApprovals, 'approval'],
  [listTrackRecords, 'trackRecord'],
  [listSuggestions, 'trackRecord'],
]);

const CARDS = new Map<Operation['output'], CardName>([
  [Call, 'call'],
  [Approval, 'approval'],
  [Explanation, 'explanation'],
  [GuidePage, 'guidePage'],
  [Replay, 'replay'],
  [TrackRecord, 'trackRecord'],
  [SelfCheck, 'json'],
]);

export function replyFormOf(operation: Operation): ReplyForm {
  return {
    card: CARDS.get(operation.output),
    itemCard: ITEM_CARDS.get(operation),
    columns: COLUMNS.get(operation)?.split(' '),
  };
}

export function describeReply(operation: Operation, output: object): string {
  return describeAs(replyFormOf(operation), output);
}
