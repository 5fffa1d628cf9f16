import { parseExact } from '@toolgate/contracts/json';
import fc from 'fast-check';
import { fingerprintOf } from '../../../src/tool/definition';
import { describeChanges } from '../../../src/tool/difference';

const SEEDED = { seed: 3, numRuns: 500 };
const TOOL = { name: 'read', description: 'Reads.', inputSchema: { required: ['a', 'b'] } };

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).reverse();
  return Object.fromEntries(entries.map(([key, member]) => [key, reversed(member)]));
}

test.each([
  [{ description: 'Reads!' }, { path: 'description', before: 'Reads.', after: 'Reads!' }],
  [{ description: 'Cut \ud83d' }, { path: 'description', before: 'Reads.', after: 'Cut \ud83d' }],
  [{ inputSchema: {} }, { path: 'inputSchema.required', before: ['a', 'b'] }],
  [
    { inputSchema: { required: ['b', 'a'] } },
    { path: 'inputSchema.required', before: ['a', 'b'], after: ['b', 'a'] },
  ],
  [{ _meta: {} }, { path: '_meta', after: {} }],
  [{ 'x.y': null }, { path: '["x.y"]', after: null }],
  [{ constructor: 1 }, { path: 'constructor', after: 1 }],
  [JSON.parse('{"__proto__":{"a":1}}'), { path: '__proto__', after: { a: 1 } }],
])('%j changes the fingerprint and is shown', (edit, change) => {
  const edited = { ...TOOL, ...edit };
  expect(fingerprintOf(edited)).not.toBe(fingerprintOf(TOOL));
  expect(describeChanges(TOOL, edited)).toStrictEqual([change]);
});

test('the fingerprint is the same in every version', () => {
  expect(fingerprintOf(TOOL)).toBe(
    'be3b5d5ea9b9882cfe448b707b21c098316e290f6f56c34087e5d26cfc705095',
  );
});

test('numbers too long for a double are told apart', () => {
  const [before, after] = ['3', '5'].map((last) => parseExact(`{"max":900719925474099${last}}`));
  expect(fingerprintOf(before)).not.toBe(fingerprintOf(after));
  expect(describeChanges(before, after)).toHaveLength(1);
});

test('every member of a new tool is shown as added', () => {
  expect(describeChanges(undefined, TOOL)).toStrictEqual([
    { path: 'description', after: 'Reads.' },
    { path: 'inputSchema', after: TOOL.inputSchema },
    { path: 'name', after: 'read' },
  ]);
});

test('key order is no change, and fingerprints differ exactly when changes are shown', () => {
  const definition = fc.jsonValue().map((extra) => JSON.parse(JSON.stringify({ ...TOOL, extra })));
  const property = fc.property(definition, definition, (one, other) => {
    expect(fingerprintOf(reversed(one))).toBe(fingerprintOf(one));
    expect(describeChanges(one, reversed(one))).toEqual([]);
    expect(describeChanges(one, other).length > 0).toBe(
      fingerprintOf(one) !== fingerprintOf(other),
    );
  });
  fc.assert(property, SEEDED);
});
