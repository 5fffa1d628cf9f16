import fc from 'fast-check';
import { toolName } from '../../../src/tool/name';

test.each([
  ['read_file', /^files__read_file$/],
  ['API-get-User', /^files__API-get-User$/],
  ['a'.repeat(41), /^files__a{41}$/],
  ['a'.repeat(42), /^files__a{29}-h[0-9a-f]{10}$/],
  ['repos/get.one', /^files__repos_get_one-h[0-9a-f]{10}$/],
  ['', /^files__-h[0-9a-f]{10}$/],
])('%j is named like %s', (upstreamName, expected) => {
  expect(toolName('files', upstreamName)).toMatch(expected);
});

test('an altered name is the same in every version', () => {
  expect(toolName('files', 'a.b')).toBe('files__a_b-h848885a293');
});

test('names fit, keep their connection, and differ even when one copies an altered name', () => {
  const connection = fc.stringMatching(/^[a-z]([a-z0-9-]{0,31})$/);
  const upstream = fc.string({
    unit: fc.constantFrom(...'aA_-./ é', '\ud800', '\ud801'),
    maxLength: 60,
  });
  const property = fc.property(connection, fc.array(upstream), (id, given) => {
    const copies = given.map((name) => toolName(id, name).slice(id.length + 2));
    const upstreamNames = [...new Set([...given, ...copies])];
    const names = upstreamNames.map((name) => toolName(id, name));
    expect(new Set(names).size).toBe(upstreamNames.length);
    for (const name of names) {
      expect(name).toMatch(/^[a-z][\w-]{2,47}$/);
      expect(name.split('__')[0]).toBe(id);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
