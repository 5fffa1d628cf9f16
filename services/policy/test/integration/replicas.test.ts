import { setTimeout as sleep } from 'node:timers/promises';
import { approve } from '@toolgate/contracts/approval';
import { getCall } from '@toolgate/contracts/gateway';
import { checkCall, updateConnectionPolicy, updateTool } from '@toolgate/contracts/policy';
import { SECOND_MS, type RateLimits } from '@toolgate/contracts/primitives';
import { updateAgent } from '@toolgate/contracts/workspace';
import { waitFor } from '@toolgate/testing';
import { useToolgate, type Running } from './running';

const { open, toolgate } = useToolgate({ gateway: 2, policy: 2 });
const ROOMY = { per_minute: 100_000, per_day: 100_000 };

/** Makes calls at once, through both gateways, and counts their outcomes. */
async function burst({ outcome }: Running, size: number, agent = 'aide') {
  const outcomes = await Promise.all(
    Array.from({ length: size }, (_, index) =>
      outcome('get_echo', {}, { agent, url: toolgate().urls[index % 2] }),
    ),
  );
  const counts: Record<string, number> = {};
  for (const each of outcomes) counts[String(each)] = (counts[String(each)] ?? 0) + 1;
  return counts;
}

/** Sets the limits through both gateways, so that the very next call through either obeys. */
async function setLimits({ as }: Running, limits: RateLimits) {
  for (const url of toolgate().urls) {
    await as('deputy', url).run(updateConnectionPolicy, { id: 'notes', limits });
  }
}

describe('limits, with two policy replicas', () => {
  it('lets exactly 30 of 500 simultaneous calls out by default', async () => {
    const running = await open();
    expect(await burst(running, 500)).toEqual({ succeeded: 30, rate_limited: 470 });
    expect(running.server.calls).toHaveLength(30);
  });

  it('limits one agent, and charges the connection nothing for its refusals', async () => {
    const running = await open({
      agent: { limits: { per_day: 3 } },
      connection: { limits: { per_day: 10 } },
    });
    expect(await burst(running, 40)).toEqual({ succeeded: 3, rate_limited: 37 });
    expect(await burst(running, 20, 'rival')).toEqual({ succeeded: 7, rate_limited: 13 });
  });

  it('charges the agent nothing for the connection’s refusals', async () => {
    const running = await open({
      agent: { limits: { per_day: 20 } },
      connection: { limits: { per_day: 2 } },
    });
    expect(await burst(running, 12)).toEqual({ succeeded: 2, rate_limited: 10 });
    await setLimits(running, ROOMY);
    expect(await burst(running, 18)).toEqual({ succeeded: 18 });
    expect(await running.outcome('get_echo')).toBe('rate_limited');
  });

  it.each([
    ['per_minute', 0, 60],
    ['per_day', 86_000, 86_400],
  ])('says when a limit %s ends', async (period, least, most) => {
    const { post, call } = await open({ connection: { limits: { [period]: 1 } } });
    await call('get_echo');
    const { status, headers, body } = await post('get_echo');
    const seconds = Number(headers.get('retry-after'));
    expect(status).toBe(429);
    expect(body).toMatchObject({ error: { retry_after_seconds: seconds } });
    expect(seconds).toBeGreaterThan(least);
    expect(seconds).toBeLessThanOrEqual(most);
  });

  it('counts a call when it is cleared, and not a check, a refusal or a wait', async () => {
    const running = await open({ connection: { limits: { per_day: 3 } } });
    const { as, call, outcome } = running;
    for (let round = 0; round < 4; round += 1) {
      expect((await as('aide').run(checkCall, { tool: 'notes__get_echo' })).verdict).toBe('run');
      expect(await outcome('save_note')).toBe('invalid_arguments');
      expect(await outcome('save_note', { text: `${round}` })).toBe('awaiting_approval');
    }
    const { id, approval } = await call('save_note', { text: 'Approved' });
    await as('boss').run(approve, { id: approval?.id as string });
    await waitFor(async () => (await as('aide').run(getCall, { id })).status === 'succeeded');
    expect(await burst(running, 6)).toEqual({ succeeded: 2, rate_limited: 4 });
  });

  it('has a check tell of a limit at once, however roomy it was a moment ago', async () => {
    const running = await open({ connection: { limits: ROOMY } });
    const check = () => running.as('aide').run(checkCall, { tool: 'notes__get_echo' });
    const verdicts = async () =>
      new Set((await Promise.all(Array.from({ length: 10 }, check))).map(({ verdict }) => verdict));
    expect(await verdicts()).toEqual(new Set(['run']));
    await setLimits(running, { per_day: 2 });
    expect(await verdicts()).toEqual(new Set(['run']));
    expect(await burst(running, 2)).toEqual({ succeeded: 2 });
    expect(await verdicts()).toEqual(new Set(['refuse']));
  });

  it('keeps the count when a limit is raised or lowered', async () => {
    const running = await open({ connection: { limits: { per_day: 2 } } });
    expect(await burst(running, 6)).toEqual({ succeeded: 2, rate_limited: 4 });
    await setLimits(running, { per_day: 5 });
    expect(await burst(running, 6)).toEqual({ succeeded: 3, rate_limited: 3 });
    await setLimits(running, { per_day: 100 });
    expect(await burst(running, 2)).toEqual({ succeeded: 2 });
    await setLimits(running, { per_day: 6 });
    expect(await burst(running, 6)).toEqual({ rate_limited: 6 });
  });

  it('neither spends nor loses permits that were taken ahead of a lowered limit', async () => {
    const running = await open({ connection: { limits: ROOMY } });
    expect(await burst(running, 10)).toEqual({ succeeded: 10 });
    await setLimits(running, { per_day: 15 });
    await waitFor(async () => {
      await burst(running, 4);
      return running.server.calls.length >= 15;
    });
    expect(await burst(running, 20)).toEqual({ rate_limited: 20 });
    expect(running.server.calls).toHaveLength(15);
  });

  it('keeps the count when every replica is killed', async () => {
    const running = await open({ connection: { limits: { per_day: 8 } } });
    expect(await burst(running, 5)).toEqual({ succeeded: 5 });
    await toolgate().kill('policy');
    await toolgate().startService('policy');
    expect(await burst(running, 10)).toEqual({ succeeded: 3, rate_limited: 7 });
  });
});

describe('a change of policy', () => {
  const echo = { id: 'notes', upstream_name: 'get_echo' };

  it('is obeyed by the very next call through the same gateway', async () => {
    const { as, outcome } = await open({ connection: { limits: ROOMY } });
    for (let round = 0; round < 5; round += 1) {
      await as('deputy').run(updateTool, { ...echo, mode: 'blocked' });
      expect(await outcome('get_echo')).toBe('blocked');
      await as('deputy').run(updateTool, { ...echo, mode: 'allow' });
      expect(await outcome('get_echo')).toBe('succeeded');
    }
  });

  it('is obeyed through every gateway a second later', async () => {
    const running = await open({ connection: { limits: ROOMY } });
    expect(await burst(running, 10)).toEqual({ succeeded: 10 });
    await running.as('deputy').run(updateTool, { ...echo, mode: 'blocked' });
    // The promise is about this second, and a slow machine only makes it longer.
    await sleep(SECOND_MS);
    expect(await burst(running, 20)).toEqual({ blocked: 20 });
  });

  it('is obeyed by a replica that was frozen while it was made', async () => {
    const running = await open({ connection: { limits: ROOMY } });
    await toolgate().kill('policy', { replica: 1, signal: 'SIGTERM' });
    expect(await running.outcome('get_echo')).toBe('succeeded');

    await toolgate().kill('policy', { replica: 0, signal: 'SIGSTOP' });
    let calls: ReturnType<typeof burst>;
    try {
      for (const url of toolgate().urls) {
        await running.as('deputy', url).run(updateAgent, { id: 'aide', enabled: false });
      }
      calls = burst(running, 20);
      // Lets the calls queue up beside the change, for the replica to find when it thaws.
      await sleep(SECOND_MS / 4);
    } finally {
      await toolgate().kill('policy', { replica: 0, signal: 'SIGCONT' });
    }
    expect(await calls).toEqual({ agent_off: 20 });
    expect(running.server.calls).toHaveLength(1);
  });
});
