import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ExactNumber } from '@toolgate/contracts/json';
import { rawServerPath } from '@toolgate/testing';
import { node, open, scratchFolder, TRACEPARENT, until } from './links';

const openRaw = (more = {}) => open({ ...node([rawServerPath]), ...more });
const replying = (members) => ({ stdout: `{"jsonrpc":"2.0","id":$ID,${members}}\n` });
const failing = (code, message = 'No.') => replying(`"error":${JSON.stringify({ code, message })}`);
const nested = (inner) => `${'['.repeat(100_000)}${inner}${']'.repeat(100_000)}`;

describe('a call', () => {
  it('carries its arguments as written, on one line, with its trace', async () => {
    const { result } = await openRaw();
    const { received } = await result('report', '{"id":9007199254740993,\r\n"n":1.0}');

    expect(received.at(-1)).toContain('"arguments":{"id":9007199254740993,  "n":1.0}');
    expect(JSON.parse(received.at(-1)).params._meta).toEqual({ traceparent: TRACEPARENT });
  });

  it('keeps its place and its line when some arguments come as bytes', async () => {
    const { call, result } = await openRaw();
    const long = `{"text":"${'é'.repeat(200_000)}"}`;
    const inputs = [Buffer.from(long), '{"n":1}', Buffer.from(long), Buffer.from('{\r\n"n":2}')];
    await Promise.all(inputs.map((input) => call('report', input)));
    const { received } = await result('report');

    const sent = received.slice(-5, -1).map((line) => JSON.parse(line).params.arguments);
    expect(sent).toEqual(inputs.map((input) => JSON.parse(input)));
  });

  it('is cancelled when its time runs out', async () => {
    const { call, result } = await openRaw();
    expect(await call('silent', {}, 300)).toMatchObject({ kind: 'lost', cause: 'timeout' });

    let messages;
    await until(async () => {
      messages = (await result('report')).received.map((line) => JSON.parse(line));
      return messages.some(({ method }) => method === 'notifications/cancelled');
    });
    const { id } = messages.find(({ params }) => params?.name === 'silent');
    expect(messages.map(({ params }) => params?.requestId)).toContain(id);
  });
});

describe('an answer', () => {
  it('keeps its digits and unknown members, whatever stands around it', async () => {
    const { call } = await openRaw();
    const resultJson = '{"content":[],"id":9007199254740993,"vendor":{"a":null},"_meta":{"b":1}}';
    const reply = `{"jsonrpc":"2.0","id":$ID,"result":${resultJson}}`;

    for (const stdout of [
      `${reply}\r\n`,
      `\uFEFF${reply}\n`,
      `Working {1/2}...${reply}\n`,
      `{"level":30,"id":$ID}\n${reply}\n`,
      `[${reply}]\n`,
      `${reply.replace('$ID', '"$ID"')}\n`,
      `${reply}\n{"jsonrpc":"2.0","id":$ID,"result":{"second":true}}\n`,
    ]) {
      expect(await call('any', { stdout })).toEqual({ kind: 'result', resultJson, isError: false });
    }
  });

  it('is rejected only when it shows that nothing ran', async () => {
    const { call, seen } = await openRaw();
    const cases = [
      [failing(-32602), 'rejected', 'error -32602: No.'],
      [failing(-32601), 'rejected', 'error -32601'],
      [failing(-32603), 'errored', 'error -32603'],
      [failing(-32000), 'errored', 'error -32000'],
      [failing(-32602, 'Invalid tools/call result: no content'), 'errored', 'no content'],
      [failing(-32042), 'errored', 'more input'],
      [replying('"error":"Oops"'), 'errored', 'Oops'],
      [replying('"result":null'), 'lost', 'not a result'],
      [replying('"result":[]'), 'lost', 'not a result'],
      [replying('"result":{"n":NaN}'), 'lost', 'not valid JSON'],
      [replying('"result":{"resultType":"input_required"}'), 'errored', 'more input'],
      [replying('"result":{"resultType":"task","taskId":"1"}'), 'lost', 'background task'],
      [replying('"result":{"task":{"taskId":"1"}}'), 'lost', 'background task'],
      [replying('"result":{"resultType":"later"}'), 'lost', 'does not know'],
      [replying(`"result":{"deep":${nested('')}}`), 'lost', 'nested too deeply'],
      [replying(`"result":{"deep":${nested('9007199254740993')}}`), 'lost', 'nested too deeply'],
    ];
    for (const [orders, kind, words] of cases) {
      expect(await call('any', orders)).toMatchObject({
        kind,
        detail: expect.stringContaining(words),
      });
    }
    expect(seen.broken).toEqual([]);
  });
});

describe("a server's own output", () => {
  it('gets a reply if it is a ping, and a refusal if it asks for a model', async () => {
    const { call, result } = await openRaw();
    const stdout =
      `{"jsonrpc":"2.0","method":"odd","id":{"deep":${nested('')}}}\n` +
      '{"jsonrpc":"2.0","id":"a","method":"ping"}\n' +
      '{"jsonrpc":"2.0","id":"b","method":"sampling/createMessage","params":{}}\n';
    await call('any', { stdout: stdout + replying('"result":{}').stdout });

    let replies;
    await until(async () => {
      const messages = (await result('report')).received.map((line) => JSON.parse(line));
      replies = Object.fromEntries(messages.map((message) => [message.id, message]));
      return replies.a && replies.b;
    });
    expect(replies.a.result).toEqual({});
    expect(replies.b.error.code).toBe(-32601);
  });

  it('is logged sparsely, and never with a secret', async () => {
    const { call, seen } = await openRaw({ secrets: ['hunter2-key'] });
    const answer = await call('any', {
      stderr: `${'noise '.repeat(200_000)}\nusing hunter2-key\n`,
      stdout: 'junk hunter2-key\n'.repeat(500) + failing(-32603, 'bad hunter2-key').stdout,
    });
    await until(() => seen.logs.some(({ text }) => text === 'using [hidden]'));

    expect(answer.detail).toContain('bad [hidden]');
    expect(seen.logs.filter(({ count }) => count).map(({ count }) => count)).toEqual([1, 10, 100]);
    expect(JSON.stringify(seen.logs)).not.toContain('hunter2');
  });
});

describe('a list of tools', () => {
  const tool = (name, more = {}) => ({ name, inputSchema: { type: 'object' }, ...more });

  async function list(pages) {
    const PAGES = join(scratchFolder(), 'pages.json');
    writeFileSync(PAGES, JSON.stringify(pages));
    return (await open(node([rawServerPath], { PAGES }))).upstream.listTools();
  }

  it('is read from every page, without its broken entries', async () => {
    const deep = JSON.parse(`${'['.repeat(200)}${']'.repeat(200)}`);
    const bounded = (maximum) => tool('b', { inputSchema: { maximum, $ref: '#/missing' } });
    const broken = [
      null,
      { name: 7 },
      { name: 'bare' },
      tool('deep', { deep }),
      tool('a', { twin: 1 }),
    ];

    expect(
      await list({
        '': { tools: [tool('a', { description: null }), ...broken], nextCursor: 'empty' },
        empty: { tools: [], nextCursor: 'last' },
        last: { tools: [bounded(2 ** 63)], nextCursor: null },
      }),
    ).toEqual([tool('a'), bounded(new ExactNumber('9223372036854776000'))]);
  });

  const endless = Array.from({ length: 1001 }, (_, page) => [
    page || '',
    { tools: [], nextCursor: `${page + 1}` },
  ]);
  const many = Array.from({ length: 10_001 }, (_, index) => tool(`t${index}`));

  it.each([
    ['in a circle', { '': { tools: [], nextCursor: 'a' }, a: { tools: [], nextCursor: 'a' } }],
    ['more than 1000 pages', Object.fromEntries(endless)],
    ['more than 10000 tools', { '': { tools: many } }],
    ['without a list', { '': { tools: 'none' } }],
  ])('fails with "%s"', async (words, pages) => {
    await expect(list(pages)).rejects.toThrow(words);
  });
});
