import type { JsonObject } from '@toolgate/contracts/json';
import { findPersonalData } from '@toolgate/policy/internals';
import { medianMs, show } from './timing';

const MEGABYTE = 1_000_000;
const TARGET_MEGABYTES_PER_SECOND = 100;
const TARGET_HOSTILE_MS = 100;

const ORDINARY: Record<string, string> = {
  prose:
    'The team reviewed the campaign, and agreed to move the launch until the new page is ready.\n',
  'prose with dates, amounts and links':
    'On 2026-03-14 we paid $1,249.50 for order 10045873, which was 12% above the estimate. The ' +
    'details are at https://shop.example.com/orders?view=last%20month, and the next review of ' +
    'the supplier and its terms is planned for the spring, once the new contract is signed.\n',
  'source code':
    "import { parse } from '@scope/parser';\n\n/** @param text what was read */\nexport function " +
    "count(text) {\n  const lines = text.split('\\n').filter((line) => line.length > 0);\n  " +
    'return lines.length % 1000000 + 1;\n}\n',
  'German and Japanese':
    'Die Prüfung läuft – größere Änderungen folgen. 会議は来週に延期されました。\n',
};

/** Each is repeated, and comes as close to a match as it can without being one. */
const HOSTILE = [
  ...['a', '@', 'a@', 'a@a.', 'a@b.zz ', 'a.', 'git@a.co ', '://a@a.co '],
  ...['1', '1 ', '1-', '1.', '01 ', '01-', '+1', '+1 2 ', '(11)', '200 ', '+999 1234567 '],
  ...['tel', 'tel:123456,', 'id 415-555-2671,'],
  ...[
    '%',
    '%25',
    '%41 ',
    '%25252541 ',
    '%ff',
    '\\',
    '\\n',
    '\\u0041',
    '&#65;',
    '=a',
    '=a+',
    '１',
    '\u200b',
  ],
];

function repeatTo(bytes: number, unit: string): string {
  return unit.repeat(Math.ceil(bytes / Buffer.byteLength(unit)));
}

function scanMs(value: JsonObject, runsPerRound = 1): number {
  const json = JSON.stringify(value);
  const args = JSON.parse(json) as JsonObject;
  // A finding ends the scan early, which would flatter it.
  if (findPersonalData(args, json).length > 0) throw new Error(`Not clean: ${json.slice(0, 80)}`);
  return medianMs(runsPerRound, () => findPersonalData(args, json));
}

/** The ending makes sure that no quick first pass can clear the text. */
function hostileMs(unit: string, bytes: number): number {
  return scanMs({ text: `${repeatTo(bytes, unit)}, @ %20, 1234567` });
}

function benchmarkOrdinary(): void {
  for (const [name, unit] of Object.entries(ORDINARY)) {
    const rate = 1000 / scanMs({ text: repeatTo(MEGABYTE, unit) });
    show(name, rate, 'MB/s', rate < TARGET_MEGABYTES_PER_SECOND);
  }
  const rows = Array.from({ length: 10_000 }, (_, index) => ({
    id: 10_000_000 + index,
    title: `Spring campaign ${index}`,
    status: 'active',
    created_at: '2026-03-14T09:30:00Z',
  }));
  const rate = JSON.stringify(rows).length / 1000 / scanMs({ rows });
  show('10,000 records', rate, 'MB/s', rate < TARGET_MEGABYTES_PER_SECOND);
}

function benchmarkHostile(): void {
  const timed = HOSTILE.map((unit) => ({ unit, ms: hostileMs(unit, MEGABYTE) }));
  for (const { unit, ms } of timed.sort((a, b) => b.ms - a.ms).slice(0, 3)) {
    show(`1 MB of ${JSON.stringify(unit)}`, ms, 'ms', ms >= TARGET_HOSTILE_MS);
    show('  and 4 MB', hostileMs(unit, 4 * MEGABYTE), 'ms');
  }
  const shapes = {
    'distinct keys': Object.fromEntries(Array.from({ length: 70_000 }, (_, n) => [`key@${n}`, 0])),
    'short strings': { list: Array<string>(100_000).fill('1234567') },
  };
  for (const [name, args] of Object.entries(shapes)) {
    const ms = scanMs(args);
    show(`1 MB of ${name}`, ms, 'ms', ms >= TARGET_HOSTILE_MS);
  }
}

export function benchmarkPersonalData(): void {
  console.log('Personal data, small arguments');
  show('a path and a limit', 1000 * scanMs({ path: 'notes/plan.md', head: 20 }, 20_000), 'µs');
  show('an id and a date', 1000 * scanMs({ id: '10045873', since: '2026-03-14' }, 20_000), 'µs');
  console.log('Personal data, 1 MB of ordinary text');
  benchmarkOrdinary();
  console.log(`Personal data, the slowest of ${HOSTILE.length} hostile texts, and hostile shapes`);
  benchmarkHostile();
}
