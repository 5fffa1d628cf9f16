import { DAY_MS, HOUR_MS } from '@toolgate/contracts/primitives';
import { Agent, PEOPLE, Person, type Credential } from '@toolgate/contracts/workspace';
import { sha256, type RecordReader } from '@toolgate/service';
import { openLink } from '../../src/sign-in/links';
import { hashPassword, matchesHash } from '../../src/sign-in/password-hash';
import { refuseWeakPassword } from '../../src/sign-in/password-rules';
import { isAbandoned } from '../../src/sign-in/upkeep';

const clerk = Person.parse({ id: 'clerk', name: 'Night Clerk', email: 'desk@example.com' });
const timeAt = (ms: number) => new Date(ms).toISOString();

test.each([
  'short one',
  '🔑🗝🔒🔓🚪🏠',
  'abababababababab',
  'Password1234!',
  'qwertyuiop123456',
  'NightClerk2027!',
  'desk@example.com',
  'harbourco-admin',
])('"%s" is too weak a password', (password) => {
  expect(() => refuseWeakPassword(password, 'harbourco', clerk)).toThrow(/^The password/);
});

test.each([
  'plum kettle meadow',
  'x7#Qp2!vLm9z',
  '春眠不覺曉處處聞啼鳥夜來',
  'the night was very long',
])('"%s" will do', (password) =>
  expect(() => refuseWeakPassword(password, 'harbourco', clerk)).not.toThrow(),
);

test('a password fits however its accents are composed, and never fits no hash', async () => {
  const hash = await hashPassword('caf\u00e9 by the harbour');
  expect(await matchesHash('cafe\u0301 by the harbour', hash)).toBe(true);
  expect(await matchesHash('', undefined)).toBe(false);
});

test('a link works until it expires', async () => {
  const token = 'firm.clerk.secret';
  const account = { links: { reset: { hash: sha256(token), expires_at: timeAt(HOUR_MS) } } };
  const reader = { get: async (kind) => (kind === PEOPLE ? clerk : account) } as RecordReader;
  expect((await openLink(reader, token, HOUR_MS - 1)).person).toBe(clerk);
  await expect(openLink(reader, token, HOUR_MS)).rejects.toThrow(/expired/);
  await expect(openLink(reader, `${token}x`, 0)).rejects.toThrow(/expired/);
});

test('an app is abandoned once it can get no more tokens, and other agents never are', () => {
  const connected_app = { client_id: 'c', redirect_host: 'example.com', connected_at: timeAt(0) };
  const app = Agent.parse({ id: 'app', connected_app });
  const tokens = [{ expires_at: timeAt(HOUR_MS) } as Credential];
  expect([HOUR_MS, 2 * HOUR_MS].map((now) => isAbandoned(app, [], now))).toEqual([false, true]);
  expect([30, 31].map((days) => isAbandoned(app, tokens, days * DAY_MS))).toEqual([false, true]);
  expect(isAbandoned(Agent.parse({ id: 'keyless' }), [], 400 * DAY_MS)).toBe(false);
});
