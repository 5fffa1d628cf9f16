import { clearedEvent, requestedEvent } from '@toolgate/testing';
import fc from 'fast-check';
import { decodeItems, encodeItem } from '../../src/calls/call-codec';

const SEEDED = { seed: 1, numRuns: 200 };

const reference = fc.record({ id: fc.string(), sequences: fc.array(fc.nat()), bytes: fc.nat() });
const item = fc.record({
  event: fc
    .tuple(fc.constantFrom(requestedEvent, clearedEvent), fc.string({ unit: 'binary' }))
    .map(([make, id]) => make(`${id}\n`)),
  body: fc.option(fc.oneof(fc.json({ stringUnit: 'binary' }), reference), { nil: undefined }),
});

function decode(texts) {
  let malformed = 0;
  const items = decodeItems(Buffer.from(texts.join('')).toString(), () => (malformed += 1));
  return { items, malformed };
}

test('items come out of a message as they went in', () => {
  const property = fc.property(fc.array(item), (items) => {
    expect(decode(items.map(encodeItem))).toEqual({ items, malformed: 0 });
  });
  fc.assert(property, SEEDED);
});

test('a malformed item costs none of its neighbours', () => {
  const junk = fc.oneof(fc.string(), fc.json(), fc.constant('{"type":"requested"}'));
  const property = fc.property(fc.array(item), junk, fc.array(item), (before, line, after) => {
    const texts = [...before.map(encodeItem), `${line}\n{}\n`, ...after.map(encodeItem)];
    expect(decode(texts)).toEqual({ items: [...before, ...after], malformed: 1 });
  });
  fc.assert(property, SEEDED);
});

test('a body cannot bring an item of its own', () => {
  const body = `{}\n${encodeItem({ event: clearedEvent('forged') })}`;
  expect(() => encodeItem({ event: requestedEvent('a'), body })).toThrow('one line');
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
  expect(decode([encodeItem({ event: stored, body })])).toEqual({
    items: [{ event, body }],
    malformed: 0,
  });
});
