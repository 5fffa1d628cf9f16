import { netSuiteAccount } from '../../../../src/kinds/netsuite/account';
import { asReadOnlyQuery } from '../../../../src/kinds/netsuite/suiteql';

test.each(['1234567_SB1', ' 1234567-sb1\n'])('the account id %j gives its host and realm', (id) => {
  const url = 'https://1234567-sb1.suitetalk.api.netsuite.com';
  expect(netSuiteAccount(id)).toEqual({ url, realm: '1234567_SB1' });
});

test.each([
  '',
  'example.com/',
  'my1.s4hana.cloud.sap.example.com',
  'my1.s4hana.cloud.sap@example.com',
])('a field of the vault cannot lead to %j', (text) => {
  expect(() => netSuiteAccount(text)).toThrow('netsuite_account_id');
});

test.each([
  'select id from customer',
  "-- who's due\nSELECT id FROM customer WHERE memo = 'a; delete it''s'",
  '/* update */ WITH c AS (SELECT lastupdate FROM customer) SELECT * FROM c',
  '(SELECT 1 FROM dual) UNION (SELECT 2 FROM dual)',
])('%j is a query', (query) => expect(asReadOnlyQuery(`${query};\n`)).toBe(query));

test.each([
  'DELETE FROM customer',
  '/* select */ DROP TABLE customer',
  'SELECT 1 FROM dual; DROP TABLE customer',
  "SELECT 1 FROM dual -- '\n; DROP TABLE customer -- '",
  'SELECT id FROM customer FOR UPDATE',
  'WITH c AS (SELECT 1 FROM dual) DELETE FROM customer',
])('%j is not', (statement) => expect(() => asReadOnlyQuery(statement)).toThrow('only reads'));
