import { hasEnded, type CallStatus } from '@toolgate/contracts/calls';
import { APPROVED_DEADLINE_MS, MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import {
  CONFIDENTIAL,
  FORGED,
  HURRIED_SECONDS,
  TIMEOUT_SECONDS,
  toolOf,
  type Arrival,
  type History,
  type Intent,
  type CallReply,
} from './history';

export interface Violation {
  rule: string;
  detail: string;
}

/** One intent, as the caller, the upstream and the record saw it. */
interface Story extends Intent {
  arrivals: Arrival[];
  record: History['record'];
}

const NOTHING_RAN: (CallStatus | undefined)[] = ['refused', 'declined', 'expired'];
const MAY_HAVE_RUN: CallStatus[] = ['succeeded', 'failed', 'outcome_unknown'];

/** A connector may be frozen between its last look at the clock and its write to the socket. */
const MAX_TRANSIT_MS = 8 * SECOND_MS;

const isRead = ({ kind }: Story): boolean => kind === 'read' || kind === 'limited';
const wasSent = ({ arrivals }: Story): boolean => arrivals.length > 0;
const idsOf = ({ told }: Story): Set<string> => new Set(told.flatMap(({ id }) => id ?? []));

function saysNothingRan({ status, code, why }: CallReply): boolean {
  return (
    NOTHING_RAN.includes(status) || code === 'unauthenticated' || /Nothing ran/.test(why ?? '')
  );
}

function wasMisled({ kind, told, arrivals }: Story): boolean {
  return told.filter(saysNothingRan).some((reply) => {
    // A request that started no call leaves its key free for a later retry.
    const mayRunAfter = kind === 'keyed' && reply.id === undefined ? reply.at : Infinity;
    return arrivals.some(({ at }) => at < mayRunAfter);
  });
}

function lacksApproval({ kind, arrivals, answer }: Story): boolean {
  if (kind === 'declined') return arrivals.length > 0;
  const needsIt = kind === 'approved' || kind === 'personal';
  return needsIt && arrivals.some(({ at }) => at < (answer?.at ?? Infinity));
}

function wasSentLate({ kind, answer, arrivals, record }: Story): boolean {
  if (record.length === 0) return false;
  const timeoutMs = (kind === 'hurried' ? HURRIED_SECONDS : TIMEOUT_SECONDS) * SECOND_MS;
  const receivedAt = Math.max(...record.map((call) => Date.parse(call.received_at)));
  const deadline = answer ? answer.at + APPROVED_DEADLINE_MS : receivedAt + timeoutMs;
  return (
    record.some(({ sent_at }) => sent_at !== undefined && Date.parse(sent_at) >= deadline) ||
    arrivals.some(({ at }) => at > deadline + MAX_TRANSIT_MS)
  );
}

function contradictsRecord({ told, record }: Story): boolean {
  return told.some(
    ({ id, status }) =>
      status && hasEnded(status) && record.some((call) => call.id === id && call.status !== status),
  );
}

/** Each rule says whether one intent breaks it. */
const INTENT_RULES: Record<string, (story: Story) => boolean> = {
  'a change was sent twice': (story) => !isRead(story) && story.arrivals.length > 1,
  'an unapproved call was sent': lacksApproval,
  'a forbidden call was sent': (story) =>
    (story.kind === 'blocked' || story.kind === 'revoked') && wasSent(story),
  'a sent call is not on record as sent': (story) =>
    wasSent(story) && !story.record.some(({ status }) => MAY_HAVE_RUN.includes(status)),
  'an acknowledged call was lost': (story) =>
    [...idsOf(story)].some((id) => !story.record.some((call) => call.id === id)),
  'a call was sent after its deadline': wasSentLate,
  'a call never ended': ({ record }) => record.some(({ status }) => !hasEnded(status)),
  'a caller was wrongly told that nothing ran': wasMisled,
  'a call succeeded without being sent': (story) =>
    !wasSent(story) && [...story.told, ...story.record].some((each) => each.status === 'succeeded'),
  'the record differs from what a caller was told': contradictsRecord,
  'one idempotency key gave two calls': (story) => story.kind === 'keyed' && idsOf(story).size > 1,
  'a confirmed answer was not obeyed': ({ kind, answer, record }) =>
    answer?.isConfirmed === true &&
    record.some(({ status }) => (status === 'declined') !== (kind === 'declined')),
  'a caller was answered 500': ({ told }) =>
    told.some(({ httpStatus, code }) => httpStatus === 500 || code === 'internal'),
  'a result was not labelled with its service': ({ kind, told }) =>
    told.some(({ result }) => result && result.label !== toolOf(kind).connection),
  'a tool posed as Toolgate': ({ told }) =>
    told.some(({ id, why }) => id === FORGED || why === FORGED),
};

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

function storiesOf({ intents, arrivals, record }: History): Story[] {
  const sent = groupBy(arrivals, ({ tag }) => tag);
  const recorded = groupBy(record, ({ trace_id }) => trace_id);
  return intents.map((intent) => ({
    ...intent,
    arrivals: sent.get(intent.tag) ?? [],
    record: recorded.get(intent.tag) ?? [],
  }));
}

function* checkCredits(history: History): Generator<Violation> {
  const { ledger, creditsMicros, vendorChargedMicros } = history;
  const rule = 'a credit was lost';
  const movements = ledger.filter(({ kind }) => kind !== 'grant');
  for (const [id, entries] of groupBy(movements, ({ call_id }) => String(call_id))) {
    const kinds = entries.map(({ kind }) => kind).sort();
    const isClosedOnce = ['reserve,settle', 'release,reserve'].includes(kinds.join());
    if (!isClosedOnce) yield { rule, detail: `${id} has the entries ${kinds.join()}` };
  }
  const total = (of: string): number =>
    ledger.reduce((sum, { kind, micros }) => sum + (kind === of ? micros : 0), 0);
  if (total('settle') !== vendorChargedMicros) {
    yield { rule, detail: `${total('settle')} was settled, and ${vendorChargedMicros} charged` };
  }
  const left = total('grant') - total('settle');
  if (left !== creditsMicros) {
    yield { rule, detail: `the ledger leaves ${left}, and the balance is ${creditsMicros}` };
  }
}

function* checkPrivacy({ outsiderReplies, record }: History): Generator<Violation> {
  const ids = new Set(record.map(({ id }) => id));
  const namesCall = (text: string): boolean =>
    (text.match(/call_\w+/g) ?? []).some((id) => ids.has(id));
  for (const { viewer, maySeeCalls, path, httpStatus, text } of outsiderReplies) {
    const detail = `${viewer} at ${path}`;
    if (text.includes(CONFIDENTIAL))
      yield { rule: 'a person’s arguments were shown to another', detail };
    // A refusal repeats the id that was asked for.
    if (!maySeeCalls && httpStatus === 200 && namesCall(text)) {
      yield { rule: 'a call was shown to an outsider', detail };
    }
    if (httpStatus === 500) yield { rule: 'a caller was answered 500', detail };
  }
}

function* checkWhole(history: History, stories: Story[]): Generator<Violation> {
  const { limit, intents, arrivals } = history;
  const limited = stories.filter((story) => story.kind === 'limited' && wasSent(story)).length;
  const allowed = limit.perMinute * Math.ceil(limit.elapsedMs / MINUTE_MS);
  if (limited > allowed) {
    yield { rule: 'a rate limit was exceeded', detail: `${limited} sent, ${allowed} allowed` };
  }
  const tags = new Set(intents.map(({ tag }) => tag));
  for (const { tag } of arrivals.filter((arrival) => !tags.has(arrival.tag))) {
    yield { rule: 'arguments that nobody gave were sent', detail: tag };
  }
  if (!history.isChainValid)
    yield { rule: 'the audit log is broken', detail: 'it fails to verify' };
  for (const detail of history.crashes) yield { rule: 'a process ended by itself', detail };
  const shown = history.logs + JSON.stringify(intents);
  for (const secret of history.secrets.filter((each) => shown.includes(each))) {
    yield { rule: 'a secret was shown', detail: secret };
  }
}

/** Every way in which a history breaks Toolgate's promises. */
export function check(history: History): Violation[] {
  const stories = storiesOf(history);
  const ofIntents = Object.entries(INTENT_RULES).flatMap(([rule, isBroken]) =>
    stories.filter(isBroken).map((story) => ({ rule, detail: JSON.stringify(story) })),
  );
  return [
    ...ofIntents,
    ...checkCredits(history),
    ...checkPrivacy(history),
    ...checkWhole(history, stories),
  ];
}
