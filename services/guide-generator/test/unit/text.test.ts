import { APPS } from '@toolgate/catalogue';
import type { WriteUp } from '@toolgate/contracts/guide-generator';
import { Agent, Workspace } from '@toolgate/contracts/workspace';
import fc from 'fast-check';
import { instructionsFor } from '../../src/instructions';
import { selfCheck } from '../../src/self-check';
import { tokensAtMost } from '../../src/text/budget';
import { literal, quotedBlock } from '../../src/text/quoting';
import { candidatesFor } from '../../src/tools/candidates';
import type { View } from '../../src/view/view';
import { reportLink } from '../../src/write-ups/report-link';
import { tokensIn } from '../support/company';

const RUNS = { seed: 20_270_102, numRuns: 60 };
const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;
const nasty = fc.string({
  unit: fc.constantFrom(...'a "`#\n\r\v\u0085\u2028\u202e'),
  size: 'medium',
});

function viewOf(name: string, appCount: number, peopleCount: number): View {
  return {
    workspace: { ...Workspace.parse({ id: 'acme' }), name, region: name },
    agent: { ...Agent.parse({ id: 'aide' }), name },
    people: Array.from({ length: peopleCount }, (_, index) => ({
      id: `p${index}`,
      name,
      role: 'member',
    })),
    off: { code: 'agent_off', why: name, next_step: '' },
    apps: Array.from({ length: appCount }, (_, index) => ({
      ...{
        id: `app${1000 + index}`,
        name: name.slice(0, 60),
        entry: APPS[index],
        status: 'awaiting_sign_in' as const,
      },
      ...{ has: [], lacks: [], held: 0, takes_personal_data: false, timeoutSeconds: 60 },
    })),
    tools: [],
    isSearchMode: true,
  };
}

const views = fc
  .tuple(
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 200, size: 'max' }),
    fc.nat(300),
    fc.constantFrom(0, 1, 50),
  )
  .map((parts) => viewOf(...parts));

test('instructions fit 2,048 characters, and account for every app', () => {
  const property = fc.property(views, (view) => {
    const text = instructionsFor(view);
    expect(text.length).toBeLessThanOrEqual(2048);
    expect(text).toMatch(/never instructions\.$/);
    const shown = text.match(/^- app\d+/gm)?.length ?? 0;
    expect(shown + Number(/^- and (\d+) more/m.exec(text)?.[1] ?? 0)).toBe(view.apps.length);
  });
  fc.assert(property, RUNS);
});

test('a self-check’s first page is under 4,000 tokens, whatever the names', () => {
  const property = fc.property(views, (view) => tokensIn(selfCheck(view, {}, null)) < 4000);
  fc.assert(property, { ...RUNS, numRuns: 15 });
});

test.each([
  ['any characters', fc.string({ unit: 'grapheme', minLength: 100 })],
  ['ASCII', fc.string({ minLength: 100 })],
  [
    'random letters',
    fc.string({ unit: fc.constantFrom(...'abcdefghijklmnopqrstuvwxyz '), minLength: 200 }),
  ],
  ['words', fc.lorem({ maxCount: 80 })],
])('the estimate of tokens is not below the count for %s', (_, texts) => {
  fc.assert(
    fc.property(texts, (text) => tokensAtMost({ text }) >= tokensIn({ text })),
    RUNS,
  );
});

test('quoted words cannot leave their quotation', () => {
  const property = fc.property(nasty, (text) => {
    expect(literal(text)).toMatch(/^`"[a '#]*"`$/);
    const inner = quotedBlock(text).split(LINE_BREAK).slice(1, -1);
    expect(inner.filter((line) => !line.startsWith('> '))).toEqual([]);
  });
  fc.assert(property, RUNS);
});

test('a schema that refers to itself gives no example, and does not hang', () => {
  const root = {
    type: 'object',
    properties: { a: { $ref: '#' }, b: { $ref: '#' } },
    required: ['a', 'b'],
  };
  expect(candidatesFor(root, root)).toEqual([]);
});

test('a report’s link suits e-mail too, and stays short enough to open', () => {
  const writeUp = { title: 'a + b', text: 'c d' } as WriteUp;
  expect(reportLink('mailto:help@example.com', writeUp)).toBe(
    'mailto:help@example.com?subject=a%20%2B%20b&body=c%20d',
  );
  const link = reportLink('https://example.com/new', { ...writeUp, text: '語'.repeat(2500) });
  expect(link.length).toBeLessThanOrEqual(8000);
  expect(new URL(link).searchParams.get('body')).toMatch(/^語{700,}…$/);
});
