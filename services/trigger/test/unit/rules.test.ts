import { parseExact, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { Trigger } from '@toolgate/contracts/trigger';
import fc from 'fast-check';
import { dueTime, nextTime } from '../../src/event/schedule';
import { readSigned } from '../../src/event/schemes';
import { faultOfTrigger, faultOfWorkflow } from '../../src/settings/faults';
import { outcomeOf } from '../../src/workflow/outcome';
import { planSteps } from '../../src/workflow/plan';
import { SECRET, SENDERS } from '../support/senders';

const SEEDED = { seed: 7, numRuns: 100 };

describe('signatures', () => {
  const AT = 1_800_000_000;
  const BODY = '{"id":"evt_1","event_id":"Ev1","type":"paid","name":"Zoë"}\r\n';
  const read = (
    scheme: keyof typeof SENDERS,
    headers: Record<string, string>,
    body = BODY,
    now = AT,
  ) => readSigned(scheme, SECRET, { headers, body }, now * 1000);

  test.each(['standard', 'github', 'slack', 'stripe'] as const)(
    '%s takes only what its secret signed',
    async (scheme) => {
      const headers = SENDERS[scheme](BODY, SECRET, AT);
      expect(await read(scheme, headers)).toMatchObject({ payload: { name: 'Zoë' } });
      const other = SENDERS[scheme](BODY, SECRET.replace('B', 'C'), AT);
      await expect(read(scheme, other)).rejects.toThrow('signature');
      await expect(read(scheme, {})).rejects.toThrow('signature');
      await expect(read(scheme, headers, BODY.trim())).rejects.toThrow('signature');
    },
  );

  test.each(['standard', 'slack', 'stripe'] as const)(
    '%s allows five minutes either way, and knows a retry',
    async (scheme) => {
      const signedAt = (at: number) => read(scheme, SENDERS[scheme](BODY, SECRET, at, 'msg_1'));
      expect((await signedAt(AT - 300)).key).toBe((await signedAt(AT + 300)).key);
      await expect(signedAt(AT - 301)).rejects.toThrow('timestamp');
      await expect(signedAt(AT + 301)).rejects.toThrow('timestamp');
    },
  );

  test('the example in GitHub’s documentation passes as signed, though it is no JSON', async () => {
    const headers = {
      'x-hub-signature-256':
        'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17',
    };
    await expect(
      readSigned('github', "It's a Secret to Everybody", { headers, body: 'Hello, World!' }, 0),
    ).rejects.toThrow('not valid JSON');
  });

  test.each([
    ['payload=%7B%22a%22%3A1%7D', { a: 1 }],
    ['token=secret&command=%2Fask&text=two+words', { command: '/ask', text: 'two words' }],
    ['\uFEFF{"token":"secret","a":1}', { a: 1 }],
  ])('Slack’s %s is read, without its token', async (body, payload) => {
    expect((await read('slack', SENDERS.slack(body, SECRET, AT), body)).payload).toEqual(payload);
  });
});

describe('arguments', () => {
  function build(args: JsonObject, inputJson: string): string {
    const [step] = planSteps([{ id: 'only', tool: 'a__b', arguments: args }]);
    return stringifyExact(step?.argumentsFor({ input: parseExact(inputJson), steps: {} }));
  }

  test('any JSON passes through unchanged', () => {
    const keys = fc.constantFrom('constructor', '__proto__', '$cel', 'valueOf');
    fc.assert(
      fc.property(
        keys,
        fc.json({ maxDepth: 4 }),
        fc.bigInt(-(2n ** 63n), 2n ** 64n),
        (key, json, id) => {
          const input = `{"${key}":${json},"id":${id},"long":0.12345678901234567890123}`;
          expect(build({ $cel: 'input' }, input)).toBe(stringifyExact(parseExact(input)));
        },
      ),
      SEEDED,
    );
  });

  test.each([
    ['"#" + string(input.n)', '"#42"'],
    ['string(input.id)', '"1234567890123456800"'],
    ['input.id == 1234567890123456789', 'false'],
    ['input.id + input.n', '1234567890123456842'],
    ['input.id / 1000', '1234567890123456'],
    ['19.99 * 3 + 0.10000000000000000001', '60.07000000000000000001'],
    ['input.n / 9', '4.666666666666667'],
    ['{"k": [input.n + 1, 2u, input.?absent.orValue(null)]}', '{"k":[43,2,null]}'],
    ['timestamp("2027-01-01T00:00:00Z") + duration("1h")', '"2027-01-01T01:00:00.000Z"'],
  ])('%s gives %s', (source, json) => {
    expect(build({ v: { $cel: source } }, '{"n":42,"id":1234567890123456800}')).toBe(
      `{"v":${json}}`,
    );
  });

  test.each([
    ['input.absent', 'input.absent is missing'],
    ['1.0 / 0.0', 'JSON cannot hold'],
    ['b"bytes"', 'JSON cannot hold'],
    ['input.list.map(a, input.list.map(b, input))', '4 MiB'],
  ])('%s fails the step', (source, why) => {
    const input = JSON.stringify({ list: Array(100).fill('0123456789') });
    expect(() => build({ v: { $cel: source } }, input)).toThrow(why);
  });

  test('a result’s text is its data when it is JSON', () => {
    const result = { content: [{ type: 'text', text: '{"id":9007199254740993}' }] };
    expect(stringifyExact(outcomeOf({ status: 'succeeded', result }).data)).toBe(
      '{"id":9007199254740993}',
    );
  });

  test.each([
    [{ when: 'steps.second.status == "succeeded"' }, 'no earlier step has the id second'],
    [{ when: 'steps[input.name].status == ""' }, 'name a step'],
    [{ when: '1 + 1' }, 'true or false'],
    [{ id: 'first' }, 'same id'],
    [{ tool: 'core_workflow_draft' }, 'core_ tool'],
    [{ arguments: { a: { $cel: 'args.a' } } }, 'can use input and steps'],
    [{ arguments: { a: { $cel: 'input', b: 1 } } }, 'nothing beside it'],
  ])('a step with %j is refused', (fields, why) => {
    const steps = [
      { id: 'first', tool: 'a__b' },
      { id: 'second', tool: 'a__b', ...fields },
    ];
    expect(faultOfWorkflow({ id: 'w', agent: 'a', steps })).toContain(why);
  });
});

describe('schedules', () => {
  const at = Date.parse;
  const berlin = (cron: string) => ({ cron, time_zone: 'Europe/Berlin' });

  function timesFrom(cron: string, from: string, count: number): string[] {
    let time = at(from);
    return Array.from({ length: count }, () =>
      new Date((time = Number(nextTime(berlin(cron), time)))).toISOString().slice(0, 16),
    );
  }

  test('a daily time fires once on the days when the clocks change', () => {
    expect(timesFrom('30 2 * * *', '2027-03-27T12:00Z', 2)).toEqual([
      '2027-03-28T01:00',
      '2027-03-29T00:30',
    ]);
    expect(timesFrom('30 2 * * *', '2027-10-30T12:00Z', 2)).toEqual([
      '2027-10-31T00:30',
      '2027-11-01T01:30',
    ]);
    expect(dueTime(berlin('30 2 * * *'), 0, at('2027-10-31T01:45Z'))).toBeUndefined();
  });

  test('of the missed times, only the latest is due', () => {
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 10_000_000 }), (ms) => {
        const now = at('2027-01-04T00:00Z') + ms;
        expect(dueTime(berlin('*/10 * * * * *'), 0, now)).toBe(now - (now % 10_000));
      }),
      { ...SEEDED, numRuns: 20 },
    );
  });

  test('a time is skipped if it is over an hour ago, or before the switching on', () => {
    const nine = berlin('0 9 * * *');
    expect(dueTime(nine, 0, at('2027-01-04T08:59Z'))).toBe(at('2027-01-04T08:00Z'));
    expect(dueTime(nine, 0, at('2027-01-04T09:01Z'))).toBeUndefined();
    expect(dueTime(nine, at('2027-01-04T08:01Z'), at('2027-01-04T08:02Z'))).toBeUndefined();
  });

  test.each([
    [{ cron: 'every day' }, 'five fields'],
    [{ cron: '2030-01-01T00:00:00' }, 'five fields'],
    [{ cron: '0 0 31 2 *' }, 'never fires'],
    [{ cron: '0 9 * * *', time_zone: 'Mars/Olympus' }, 'time zone'],
  ])('%j is refused', (schedule, why) => {
    expect(faultOfTrigger(Trigger.parse({ id: 't', agent: 'a', schedule }))).toContain(why);
  });
});
