import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rawServerPath, scriptedServerPath } from '@toolgate/testing';
import { afterTest, node, open, scratchFolder, until } from './links';

const ps = (field, pid) =>
  spawnSync('ps', ['-o', `${field}=`, '-p', `${pid}`])
    .stdout.toString()
    .trim();
const isRunning = (pid) => /^[^Z]/.test(ps('stat', pid));

describe('starting a server', () => {
  it("gives it its own variables and none of Toolgate's", async () => {
    process.env.TOOLGATE_MASTER_KEY = 'private';
    afterTest(() => delete process.env.TOOLGATE_MASTER_KEY);
    const { result } = await open(node([scriptedServerPath], { DECLARED: '$HOME; true' }));
    const { structuredContent: env } = await result('get_env');

    expect(env).toMatchObject({ DECLARED: '$HOME; true', PATH: process.env.PATH });
    expect(env).not.toHaveProperty('TOOLGATE_MASTER_KEY');
  });

  it('finds a relative command in its folder, and gives it a process group', async () => {
    const cwd = scratchFolder();
    const script = `#!/bin/sh\nexec "${process.execPath}" "${rawServerPath}"\n`;
    writeFileSync(join(cwd, 'serve'), script, { mode: 0o755 });
    const { result } = await open({ command: './serve', args: [], env: {}, cwd });
    const { pid } = await result('report');

    expect(ps('pgid', pid)).toBe(`${pid}`);
  });

  it.each([
    [{ command: 'no-such-mcp-server' }, 'The command "no-such-mcp-server" was not found. Install'],
    [{ command: 'node server.js' }, 'the rest as args'],
    [{ command: './package.json' }, 'is not executable'],
    [{ cwd: '/no/such/folder' }, 'The folder /no/such/folder'],
    [{ env: { KEY: 'a\0b' } }, 'could not be started (ERR_INVALID_ARG_VALUE).'],
    [
      { args: ['-e', 'process.stderr.write("one\\nbad key s3cret"); process.exit(3)'] },
      'The server exited with code 3. It last said: bad key [hidden]',
    ],
    [{ args: ['missing.js'] }, /code 1\. It last said: Error: Cannot find module '.*missing\.js'$/],
    [{ args: ['-e', 'process.stdin.resume()'], connectTimeoutMs: 200 }, 'not answer within 0.2 s'],
    [{ signal: AbortSignal.abort() }, 'called off'],
  ])('says why %j does not work', async (fault, words) => {
    await expect(open({ ...node([]), secrets: ['s3cret'], ...fault })).rejects.toThrow(words);
  });

  it('leaves no process when it is called off', async () => {
    const file = join(scratchFolder(), 'pid');
    const calledOff = new AbortController();
    const program =
      'fs.writeFileSync(process.argv[1], `${process.pid}`); setInterval(() => {}, 1e3)';
    const opening = open({ ...node(['-e', program, file]), signal: calledOff.signal });
    await until(() => existsSync(file) && readFileSync(file, 'utf8'));
    const pid = readFileSync(file, 'utf8');
    expect(isRunning(pid)).toBe(true);
    calledOff.abort();

    await expect(opening).rejects.toThrow('called off');
    expect(isRunning(pid)).toBe(false);
  });
});

describe('a running server', () => {
  it('is reported broken once when it crashes', async () => {
    const { upstream, call, seen } = await open(node([scriptedServerPath]));
    const detail = 'The server exited with code 1. It last said: Crashing as asked.';

    expect(await call('get_crash')).toEqual({ kind: 'lost', cause: 'broken', detail });
    expect(await call('get_echo')).toEqual({ kind: 'not_sent', detail });
    await upstream.close();
    expect(seen.broken).toEqual([detail]);
  });

  it('is ended when it closes its output', async () => {
    const { call, result, seen } = await open(node([rawServerPath]));
    const { pid } = await result('report');

    expect(await call('any', { closeOutput: true })).toMatchObject({ kind: 'lost' });
    expect(seen.broken).toEqual(['The server closed its input or output.']);
    await until(() => !isRunning(pid));
  });

  it('is ended by force, with its children, if it will not go', async () => {
    const { upstream, result } = await open(node([rawServerPath]));
    const { pids } = await result('any', { beStubborn: true });
    expect(pids.map(isRunning)).toEqual([true, true]);

    await upstream.close();
    await until(() => !pids.some(isRunning));
  });

  it('never gets the calls that gave up while it was not reading', async () => {
    const { call, result } = await open(node([rawServerPath]));
    const thaw = join(scratchFolder(), 'thaw');
    const padding = JSON.stringify({ padding: 'x'.repeat(4 * 1024 * 1024) });
    await call('any', { stdout: '{"id":$ID,"result":{}}\n', freezeUntil: thaw });
    expect(await call('fills_pipe', padding, 300)).toMatchObject({
      kind: 'lost',
      cause: 'timeout',
    });

    const answers = await Promise.all(
      Array.from({ length: 40 }, () => call('waits', padding, 300)),
    );
    expect(new Set(answers.map(({ kind }) => kind))).toEqual(new Set(['not_sent']));
    expect(answers.filter(({ detail }) => detail.includes('too far behind'))).toHaveLength(8);

    writeFileSync(thaw, '');
    const names = (await result('report')).received.map((line) => JSON.parse(line).params?.name);
    expect(names.filter(Boolean)).toEqual(['any', 'fills_pipe', 'report']);
  });

  it('is reported broken when it answers nothing after a time-out', async () => {
    const { call, seen } = await open({ ...node([rawServerPath]), connectTimeoutMs: 4000 });
    await call('any', { freezeUntil: join(scratchFolder(), 'never') }, 100);

    await until(() => seen.broken.length > 0);
    expect(seen.broken).toEqual(['The server has stopped answering.']);
  });
});
