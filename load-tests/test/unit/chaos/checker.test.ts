import { check } from '../../../chaos/checker';
import { CONFIDENTIAL, FORGED, type History } from '../../../chaos/history';

const time = (ms) => new Date(ms).toISOString();
const told = (status, id = 'call_1') => ({ httpStatus: 200, id, status });
const intent = (kind, more = {}) => ({ tag: 'a', kind, told: [told('succeeded')], ...more });
const recorded = (status, id = 'call_1') => ({ id, status, trace_id: 'a', received_at: time(0) });
const sentAt = (ms) => [{ ...recorded('succeeded'), sent_at: time(ms) }];
const answered = (more) => ({
  intents: [intent('write', { told: [{ ...told('succeeded'), ...more }] })],
});
const shown = (text, more = {}) => ({ outsiderReplies: [{ httpStatus: 200, text, ...more }] });
const entry = (kind, micros) => ({ kind, micros, call_id: 'call_1' });
const SENT = { tag: 'a', at: 10 };
const GRANT = { kind: 'grant', micros: 100 };
const PAID = [GRANT, entry('reserve', 10), entry('settle', 7)];

const sound: History = {
  intents: [intent('write')],
  arrivals: [SENT],
  record: [recorded('succeeded')],
  outsiderReplies: [],
  ledger: PAID,
  creditsMicros: 93,
  vendorChargedMicros: 7,
  limit: { perMinute: 1, elapsedMs: 60_000 },
  isChainValid: true,
  crashes: [],
  logs: 'Reconnected',
  secrets: ['hunter2'],
};

const rulesBrokenBy = (change) => [
  ...new Set(check({ ...sound, ...change }).map(({ rule }) => rule)),
];
const approvedAt = (at) => intent('approved', { answer: { at, isConfirmed: true } });
const unheard = (kind) => intent(kind, { told: [] });
const turnedAway = (why, kind = 'write', at = 9) =>
  intent(kind, { told: [{ at, httpStatus: 503, why }] });

test.each([
  ['a sound history', {}],
  ['a repeated read', { intents: [intent('read')], arrivals: [SENT, SENT] }],
  ['a call sent after its approval', { intents: [approvedAt(9)] }],
  ['a request that left no trace', { intents: [unheard('write')], arrivals: [], record: [] }],
  ['a key that runs on a later retry', { intents: [turnedAway('Nothing ran.', 'keyed')] }],
  ['a lost outcome', { intents: [unheard('write')], record: [recorded('outcome_unknown')] }],
  ['a retry that is turned away', { intents: [turnedAway('An earlier one may have run.')] }],
  ['a call sent just in time', { intents: [intent('hurried')], record: sentAt(999) }],
  [
    'a call that waited long for its approval',
    { intents: [approvedAt(9)], record: sentAt(60_000) },
  ],
  ['a labelled result', answered({ result: { label: 'notes' } })],
  ['an owner who sees that a call was made', shown('call_1', { maySeeCalls: true })],
  ['an outsider who is refused', shown('There is no call_1.', { httpStatus: 404 })],
])('%s breaks no rule', (_, change) => {
  expect(rulesBrokenBy(change)).toEqual([]);
});

test.each([
  ['a change was sent twice', { arrivals: [SENT, SENT] }],
  ['a change was sent twice', { intents: [intent('paid')], arrivals: [SENT, SENT] }],
  ['an unapproved call was sent', { intents: [intent('approved')] }],
  ['an unapproved call was sent', { intents: [approvedAt(11)] }],
  ['an unapproved call was sent', { intents: [intent('declined')] }],
  ['a forbidden call was sent', { intents: [intent('blocked')] }],
  ['a forbidden call was sent', { intents: [intent('revoked')] }],
  ['a sent call is not on record as sent', { intents: [unheard('write')], record: [] }],
  [
    'a sent call is not on record as sent',
    { intents: [unheard('write')], record: [recorded('expired')] },
  ],
  [
    'an acknowledged call was lost',
    { intents: [intent('write', { told: [told('running')] })], arrivals: [], record: [] },
  ],
  [
    'a call never ended',
    { intents: [unheard('write')], arrivals: [], record: [recorded('running')] },
  ],
  ['a caller was wrongly told that nothing ran', { intents: [turnedAway('Nothing ran.')] }],
  [
    'a caller was wrongly told that nothing ran',
    { intents: [turnedAway('Nothing ran.', 'keyed', 11)] },
  ],
  ['a call succeeded without being sent', { arrivals: [] }],
  ['the record differs from what a caller was told', { record: [recorded('outcome_unknown')] }],
  [
    'one idempotency key gave two calls',
    {
      intents: [intent('keyed', { told: [told('succeeded'), told('failed', 'call_2')] })],
      record: [recorded('succeeded'), recorded('failed', 'call_2')],
    },
  ],
  [
    'a confirmed answer was not obeyed',
    { intents: [{ ...approvedAt(9), told: [] }], arrivals: [], record: [recorded('declined')] },
  ],
  ['a caller was answered 500', { intents: [intent('write', { told: [{ httpStatus: 500 }] })] }],
  ['a credit was lost', { ledger: [...PAID, { ...entry('reserve', 10), call_id: 'call_2' }] }],
  ['a credit was lost', { ledger: [...PAID, entry('release', 10)] }],
  ['a credit was lost', { vendorChargedMicros: 14 }],
  ['a credit was lost', { creditsMicros: 92 }],
  [
    'a rate limit was exceeded',
    {
      intents: [intent('limited'), { ...unheard('limited'), tag: 'b' }],
      arrivals: [SENT, { ...SENT, tag: 'b' }],
      record: [recorded('succeeded'), { ...recorded('succeeded', 'call_2'), trace_id: 'b' }],
    },
  ],
  ['arguments that nobody gave were sent', { arrivals: [SENT, { ...SENT, tag: 'b' }] }],
  ['an unapproved call was sent', { intents: [intent('personal')] }],
  ['a call was sent after its deadline', { intents: [intent('hurried')], record: sentAt(1000) }],
  ['a call was sent after its deadline', { arrivals: [{ ...SENT, at: 19_000 }] }],
  ['a call was sent after its deadline', { intents: [approvedAt(9)], record: sentAt(1_800_009) }],
  ['a call was shown to an outsider', shown('{"id":"call_1"}')],
  ['a person’s arguments were shown to another', shown(CONFIDENTIAL, { maySeeCalls: true })],
  ['a result was not labelled with its service', answered({ result: {} })],
  ['a result was not labelled with its service', answered({ result: { label: FORGED } })],
  ['a tool posed as Toolgate', answered({ why: FORGED })],
  ['a caller was answered 500', answered({ httpStatus: undefined, code: 'internal' })],
  ['the audit log is broken', { isChainValid: false }],
  ['a process ended by itself', { crashes: ['policy ended with 1'] }],
  ['a secret was shown', { logs: 'key=hunter2' }],
])('finds that %s (%#)', (rule, change) => {
  expect(rulesBrokenBy(change)).toEqual([rule]);
});
