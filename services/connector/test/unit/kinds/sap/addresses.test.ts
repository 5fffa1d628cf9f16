import fc from 'fast-check';
import { keyPredicate } from '../../../../src/kinds/sap/odata';
import { tenantUrl } from '../../../../src/kinds/sap/tenant';

const SEEDED = { seed: 4, numRuns: 3000 };

test.each(['my123456-api.s4hana.cloud.sap', 'https://MY123456.s4hana.cloud.sap/ui#Shell-home'])(
  '%s is the tenant’s API host',
  (host) => expect(tenantUrl(host)).toBe('https://my123456-api.s4hana.cloud.sap'),
);

test.each([
  '',
  'example.com/',
  'my1.s4hana.cloud.sap.example.com',
  'my1.s4hana.cloud.sap@example.com',
])('a field of the vault cannot lead to %j', (text) => {
  expect(() => tenantUrl(text)).toThrow('sap_host');
});

test('any SAP key stays one quoted text in one segment of the path', () => {
  const unit = fc.constantFrom(...`'/\\?#%.()a,= é`);
  const staysPut = fc.property(fc.string({ unit }), (key) => {
    const { pathname, search, hash } = new URL(`https://example.com/Set${keyPredicate(key)}`);
    const quoted = /^\/Set\('((?:[^'/]|'')*)'\)$/.exec(pathname)?.[1];
    expect([decodeURIComponent(quoted ?? '!').replaceAll("''", "'"), search, hash]).toEqual([
      key,
      '',
      '',
    ]);
  });
  fc.assert(staysPut, SEEDED);
});
