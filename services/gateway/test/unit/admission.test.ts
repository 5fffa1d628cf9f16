import { auditLag } from '@toolgate/contracts/audit';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { Workspace } from '@toolgate/contracts/workspace';
import { readSettings } from '@toolgate/service';
import { Admission } from '../../src/calls/admission';
import { CallBroker } from '../../src/calls/broker';

async function admissionWith({ lagMs = 0, env = {} }) {
  const admission = new Admission({
    ask: async (operation) => (operation === auditLag ? { lag_ms: lagMs } : {}),
    bus: { isConnected: true },
    metrics: { counter: () => ({ add: () => undefined }) },
    settings: readSettings({ NATS_URL: 'unused', MONGODB_URL: 'unused', ...env }),
  });
  const now = Date.now();
  await admission.runOnce();
  const releases = [];
  function ask(id, { afterMs = 0, bytes = 2, workspace = 'acme' } = {}) {
    try {
      releases.push(admission.admit({ workspace, id }, now + afterMs, bytes, false));
      return 'admitted';
    } catch (error) {
      expect(error.problem.retry_after_seconds).toBe(1);
      return error.problem.code;
    }
  }
  return { admission, now, ask, releases };
}

test.each([
  ['calls a second', { TOOLGATE_MAX_CALLS_PER_SECOND: '4' }],
  ['open calls', { TOOLGATE_MAX_OPEN_CALLS: '4' }],
  ['open bytes', { TOOLGATE_MAX_OPEN_MIB: '4' }],
])(
  'one agent gets half of the %s, and all of them together no more than the whole',
  async (_, env) => {
    const { ask, releases } = await admissionWith({ env });
    const bytes = 2 ** 20;
    const thrice = (id, workspace) => [1, 2, 3].map(() => ask(id, { bytes, workspace }));
    expect(thrice('scout', 'acme')).toEqual(['admitted', 'admitted', 'rate_limited']);
    expect(thrice('scout', 'other')).toEqual(['admitted', 'admitted', 'rate_limited']);
    expect(ask('scribe', { bytes })).toBe('unavailable');

    releases.forEach((release) => release());
    expect(ask('scout', { bytes, afterMs: 500 })).toBe('admitted');
  },
);

test('calls that are turned away use up nothing, so a flood gets exactly its rate', async () => {
  const { ask } = await admissionWith({ env: { TOOLGATE_MAX_CALLS_PER_SECOND: '16' } });
  const answers = Array.from({ length: 2050 }, (_, afterMs) => ask('scout', { afterMs }));
  // A second's worth at once, and then two seconds at eight a second.
  expect(answers.filter((answer) => answer === 'admitted')).toHaveLength(8 + 16);
});

test('an agent’s open calls still count after a sweep, and a lone call fits whatever its size', async () => {
  const { admission, ask } = await admissionWith({ env: { TOOLGATE_MAX_OPEN_MIB: '1' } });
  expect(ask('scout', { bytes: 4e6, afterMs: -2000 })).toBe('admitted');
  await admission.runOnce();
  expect(ask('scout')).toBe('rate_limited');
});

test('calls are turned away once the activity log lags by 30 s', async () => {
  const slow = await admissionWith({ lagMs: 29 * SECOND_MS });
  expect(slow.admission.obstacle(slow.now)).toBeUndefined();

  const behind = await admissionWith({ lagMs: 31 * SECOND_MS });
  expect(behind.admission.obstacle(Date.now())).toContain('cannot record');
});

test('a keyed call is as old as its key says, so that policy refuses it if a retry may have taken over', async () => {
  const published = [];
  const context = {
    models: {
      sequence: 0,
      get: (kind) => (kind.name === 'workspace' ? Workspace.parse({ id: 'acme' }) : undefined),
    },
    log: { debug: () => undefined, isLevelEnabled: () => false },
    bus: {
      calls: {
        async publish({ event }) {
          published.push(event.call.received_at);
          setImmediate(() => broker.releaseAll());
        },
      },
    },
  };
  const slowlyTakenOver = { take: async (use) => ({ ...use, received_at: 1000 }) };
  const broker = new CallBroker(
    context,
    (await admissionWith({ lagMs: 0 })).admission,
    slowlyTakenOver,
  );

  const caller = { kind: 'agent', id: 'scout', workspace: 'acme' };
  await broker.submit(
    caller,
    { tool: 'notes__save_note' },
    { door: 'rest', idempotencyKey: 'key' },
  );
  expect(published).toEqual([1000]);
});

test('a call whose door fails as it is submitted gives its room back', async () => {
  const { admission } = await admissionWith({ env: { TOOLGATE_MAX_OPEN_CALLS: '4' } });
  const broker = new CallBroker({ models: { get: () => undefined } }, admission, {});
  const onCallId = () => {
    throw new Error('The door failed.');
  };
  for (let turn = 0; turn < 5; turn += 1) {
    const submission = { door: 'mcp', following: { wantsProgress: false, onCallId } };
    await expect(
      broker.submit({ workspace: 'acme', id: 'aide' }, { tool: 'notes__get_echo' }, submission),
    ).rejects.toThrow('The door failed.');
  }
});
