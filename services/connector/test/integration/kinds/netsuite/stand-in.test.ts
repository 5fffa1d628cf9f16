import { netSuiteSignature } from '@toolgate/testing';

test('the NetSuite stand-in works out the signature that Oracle publishes', () => {
  const url = new URL(
    'https://123456.suitetalk.api.netsuite.com/services/rest/record/v1/employee/40',
  );
  const protocol = {
    oauth_consumer_key: 'ef40afdd8abaac111b13825dd5e5e2ddddb44f86d5a0dd6dcf38c20aae6b67e4',
    oauth_token: '2b0ce516420110bcbd36b69e99196d1b7f6de3c6234c5afb799b73d87569f5cc',
    oauth_nonce: 'fjaLirsIcCGVZWzBX0pg',
    oauth_timestamp: '1508242306',
    oauth_signature_method: 'HMAC-SHA256',
    oauth_version: '1.0',
  };
  const secrets = {
    consumerSecret: 'd26ad321a4b2f23b0741c8d38392ce01c3e23e109df6c96eac6d099e9ab9e8b5',
    tokenSecret: 'c29a677df7d5439a458c063654187e3d678d73aca8e3c9d8bea1478a3eb0d295',
  };
  expect(netSuiteSignature('GET', url, protocol, secrets)).toBe(
    'B5OIWznZ2YP0OB7VrJrGkYsTh+8H+5T9Hag+o92q0zY=',
  );
});
