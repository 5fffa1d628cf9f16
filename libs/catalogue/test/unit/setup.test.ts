import type { App } from '@toolgate/contracts/policy';
import { appNamed, faultOfChoice, setupOfApp } from '../../src';

const app = (id: string) => appNamed(id) as App;

test.each([
  ['stripe', 'Bearer k'],
  ['sentry', 'Sentry-Bearer k'],
  ['pagerduty', 'Token token=k'],
])('a key goes to %s as "%s"', (id, Authorization) => {
  const url = app(id).addresses[0];
  expect(setupOfApp(app(id), { key: 'k' })).toEqual({ mcp: { url, headers: { Authorization } } });
});

test('without a key, an app is signed in to with its own scopes unless others are given', () => {
  const oauth = { client_id: '1' };
  expect(setupOfApp(app('meta_ads'), { oauth }).mcp).toMatchObject({
    oauth: { sign_in: 'shared', client_id: '1', scopes: app('meta_ads').scopes },
  });
  const narrowed = setupOfApp(app('meta_ads'), { oauth: { ...oauth, scopes: ['ads_read'] } });
  expect(narrowed.mcp).toMatchObject({ oauth: { scopes: ['ads_read'] } });
  expect(faultOfChoice({ app: 'notion' })).toBeUndefined();
});

test.each([
  [{ app: 'notion', key: 'k' }, 'Notion takes no key'],
  [{ app: 'pagerduty' }, 'PagerDuty needs a "key"'],
  [{ app: 'meta_ads' }, '"oauth.client_id" of your own app, or a "key"'],
  [{ app: 'stripe', key: 'k', oauth: {} }, 'not both'],
  [{ app: 'stripe', key: 'k', mcp: {} }, 'the sign-in belongs inside it'],
  [{ app: 'google_ads' }, 'needs its set-up under "mcp"'],
  [{ key: 'k' }, 'go with "app"'],
])('%j is refused: %s', (choice, words) => {
  expect(faultOfChoice(choice)).toContain(words);
});
