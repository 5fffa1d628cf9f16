import fc from 'fast-check';
import { RecentBodies } from '../../src/bodies/recent-bodies';

const RING_BYTES = 100;

test('a body is found as it was kept or not at all, and the last one that fits is found', () => {
  const step = fc.record({ bytes: fc.integer({ min: 1, max: 120 }), afterMs: fc.nat(700) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
      const recent = new RecentBodies(RING_BYTES);
      const kept = [];
      let now = 0;
      for (const [index, { bytes, afterMs }] of steps.entries()) {
        kept.push(Buffer.alloc(bytes, index + 1));
        recent.keep(`${index}`, kept[index], (now += afterMs));
        expect(recent.find(`${index}`) !== undefined).toBe(bytes <= RING_BYTES);
        const altered = kept.filter((body, id) => recent.find(`${id}`)?.equals(body) === false);
        expect(altered).toEqual([]);
      }
    }),
    { seed: 1 },
  );
});

test('a body outlasts the start of a new lap, until its place is needed', () => {
  const recent = new RecentBodies(RING_BYTES);
  for (const id of ['a', 'b', 'c']) recent.keep(id, Buffer.alloc(40, id), 0);
  expect(recent.find('a')).toBeUndefined();
  expect(recent.find('b')).toEqual(Buffer.alloc(40, 'b'));
});
