import { z } from 'zod';
import { findFaults, operationRows } from '../../src/table/from-contracts';
import { plainFieldsOf } from '../../src/table/plain-fields';
import { isPlainlyValid } from '../../src/table/plainly-valid';

const TEXTS = [
  '',
  ' ',
  'word',
  'Two Words',
  'pending',
  'a__b',
  '2030-01-31',
  '😀',
  'x'.repeat(5000),
];
const SAMPLES = [...TEXTS, -1, 0, 1, 1.5, 1001, 2 ** 60, true, null, [], {}];
const rows = operationRows();

test('an input that is plainly valid passes its operation’s schema', () => {
  const passed = rows.flatMap((row) => {
    const { properties = {}, required = [] } = row.input;
    const least = Object.fromEntries(required.map((name) => [name, 'word']));
    const varied = [...Object.keys(properties), 'unknown'].flatMap((name) =>
      SAMPLES.map((sample) => ({ ...least, [name]: sample })),
    );
    return [{}, least, ...varied]
      .filter((input) => isPlainlyValid(row, input))
      .map((input) => ({ name: row.name, input, faults: findFaults(row.name, input) }));
  });
  expect(passed.filter(({ faults }) => faults.length > 0)).toEqual([]);
  expect(passed).toContainEqual({
    name: 'approvals.list',
    input: { status: 'pending' },
    faults: [],
  });
  expect(passed).toContainEqual({ name: 'approvals.approve', input: { id: 'word' }, faults: [] });
});

test('a rule that JSON Schema cannot state is left to the schema', () => {
  const input = z.object({
    plain: z.string().max(3).regex(/a/).optional(),
    refined: z.string().refine(Boolean).optional(),
    refinedOutside: z.string().optional().refine(Boolean),
    trimmed: z.string().trim().min(1),
    flagged: z.string().regex(/a/u),
    address: z.url(),
  });
  expect(plainFieldsOf(input)).toEqual(['plain']);
  expect(plainFieldsOf(input.refine(Boolean))).toBeUndefined();
});

test('no field objects to being left out unless it is listed as required', () => {
  const unlisted = rows
    .filter(({ plainFields }) => plainFields !== undefined)
    .flatMap(({ name, input: { required = [] } }) =>
      findFaults(name, {}).filter(({ path: [field] }) => !required.includes(String(field))),
    );
  expect(unlisted).toEqual([]);
});
