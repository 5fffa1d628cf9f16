import fc from 'fast-check';
import { entriesOf, extend, follow, genesisOf } from '../../src/chain/chain';

const SEEDED = { seed: 1, numRuns: 150 };
const GENESIS = genesisOf('acme');

const entry = fc.record({
  at: fc.nat(),
  actor: fc.constant({ kind: 'person', id: 'ada' }),
  action: fc.constantFrom('call.succeeded', 'tool.accepted'),
  target: fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('a\nb', '\ud800')),
});
const entries = fc.array(entry, { minLength: 2, maxLength: 20 });

test('a chain is the same however its entries are split among commits', () => {
  const property = fc.property(entries, fc.nat(20), (all, cut) => {
    const first = extend('acme', GENESIS, all.slice(0, cut));
    const second = extend('acme', first.head, all.slice(cut));
    const segments = [...first.segments, ...second.segments];

    expect(second.head).toEqual(extend('acme', GENESIS, all).head);
    expect(segments.reduce((head, segment) => follow(head, segment).head, GENESIS)).toEqual(
      second.head,
    );
    expect(segments.flatMap((segment) => entriesOf(segment))).toMatchObject(
      all.map((one, index) => ({ ...one, sequence: index + 1 })),
    );
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['edited', (lines, at) => lines.with(at, lines[at].replace('"ada"', '"eve"'))],
  ['removed', (lines, at) => lines.toSpliced(at, 1)],
  ['swapped with the next', (lines, at) => lines.toSpliced(at, 2, lines[at + 1], lines[at])],
  ['repeated too early', (lines, at) => lines.toSpliced(at, 0, lines[at + 1])],
])('following stops before an entry that was %s', (_, tamper) => {
  const property = fc.property(entries, fc.nat(), (all, place) => {
    const at = place % (all.length - 1);
    const [segment] = extend('acme', GENESIS, all).segments;
    const lines = tamper(segment.lines.split('\n'), at).join('\n');
    expect(follow(GENESIS, { ...segment, lines })).toMatchObject({
      isWhole: false,
      head: { sequence: at },
    });
  });
  fc.assert(property, SEEDED);
});

test('one workspace’s log does not pass for another’s', () => {
  const [segment] = extend('acme', GENESIS, fc.sample(entry, SEEDED)).segments;
  expect(follow(genesisOf('rival'), segment).isWhole).toBe(false);
});
