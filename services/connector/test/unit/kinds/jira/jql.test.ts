import fc from 'fast-check';
import { withinProjects } from '../../../../src/kinds/jira/jql';

const SEEDED = { seed: 4, numRuns: 3000 };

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
