import { progressOf, type AppFacts } from '../../src/apps/state';

const NOW = Date.parse('2030-01-01T12:00:00Z');
const READY = { status: 'ready' } as const;
const WORKING: AppFacts = {
  connection: READY,
  role: 'admin',
  isInScope: true,
  lacksConsent: false,
  tools: { reads: 1, changes: 1, held: 0 },
};

const ROWS: [string, Partial<AppFacts>, string, string?][] = [
  ['working', {}, 'read_write'],
  ['with reads alone', { tools: { reads: 1, changes: 0, held: 0 } }, 'read_only'],
  ['with a held tool', { tools: { reads: 1, changes: 0, held: 1 } }, 'read_only', 'ask_owner'],
  [
    'locked',
    { locked: 'It needs more.', connection: { status: 'failed' } },
    'not_enabled',
    'upgrade',
  ],
  [
    'unconnected, to a member',
    { connection: undefined, role: 'member' },
    'not_enabled',
    'ask_admin',
  ],
  ['out of scope', { isInScope: false, role: 'member' }, 'not_enabled', 'ask_admin'],
  ['down', { connection: { status: 'failed' } }, 'failed', 'reconnect'],
  [
    'paused',
    { connection: { ...READY, paused_until: '2030-01-01T12:01:00Z' } },
    'failed',
    'resume',
  ],
  [
    'no longer paused',
    { connection: { ...READY, paused_until: '2030-01-01T12:00:00Z' } },
    'read_write',
  ],
  ['connecting', { connection: { status: 'connecting' } }, 'setup_required', 'wait'],
  ['with its shared sign-in expired', { role: 'owner', signIn: 'expired' }, 'failed', 'sign_in'],
  [
    'with a member’s own link expired',
    { role: 'member', signIn: 'expired', connection: { ...READY, sign_in: 'each_member' } },
    'failed',
    'link_account',
  ],
];

test.each(ROWS)('an app that is %s', (...[, facts, state, action]) => {
  const progress = progressOf({ ...WORKING, ...facts }, NOW);
  expect([progress.state, progress.next_action?.action]).toEqual([state, action]);
});
