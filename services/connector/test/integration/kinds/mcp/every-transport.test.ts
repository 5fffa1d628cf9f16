import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedServerPath, startHttpToolServer } from '@toolgate/testing';
import { MAX_RESULT_BYTES } from '../../../../src/adapter';
import { afterTest, node, open, scratchFolder, until } from './links';

async function overStdio(env) {
  const folder = scratchFolder();
  const files = { CALL_LOG: join(folder, 'calls'), TOOLS_FILE: join(folder, 'tools.json') };
  const lines = () =>
    existsSync(files.CALL_LOG) ? readFileSync(files.CALL_LOG, 'utf8').split('\n').slice(0, -1) : [];
  return {
    ...(await open(node([scriptedServerPath], { ...files, ...env }))),
    calls: () => lines().map((line) => JSON.parse(line)),
    setTools: (tools) => writeFileSync(files.TOOLS_FILE, JSON.stringify(tools)),
  };
}

async function overHttp(generation) {
  const requiredHeader = { name: 'Authorization', value: 'Bearer key' };
  const server = await startHttpToolServer({ generation, requiredHeader });
  afterTest(() => server.stop());
  return {
    ...(await open({ url: server.url, headers: { Authorization: 'Bearer key' } })),
    calls: () => server.calls,
    setTools: server.setTools,
  };
}

describe.each([
  ['stdio', () => overStdio({})],
  ['stdio of 2026', () => overStdio({ MODERN_ONLY: '1' })],
  ['Streamable HTTP with sessions', () => overHttp('legacy')],
  ['Streamable HTTP of 2026', () => overHttp('modern')],
  ['HTTP+SSE', () => overHttp('sse')],
])('over %s', (_, connect) => {
  it("returns each tool's own result and nothing else", async () => {
    const { call, result } = await connect();
    const inputs = Array.from({ length: 30 }, (_, index) => ({ index, text: 'é\n😀' }));

    expect(await Promise.all(inputs.map((input) => result('get_echo', input)))).toEqual(
      inputs.map((input) => ({
        content: [{ type: 'text', text: JSON.stringify(input) }],
        structuredContent: input,
      })),
    );
    expect(await call('get_error')).toMatchObject({ kind: 'result', isError: true });
    expect(await call('get_junk')).toMatchObject({ kind: 'result', isError: false });
    expect(await call('no_such_tool')).toMatchObject({
      kind: 'rejected',
      detail: expect.stringContaining('Unknown tool'),
    });
  });

  it('reports a changed list, and keeps the good tools beside a broken one', async () => {
    const { upstream, seen, setTools, toolNames } = await connect();
    const added = { name: 'get more/é', inputSchema: { type: 'object' }, vendor: { tier: 2 } };
    expect(await toolNames()).toHaveLength(14);

    setTools([{ name: 'broken', inputSchema: 'none' }, added]);
    await until(() => seen.toolsChanged > 0);

    expect((await upstream.listTools()).slice(14)).toEqual([added]);
  });

  it('gives up on a call that hangs, and serves the next', async () => {
    const { call, seen } = await connect();
    expect(await call('get_hang', {}, 500)).toMatchObject({ kind: 'lost', cause: 'timeout' });
    expect(await call('get_echo')).toMatchObject({ kind: 'result' });
    expect(seen.broken).toEqual([]);
  });

  it('loses the calls in flight at a crash, and sends none again', async () => {
    const { call, calls } = await connect();
    const hanging = call('save_hang');
    await until(() => calls().length === 1);

    expect(await call('save_crash')).toMatchObject({ kind: 'lost', cause: 'broken' });
    expect(await hanging).toMatchObject({ kind: 'lost', cause: 'broken' });
    expect(calls().map(({ name }) => name)).toEqual(['save_hang', 'save_crash']);
  });

  it('loses the calls in flight at close, sends no more, and raises nothing', async () => {
    const { upstream, call, calls, seen } = await connect();
    const hanging = call('save_hang');
    await until(() => calls().length === 1);
    const unsent = call('save_note', { text: 'late' });
    await upstream.close();

    expect(await hanging).toMatchObject({ kind: 'lost', cause: 'broken' });
    expect(await unsent).toMatchObject({ kind: 'not_sent' });
    expect(await call('get_echo')).toMatchObject({ kind: 'not_sent' });
    expect(calls()).toHaveLength(1);
    expect(seen.broken).toEqual([]);
  });

  it('passes arguments that come as bytes', async () => {
    const { result } = await connect();
    const input = { text: 'é—😀'.repeat(50_000) };
    const json = JSON.stringify(input);
    expect(await result('get_echo', Buffer.from(json))).toEqual(await result('get_echo', json));
  });

  it('passes 10 MB, and fails only the call whose result is past the limit', async () => {
    const { call, result, seen } = await connect();
    const [over, large] = await Promise.all([
      call('get_large', { bytes: MAX_RESULT_BYTES + 100_000 }),
      result('get_large', { bytes: 10_000_000 }),
    ]);

    expect(over).toMatchObject({ kind: 'lost', cause: 'too_large' });
    expect(large.content[0].text === 'x'.repeat(10_000_000)).toBe(true);
    expect(await call('get_echo')).toMatchObject({ kind: 'result' });
    expect(seen.broken).toEqual([]);
  });
});
