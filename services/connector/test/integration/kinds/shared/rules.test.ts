import { netSuiteSignature } from '@toolgate/testing';
import fc from 'fast-check';
import { Reach } from '../../../../src/kinds/github/reach';
import { withinProjects } from '../../../../src/kinds/jira/jql';
import { netSuiteAccount } from '../../../../src/kinds/netsuite/account';
import { asReadOnlyQuery } from '../../../../src/kinds/netsuite/suiteql';
import { keyPredicate } from '../../../../src/kinds/sap/odata';
import { tenantUrl } from '../../../../src/kinds/sap/tenant';

const SEEDED = { seed: 4, numRuns: 3000 };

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

test.each(['1234567_SB1', ' 1234567-sb1\n'])('the account id %j gives its host and realm', (id) => {
  const url = 'https://1234567-sb1.suitetalk.api.netsuite.com';
  expect(netSuiteAccount(id)).toEqual({ url, realm: '1234567_SB1' });
});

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

test.each([
  ['', 'project in ("OPS")'],
  ['order by Rank', 'project in ("OPS") order by Rank'],
  ['a = 1 OR project = HR', 'project in ("OPS") AND (a = 1 OR project = HR)'],
  [
    'text ~ "it\'s \\") order by" ORDER BY "Story Points" DESC, cf[10]',
    'project in ("OPS") AND (text ~ "it\'s \\") order by") ORDER BY "Story Points" DESC, cf[10]',
  ],
])('the JQL %j is kept to the projects', (jql, sent) => {
  expect(withinProjects(jql, ['OPS'])).toBe(sent);
});

test.each([
  'issue in linkedIssues(HR-1)',
  'issue in linkedIssues("OPS-1") OR issue IN LINKEDISSUES ("HR-1", "blocks")',
  'issue in "linkedIssues"(10001)',
  'issueFunction in linkedIssuesOf("project = HR AND text ~ layoff")',
  'filter = 10400',
  '"fil\\u0074er" = 10400',
  'parent = HR-1',
  '"Parent Link" = HR-1',
  'parentEpic = HR-1',
  '"Epic Link" in (OPS-1, "HR-1")',
  'a = 1 AND NOT (issueLink != 10001)',
])('the JQL %j, which asks about other projects, is refused', (jql) => {
  expect(() => withinProjects(jql, ['OPS'])).toThrow('must keep to the projects OPS');
});

test.each([
  'assignee in (currentUser(), membersOf("ops")) AND created > startOfWeek(-1)',
  'issue in linkedIssues(ops-1, "is blocked by") and issueLinkType = blocks',
  'parent not in (OPS-1, "OPS-2") OR (parent is EMPTY AND labels = ISO-9001)',
  'status changed from (Open, New) to (Done) during (startOfDay(), now())',
  'issue in watchedIssues() OR issue in updatedBy(ada, "-7d") OR issue in issueHistory()',
  'component in componentsLeadByUser() AND Region in cascadeOption(Europe, Spain)',
  '"Time to resolution" = breached() OR "Time to first response" < remaining("2h")',
  '"Parent Company" = Acme',
  'text ~ "linkedIssues(HR-1) filter = 1" AND labels in (filter, parent)',
])('the JQL %j is sent', (jql) => {
  expect(withinProjects(jql, ['OPS'])).toBe(`project in ("OPS") AND (${jql})`);
});

/** Reads JQL a character at a time, and gives what follows the bracket that the first one opens. */
function afterFirstGroup(jql: string): string | undefined {
  let [depth, quote] = [0, ''];
  for (let at = 0; at < jql.length; at += 1) {
    const char = jql[at] as string;
    if (char === '\\') at += 1;
    else if (quote) quote = char === quote ? '' : quote;
    else if (`"'`.includes(char)) quote = char;
    else if (char === '(') depth += 1;
    else if (char === ')' && --depth === 0) return jql.slice(at + 1);
  }
  return undefined;
}

test('no JQL steps out of the brackets around it', () => {
  const unit = fc.constantFrom('(', ')', '"', "'", '\\', '\n', ' OR a = 1', ' order by a');
  const staysInside = fc.property(fc.string({ unit, maxLength: 8 }), (rest) => {
    let sent: string;
    try {
      sent = withinProjects(`a = 1${rest}`, ['OPS']);
    } catch (error) {
      return expect(String(error)).toContain('The JQL must');
    }
    expect(afterFirstGroup(sent.replace('project in ("OPS") AND ', ''))).toMatch(
      /^( order by a[^()]*)?$/,
    );
  });
  fc.assert(staysInside, SEEDED);
});

test.each([
  'ORG:rival',
  'a (repo:rival/x)',
  '-org:acme',
  'a OR b',
  'user:rival',
  '"a',
  '"\\" "org:rival "\\""',
])('the GitHub search %j is refused', (terms) =>
  expect(() => new Reach({ organisations: ['acme'] }).search(terms, {})).toThrow('takes no'),
);

test('a GitHub search may hold such words in quotes, and a plain "or"', () => {
  const { q } = new Reach({ organisations: ['Acme'] }).search('"org:x OR y" this or that', {});
  expect(q).toBe('org:acme "org:x OR y" this or that');
});
