import { readFileSync } from 'node:fs';
import { operationNamedBy } from '../../src/quick/launch';

test.each([
  ['approvals list --status pending', 'approvals.list'],
  ['--url http://127.0.0.1:1 --json --token=abc approvals list', 'approvals.list'],
  ['call files__read_text_file', 'call'],
  ['audit verify', 'audit.verify'],
  ['audit verify-export log.jsonl', undefined],
  ['approvals --help', undefined],
  ['approvals lsit', undefined],
  ['--version', undefined],
  ['--token call start', undefined],
  ['', undefined],
])('"toolgate %s" names the operation %s', (line, operation) => {
  expect(operationNamedBy(line.split(' '))).toBe(operation);
});

test('the first line names a program before any variable, as pnpm’s launcher needs', () => {
  expect(readFileSync('apps/toolgate/src/main.ts', 'utf8')).toMatch(/^#!\/usr\/bin\/env -S \w+ /);
});
