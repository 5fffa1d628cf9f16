import type { ConfigInput } from '@toolgate/contracts/config';
import { getAgent } from '@toolgate/contracts/workspace';
import { secretOf, startToolgate, waitFor } from '@toolgate/testing';

const config: ConfigInput = {
  workspace: { id: 'acme' },
  people: [{ id: 'ada', role: 'owner' }],
  agents: [{ id: 'scout', name: '${NOT_A_VARIABLE}' }],
};

test('separate processes can be killed and started again, and none outlasts stop', async () => {
  const toolgate = await startToolgate({ config, processes: { gateway: 2 } });
  const [first, second] = toolgate.urls;
  const scoutAt = (url: string) => toolgate.as(secretOf('ada'), url).run(getAgent, { id: 'scout' });
  try {
    await toolgate.kill('gateway', { replica: 0 });
    await expect(scoutAt(first)).rejects.toThrow('cannot be reached');
    expect(await waitFor(() => scoutAt(second))).toMatchObject({ name: '${NOT_A_VARIABLE}' });
    await toolgate.startService('gateway');
    expect(await scoutAt(first)).toMatchObject({ id: 'scout' });
  } finally {
    await toolgate.stop();
  }
  await expect(fetch(`${second}/healthz`)).rejects.toThrow();
});

test('one process takes values as they are, and a failed restart shows the logs', async () => {
  const toolgate = await startToolgate({ config });
  try {
    const { body } = await toolgate.fetch('/v1/agents/scout', { token: secretOf('ada') });
    expect(body).toMatchObject({ name: '${NOT_A_VARIABLE}' });
    const restarting = toolgate.restart({ config: { ...config, people: [] } });
    await expect(restarting).rejects.toThrow('At least one person needs');
  } finally {
    await toolgate.stop();
  }
});
