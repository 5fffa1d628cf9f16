import { Approval, listApprovals } from '@toolgate/contracts/approval';
import { listActivity, listAudit, listConnectionActivity } from '@toolgate/contracts/audit';
import { Call, hasEnded } from '@toolgate/contracts/calls';
import { GuidePage, listWriteUps, SelfCheck } from '@toolgate/contracts/guide-generator';
import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { Operation, Page } from '@toolgate/contracts/operation';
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
import { print } from '../terminal';
import {
  describeApproval,
  describeCall,
  describeExplanation,
  describeReplay,
  describeTrackRecord,
} from './cards';
import { card, table } from './layout';

const EXIT = { ok: 0, no: 1, notEnded: 2 };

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
const CARDS = new Map<Operation, (item: JsonObject) => string>([
  [listApprovals, (item) => describeApproval(item as Approval)],
  [listTrackRecords, (item) => describeTrackRecord(item as TrackRecord)],
  [listSuggestions, (item) => describeTrackRecord(item as TrackRecord)],
]);

function describePage(operation: Operation, { items, next_cursor }: Page<JsonObject>): string {
  const describe = CARDS.get(operation);
  const list = describe
    ? items.map(describe).join('\n\n')
    : table(items, COLUMNS.get(operation)?.split(' '));
  const more = next_cursor === null ? '' : `\n\nThere are more. Add: --cursor '${next_cursor}'`;
  return (list || 'None.') + more;
}

export function describeReply(operation: Operation, output: object): string {
  const reply = output as JsonObject;
  if (operation.output === Call) return describeCall(reply as Call);
  if (operation.output === Approval) return describeApproval(reply as Approval);
  if (operation.output === Explanation) return describeExplanation(reply as Explanation);
  if (operation.output === GuidePage) return (reply as GuidePage).markdown.trimEnd();
  if (operation.output === Replay) return describeReplay(reply as Replay);
  if (operation.output === TrackRecord) return describeTrackRecord(reply as TrackRecord);
  if (operation.output === SelfCheck) return stringifyExact(reply, 2);
  if ('next_cursor' in reply) return describePage(operation, output as Page<JsonObject>);
  return card(reply) || 'Done.';
}

/** A request can succeed and still report a refusal, which a script must see in the exit code. */
function exitCodeOf({ output }: Operation, reply: JsonObject): number {
  if (output === Call) {
    const { status } = reply as Call;
    if (!hasEnded(status)) return EXIT.notEnded;
    return status === 'succeeded' ? EXIT.ok : EXIT.no;
  }
  const isNo =
    reply.verdict === 'refuse' || [reply.valid, reply.delivered, reply.ok].includes(false);
  return isNo ? EXIT.no : EXIT.ok;
}

export function showReply(operation: Operation, reply: JsonObject, flags: { json?: true }): void {
  print(flags.json ? stringifyExact(reply, 2) : describeReply(operation, reply));
  process.exitCode = exitCodeOf(operation, reply);
}
