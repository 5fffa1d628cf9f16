import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import fc from 'fast-check';
import Provider from 'oidc-provider';
import { MockAgent } from 'undici';
import { displayName, redirectHost } from '../../../src/oauth/client-rules';
import { clientSettings, featuresOf } from '../../../src/oauth/provider';
import { Cookie } from '../../../src/sign-in/cookies';
import { html } from '../../../src/sign-in/page';
import { sourceOf } from '../../../src/sign-in/throttle';

function cookieLine(publicUrl: string) {
  const response = new ServerResponse(new IncomingMessage(new Socket()));
  new Cookie(publicUrl, 'session').set(response, 'value');
  return String(response.getHeader('set-cookie'));
}

test('a cookie is Secure behind https, and has another name on another port', () => {
  expect(cookieLine('https://gate.example.com')).toMatch(/^__Host-.*Path=\/;.*Secure/);
  expect(cookieLine('http://localhost:8080')).not.toContain('Secure');
  expect(cookieLine('http://localhost:8080')).not.toBe(cookieLine('http://localhost:8081'));
});

test('whatever a client calls itself stays visible text', () => {
  const characters = fc.oneof(
    fc.constantFrom(...'<>"\'&\u202e\u200b\n'),
    fc.string({ unit: 'binary' }),
  );
  const property = fc.property(fc.string({ unit: characters }), (name) => {
    expect(html`${displayName(name)}`.text).toMatch(/^[^<>"'\p{C}]+$/u);
  });
  fc.assert(property, { seed: 7 });
});

test('a scheme of an app’s own cannot pose as a web site', () => {
  expect(redirectHost('other://claude.ai/callback')).toBe('other://');
  expect(redirectHost('https://claude.ai@example.com/')).toBe('example.com');
});

test('one subscriber is one source, however the address is written', () => {
  expect(sourceOf({ ip: '::ffff:192.0.2.1' })).toBe('192.0.2.1');
  expect(sourceOf({ ip: '192.0.2.1:5000' })).toBe('192.0.2.1');
  expect(sourceOf({ ip: '2001:db8::1' })).toBe(sourceOf({ ip: '2001:DB8:0:0:ffff::' }));
});

test('a client ID metadata document is held to the rules of a registration', async () => {
  const site = new MockAgent();
  site.disableNetConnect();
  const issuer = 'https://gate.example.com';
  const features = featuresOf(issuer, { take: async () => undefined });
  const provider = new Provider(issuer, { ...clientSettings(site), features });
  const find = (path: string, metadata: object) => {
    const client_id = `https://app.example.com${path}`;
    const document = { client_id, token_endpoint_auth_method: 'none', ...metadata };
    site.get('https://app.example.com').intercept({ path }).reply(200, document);
    return provider.Client.find(client_id);
  };

  const client = await find('/good', {
    client_name: 'App',
    redirect_uris: ['http://localhost/cb'],
  });
  expect(client?.clientName).toBe('App');
  expect(client?.redirectUriAllowed('http://localhost:4711/cb')).toBe(true);
  const unprotected = { application_type: 'web', redirect_uris: ['http://example.com/'] };
  await expect(find('/bad', unprotected)).rejects.toMatchObject({
    error_description: expect.stringContaining('must use https'),
  });
});
