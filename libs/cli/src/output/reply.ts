import type { Approval } from '@toolgate/contracts/approval';
import { hasEnded, type Call } from '@toolgate/contracts/calls';
import type { GuidePage } from '@toolgate/contracts/guide-generator';
import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { Page } from '@toolgate/contracts/operation';
import type { Explanation, Replay, TrackRecord } from '@toolgate/contracts/policy';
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

const CARDS = {
  call: (reply) => describeCall(reply as Call),
  approval: (reply) => describeApproval(reply as Approval),
  explanation: (reply) => describeExplanation(reply as Explanation),
  guidePage: (reply) => (reply as GuidePage).markdown.trimEnd(),
  replay: (reply) => describeReplay(reply as Replay),
  trackRecord: (reply) => describeTrackRecord(reply as TrackRecord),
  json: (reply) => stringifyExact(reply, 2),
} satisfies Record<string, (reply: JsonObject) => string>;

export type CardName = keyof typeof CARDS;

/** How an operation's reply is shown, where a plain card or table will not do. */
export interface ReplyForm {
  card?: CardName;
  /** For each item of a list. */
  itemCard?: CardName;
  columns?: string[];
}

function describePage({ itemCard, columns }: ReplyForm, page: Page<JsonObject>): string {
  const { items, next_cursor } = page;
  const list = itemCard ? items.map(CARDS[itemCard]).join('\n\n') : table(items, columns);
  const more = next_cursor === null ? '' : `\n\nThere are more. Add: --cursor '${next_cursor}'`;
  return (list || 'None.') + more;
}

export function describeAs(form: ReplyForm, output: object): string {
  const reply = output as JsonObject;
  if (form.card) return CARDS[form.card](reply);
  if ('next_cursor' in reply) return describePage(form, output as Page<JsonObject>);
  return card(reply) || 'Done.';
}

/** A request can succeed and still report a refusal, which a script must see in the exit code. */
function exitCodeOf(form: ReplyForm, reply: JsonObject): number {
  if (form.card === 'call') {
    const { status } = reply as Call;
    if (!hasEnded(status)) return EXIT.notEnded;
    return status === 'succeeded' ? EXIT.ok : EXIT.no;
  }
  const isNo =
    reply.verdict === 'refuse' || [reply.valid, reply.delivered, reply.ok].includes(false);
  return isNo ? EXIT.no : EXIT.ok;
}

export function showReply(form: ReplyForm, reply: JsonObject, flags: { json?: true }): void {
  print(flags.json ? stringifyExact(reply, 2) : describeAs(form, reply));
  process.exitCode = exitCodeOf(form, reply);
}
