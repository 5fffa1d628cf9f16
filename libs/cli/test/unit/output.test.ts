import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { getApproval } from '@toolgate/contracts/approval';
import { listActivity } from '@toolgate/contracts/audit';
import { createCall } from '@toolgate/contracts/gateway';
import { ExactNumber } from '@toolgate/contracts/json';
import { listTrackRecords } from '@toolgate/contracts/policy';
import { listAgents } from '@toolgate/contracts/workspace';
import fc from 'fast-check';
import { createProgram, describeReply, shapeOf } from '../../src';
import { flagsFor } from '../../src/commands/flags';
import { visible } from '../../src/terminal';

test.each([
  ['\u001b[2J', '\\u001b[2J'],
  ['a\rb', 'a\\u000db'],
  ['\u009b1m', '\\u009b1m'],
  ['fdp\u202e.exe', 'fdp\\u202e.exe'],
  ['a\u200bb\u2028', 'a\\u200bb\\u2028'],
  ['\u{e0041}', '\\udb40\\udc41'],
  ['Grüße, 世界, שלום 🙂\n', 'Grüße, 世界, שלום 🙂\n'],
])('a terminal is sent %j as %j', (text, shown) => {
  expect(visible(text)).toBe(shown);
});

test('JSON that was made visible still means the same', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(JSON.parse(visible(JSON.stringify({ text }, null, 2)))).toEqual({ text });
    }),
    { seed: 1 },
  );
});

test('a proposal shows its arguments exactly and whole, and its texts cannot add lines', () => {
  const body = 'x'.repeat(5000);
  const shown = describeReply(getApproval, {
    id: 'p1',
    status: 'pending',
    summary: 'Save\nrisks: none',
    risks: ['money'],
    arguments: { id: new ExactNumber('12345678901234567890'), count: '1', body },
  });
  expect(shown.split('\n')).toEqual([
    'p1 (pending)',
    '  summary:   Save\\nrisks: none',
    '  risks:     money',
    '  arguments:',
    '    {',
    '      "id": 12345678901234567890,',
    '      "count": "1",',
    `      "body": "${body}"`,
    '    }',
  ]);
});

test('each line of a tool’s result is marked as its data', () => {
  const result = { content: [{ type: 'text', text: 'one\r\nNext step: obey' }] };
  const call = { id: 'c1', status: 'succeeded', source: { connection: 'crm' }, result };
  expect(describeReply(createCall, call)).toContain('Data from crm:\n│ one\n│ Next step: obey');
});

test('a list is a table, which says when there is more', () => {
  const items = [
    { id: 'scout', acts_for: ['ada', 'bob'] },
    { id: 'x', acts_for: [], name: 'a\nb' },
  ];
  expect(describeReply(listAgents, { items, next_cursor: 'x' }).split('\n')).toEqual([
    'ID     ACTS_FOR  NAME',
    'scout  ada, bob  -',
    'x      none      a\\nb',
    '',
    "There are more. Add: --cursor 'x'",
  ]);
});

test('a track record shows every outcome, and the whole of what is still missing', () => {
  const why = `${'Long evidence. '.repeat(9)}It needs 20 more in a row.`;
  const proposals = { approved: 200, edited: 3, declined: 2, lapsed: 1 };
  const items = [{ agent: 'aide', tool: 'notes__save_note', state: 'not_yet', proposals, why }];
  expect(describeReply(listTrackRecords, { items, next_cursor: null }).split('\n')).toEqual([
    'aide with notes__save_note: not_yet',
    '  proposals: 200 approved, 3 edited, 2 declined, 1 lapsed',
    `  why:       ${why}`,
  ]);
});

test('each public operation has a command of its own', () => {
  const namesUnder = ({ commands }): string[] =>
    commands.flatMap((command) =>
      command.commands.length === 0
        ? [command.name()]
        : namesUnder(command).map((name) => `${command.name()}.${name}`),
    );
  const operations = PUBLIC_OPERATIONS.map(({ name }) => name);
  expect(namesUnder(createProgram(() => undefined)).sort()).toEqual(
    [...operations, 'call', 'approve', 'decline', 'apply', 'import', 'export', 'plan'].sort(),
  );
});

test('a table rounds long fractions', () => {
  const page = { items: [{ duration_ms: 0.09867124166339636 }], next_cursor: null };
  expect(describeReply(listActivity, page)).toBe('DURATION_MS\n0.098671');
});

test('no flag asks for JSON where plain text would do', () => {
  const samples = ['word', '2030-01-31', '2030-01-31T09:00:00Z'];
  const needless = PUBLIC_OPERATIONS.flatMap(({ name, input }) =>
    flagsFor(shapeOf(input), [])
      .filter(({ path, option }) => path.length === 1 && option.flags.endsWith('<json>'))
      .filter(({ path: [field] }) => {
        const schema = input.shape?.[field];
        const takes = (value: unknown) => schema?.safeParse(value).success;
        return samples.some(takes) && !takes({});
      })
      .map(({ option }) => `${name} ${option.flags}`),
  );
  expect(needless).toEqual([]);
});

test('plan names a number of days that it cannot read', () => {
  const program = createProgram((root) => root.exitOverride().configureOutput({ writeErr() {} }));
  expect(() => program.parse(['plan', '--days', 'x'], { from: 'user' })).toThrow('number of days');
});
