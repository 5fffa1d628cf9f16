import { keyOf } from '@toolgate/contracts/calls';
import { clearedEvent, requestedEvent } from '@toolgate/testing';
import fc from 'fast-check';
import { decodeItems, encodeItems } from '../../src/calls/call-codec';

const SEEDED = { seed: 1, numRuns: 200 };

const reference = fc.record({ id: fc.string(), sequences: fc.array(fc.nat()), bytes: fc.nat() });
const item = fc.record({
  event: fc
    .tuple(fc.constantFrom(requestedEvent, clearedEvent), fc.string({ unit: 'binary' }))
    .map(([make, id]) => make(`${id}\n`)),
  body: fc.option(fc.oneof(fc.json({ stringUnit: 'binary' }), reference), { nil: undefined }),
});

/** Events that differ from their neighbours in their own fields, and now and then in another. */
const time = fc.integer({ min: 0, max: 2 ** 31 });
const similarItem = fc
  .record({
    type: fc.constantFrom('requested', 'decided', 'decided', 'finished', 'finished'),
    id: fc.string(),
    traceparent: fc.string(),
    times: fc.tuple(time, time, time),
    person: fc.constantFrom(undefined, undefined, undefined, 'ada'),
    connection: fc.constantFrom('notes', 'notes', 'notes', 'mail'),
  })
  .map(({ type, id, traceparent, times: [since, at, deadline], person, connection }) => {
    const cleared = clearedEvent(id);
    const call = { ...cleared.call, traceparent, received_at: since, person };
    const target = { ...cleared.decision.target, connection };
    const source = { connection, badge: target.badge };
    const events = {
      requested: { type, call },
      decided: { type, call, at, decision: { verdict: 'run', target, deadline } },
      finished: { type, call: keyOf(call), at, sent_at: since, status: 'succeeded', source },
    };
    return { event: events[type], body: JSON.stringify(id) };
  });

function decode(texts) {
  let malformed = 0;
  const items = decodeItems(Buffer.from(texts.join('')).toString(), () => (malformed += 1));
  return { items, malformed };
}

test('items come out of a message as they went in', () => {
  const property = fc.property(fc.array(fc.oneof(item, similarItem)), (items) => {
    expect(decode([encodeItems(items)])).toEqual({ items, malformed: 0 });
  });
  fc.assert(property, SEEDED);
});

test('an event that is nearly its neighbour keeps what differs', () => {
  const property = fc.property(fc.array(similarItem, { minLength: 20 }), (items) => {
    expect(decode([encodeItems(items)])).toEqual({ items, malformed: 0 });
  });
  fc.assert(property, SEEDED);
});

test('what calls share is in their message once', () => {
  const items = ['a', 'b', 'c'].map((id) => ({ event: clearedEvent(id) }));
  expect(encodeItems(items).match(/notes__get_echo/g)).toHaveLength(1);
});

test('a malformed item costs none of its neighbours', () => {
  const junk = fc.oneof(
    fc.string(),
    fc.json(),
    fc.constantFrom('{"type":"requested"}', '["a","b"]'),
  );
  const property = fc.property(fc.array(item), junk, fc.array(item), (before, line, after) => {
    const texts = [encodeItems(before), `${line}\n{}\n`, encodeItems(after)];
    expect(decode(texts)).toEqual({ items: [...before, ...after], malformed: 1 });
  });
  fc.assert(property, SEEDED);
});

test('a variation of a malformed event takes nothing from an earlier one', () => {
  const [first, second, third] = ['a', 'b', 'c'].map((id) => ({ event: clearedEvent(id) }));
  const broken = encodeItems([second, third]).replace('"verdict"', '"verdigt"');
  expect(decode([encodeItems([first]), broken])).toEqual({ items: [first], malformed: 2 });
});

test('a body cannot bring an item of its own', () => {
  const body = `{}\n${encodeItems([{ event: clearedEvent('forged') }])}`;
  expect(() => encodeItems([{ event: requestedEvent('a'), body }])).toThrow('one line');
});

test('an event that an earlier release left on the stream is read under the present names', () => {
  const cleared = clearedEvent('old');
  const { settings_sequence, ...call } = cleared.call;
  const { worker_group, ...target } = cleared.decision.target;
  const origin = { key: 'key_1', made_by: 'ada' };
  const proof = {
    by: 'ada',
    at: 1,
    reason: 'The "lane": is free text here.',
    approval_id: 'apr_1',
    fingerprint: 'f',
    revision: 'r',
    arguments_digest: 'd',
    edited: false,
  };
  const stored = {
    ...cleared,
    call: { ...call, stamp: 7, custody: origin, grant: proof },
    decision: { ...cleared.decision, stamp: 8, target: { ...target, lane: 'stdio' } },
  };
  const event = {
    ...cleared,
    call: { ...call, settings_sequence: 7, key_origin: origin, approved: proof },
    decision: {
      ...cleared.decision,
      settings_sequence: 8,
      target: { ...target, worker_group: 'stdio' },
    },
  };
  const body = '{"lane":"left"}';
  expect(decode([encodeItems([{ event: stored, body }])])).toEqual({
    items: [{ event, body }],
    malformed: 0,
  });
});
