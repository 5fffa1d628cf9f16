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
