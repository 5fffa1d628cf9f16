import fc from 'fast-check';
import { valueAt } from '@toolgate/contracts/json';
import { clashesWith, editsIn, withEdits } from '../../src/api/edits';

const leaf = fc.constantFrom(null, 1, 2, 'a', 'b', true, ['x'], ['x', 'y']);
const settings = fc.record({
  name: leaf,
  level: leaf,
  limits: fc.record({ day: leaf, minute: leaf }),
});
const PATHS = [['name'], ['level'], ['limits', 'day'], ['limits', 'minute']];

test('a save keeps each person’s changes, and a field that both changed differently clashes', () => {
  const property = fc.property(settings, settings, settings, (shown, typed, latest) => {
    const mine = editsIn(shown, typed, true);
    const saved = withEdits(latest, mine);
    const clashing = clashesWith(mine, shown, latest).map(({ path }) => path.join());
    for (const path of PATHS) {
      const [before, ours, theirs, after] = [shown, typed, latest, saved].map((each) =>
        JSON.stringify(valueAt(each, path)),
      );
      expect(after).toBe(ours === before ? theirs : ours);
      expect(clashing.includes(path.join())).toBe(new Set([before, ours, theirs]).size === 3);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test('what a field does to a value by showing it is no change', () => {
  const shown = { text: 'One\r\nTwo\n', people: ['b', 'a'], hidden: 1 };
  const typed = { text: 'One\nTwo', people: ['a', 'b'], name: null, team: undefined };
  expect(editsIn(shown, typed, true)).toEqual([]);
});
